import { execFile } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Papa from 'papaparse';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, put, scratch } from '../support/files';

const ROWS = 100_000;
const TEXT = 'She had a "colonoscopy" on March 4, 2019; no polyps – fine.\r\n'.repeat(48);
const SAY_USAGE = 'data:text/javascript,process.on("exit", () => console.log(JSON.stringify(process.resourceUsage())))';

/** Long ids, since only those could keep the text around them in memory. */
function rowAt(i) {
  const date = `${(i % 12) + 1}/${(i % 28) + 1}/${2000 + (i % 25)} ${i % 24}:30`;
  return { id: String(i).padStart(20, '0'), patient: `patient-number-${Math.floor(i / 5)}`, date, text: TEXT + i };
}

const whole = (i) => Object.values(rowAt(i));

/** Every note's last part comes before any note's first, so that all would have to wait in memory. */
function inParts(i) {
  const { text, ...rest } = rowAt(i % ROWS);
  const line = 3 - Math.floor(i / ROWS);
  return [...Object.values(rest), text.slice(1000 * (line - 1), 1000 * line), line];
}

test.each([
  ['one row', 300, 'id,patient,date,text', ROWS, whole],
  ['three rows', 400, 'id,patient,date,text,line', 3 * ROWS, inParts],
])(
  '100,000 notes of %s each, over 300 MB in all, are imported within %i MB, and again',
  async (_, megabytes, header, count, cellsAt) => {
    const [path, out] = [put(join(scratch(), 'export.csv'), `${header}\r\n`), scratch()];
    // It takes longer than the common clean-up may.
    onTestFinished(() => rm(out, { recursive: true }), 120_000);
    for (let start = 0; start < count; start += 1000)
      appendFileSync(path, `${Papa.unparse(Array.from({ length: 1000 }, (_, i) => cellsAt(start + i)))}\r\n`);
    for (const outcome of [/^100000 notes added\./, /^0 notes added, 100000 there already\./]) {
      const { stdout } = await promisify(execFile)(process.execPath, [
        '--import',
        SAY_USAGE,
        CLI,
        'import',
        path,
        '--out',
        out,
      ]);
      const [summary, usage] = stdout.split('\n');
      const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(usage);
      const peak = Math.round((maxRSS * 1024) / 1e6);
      console.log(`${summary} ${peak} MB, ${Math.round((userCPUTime + systemCPUTime) / 1e6)} s of CPU`);
      expect(summary).toMatch(outcome);
      expect(peak).toBeLessThan(megabytes);
    }
    const last = rowAt(ROWS - 1);
    expect(readFileSync(join(out, last.id, last.id), 'utf8')).toBe(last.text);
    expect(readFileSync(join(out, 'notes.csv'), 'utf8').split('\r\n').at(-2)).toBe(
      `${last.id},${last.patient},2024-04-12`,
    );
  },
  900_000,
);
