import { execFile } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Papa from 'papaparse';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, put, scratch } from '../support/files';

const ROWS = 100_000;
const MOST_KILOBYTES = 300e6 / 1024;
const TEXT = 'She had a "colonoscopy" on March 4, 2019; no polyps – fine.\r\n'.repeat(48);
const SAY_PEAK = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

/** Long ids, since only those could keep the text around them in memory. */
function rowAt(i) {
  const date = `${(i % 12) + 1}/${(i % 28) + 1}/${2000 + (i % 25)} ${i % 24}:30`;
  return { id: String(i).padStart(20, '0'), patient: `patient-number-${Math.floor(i / 5)}`, date, text: TEXT + i };
}

test('100,000 rows, in a table of over 300 MB, are imported in less memory than that, and again', async () => {
  const [path, out] = [put(join(scratch(), 'export.csv'), 'id,patient,date,text\r\n'), scratch()];
  // It takes longer than the common clean-up may.
  onTestFinished(() => rm(out, { recursive: true }), 120_000);
  for (let start = 0; start < ROWS; start += 1000) {
    const rows = Array.from({ length: 1000 }, (_, i) => rowAt(start + i));
    appendFileSync(path, `${Papa.unparse(rows, { header: false })}\r\n`);
  }
  for (const outcome of [/^100000 notes added\./, /^0 notes added, 100000 there already\./]) {
    const { stdout } = await promisify(execFile)(process.execPath, [
      '--import',
      SAY_PEAK,
      CLI,
      'import',
      path,
      '--out',
      out,
    ]);
    const [summary, peak] = stdout.split('\n');
    expect(summary).toMatch(outcome);
    expect(Number(peak)).toBeLessThan(MOST_KILOBYTES);
  }
  const last = rowAt(ROWS - 1);
  expect(readFileSync(join(out, last.id, last.id), 'utf8')).toBe(last.text);
  expect(readFileSync(join(out, 'notes.csv'), 'utf8').split('\r\n').at(-2)).toBe(
    `${last.id},${last.patient},2024-04-12`,
  );
});
