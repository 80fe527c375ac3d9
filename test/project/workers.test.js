import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { bundlePath } from '../../server/model/runtime/install';
import { timelineReader, timelines } from '../../server/cli/timelineOfPatient';
import { Project } from '../../server/project/project';
import { Workers } from '../../server/project/workers';
import { put, scratch } from '../support/files';
import { patientProject } from '../support/histories';

const day = (i) => `3/${1 + (i % 28)}/2019`;
const folder = patientProject(
  Object.fromEntries(
    Array.from({ length: 100 }, (_, i) => [`p${i}`, [`2019-04-01 A {colectomy|B in:d} on {${day(i)}|DATE #d}.`]]),
  ),
  { terms: '' },
);
const [project, setup] = [Project.open([folder]), { format: 'csv' }];
const labels = project.patients.map(({ label }) => label);
const read = timelineReader(project, setup);

/** This process is slow, so that the worker has its turn. */
async function shared(keys, job = timelines) {
  const [results, own] = [[], []];
  const step = async (key) => {
    own.push(key);
    await setTimeout(labels.includes(key) ? 50 : 0);
    return labels.includes(key) ? read(key) : `own ${key}`;
  };
  const workers = new Workers(job, project, setup, { count: 1, afterMilliseconds: 0 });
  for await (const result of workers.map(keys, step)) results.push(result);
  workers[Symbol.dispose]();
  return { results, own };
}

test("a worker's results are this process's, in order, and what it fails at is done here", async () => {
  const expected = await Promise.all(labels.map(read));
  const { results, own } = await shared([...labels, 'nobody']);
  expect(results).toEqual([...expected, 'own nobody']);
  expect(own.length).toBeLessThan(labels.length);
});

test('a worker that cannot start leaves all to this process', async () => {
  expect((await shared(labels.slice(0, 20), { name: 'none' })).own).toEqual(labels.slice(0, 20));
});

test('predict prints and writes the same in two processes as in one', () => {
  const notes = scratch();
  for (let i = 0; i < 24; i++)
    put(
      join(notes, `n${i}.txt`),
      i === 20 ? '\0' : `She had a CT on ${day(i)}, which showed a mass. No pain.\n`.repeat(8),
    );
  const [one, two] = ['1', '2'].map((threads) => {
    const out = scratch();
    const values = [bundlePath('cli'), 'predict', notes, '--json', '--out', out];
    const run = spawnSync(process.execPath, values, {
      env: { ...process.env, CHRONOLENS_THREADS: threads },
      encoding: 'utf8',
    });
    const files = readdirSync(out, { recursive: true })
      .filter((name) => name.endsWith('.xml'))
      .sort();
    return [
      run.status,
      run.stdout,
      run.stderr.replace(out, ''),
      files.map((name) => readFileSync(join(out, name), 'utf8')),
    ];
  });
  expect(two).toEqual(one);
  expect([one[0], one[3].length]).toEqual([1, 23]);
});
