import { join } from 'node:path';
import { expect, test } from 'vitest';
import { historyOf } from '../../server/core/history/history';
import { historyRows } from '../../server/editor/review/historyRows';
import { termsOf } from '../../server/project/files/termsFile';
import { readPatient } from '../../server/project/patient/readPatient';
import { Project } from '../../server/project/project';
import { patientProject } from '../support/histories';
import { historyClient } from '../support/historyClient';

const dayOf = (i) => new Date(Date.UTC(2000, 0, 1 + 7 * i)).toISOString().slice(0, 10);

/** A weekly note, with a history that is copied forward, a dose, and a last cycle's date. */
const notesOf = (count) =>
  Array.from(
    { length: count },
    (_, i) =>
      `${dayOf(i + 1)} She underwent a {colectomy|B in:a} on {February 1, 1999|DATE #a}. ` +
      `She received {FOLFOX|B in:b} on {${dayOf(i)}|DATE #b}. She is taking {tamoxifen|O}, and weighs ${60 + i} kg. ` +
      'She has no {fever|O neg}, and her {appetite|O} is good. '.repeat(8),
  );

test('a patient of 100 notes shows first rows while they are scored, and then opens within 2 s', async () => {
  const root = patientProject({ a: notesOf(100), b: notesOf(1) }, { isRaw: true });
  const client = await historyClient(root);
  const { rows } = await client.open();
  const early = client.pages.filter(({ read, notes }) => read < notes);
  expect(new Set(early.map(({ read }) => read)).size).toBeGreaterThan(3);
  expect(early.find((page) => page.rows.length > 0).read).toBeLessThan(20);

  await client.open(join(root, 'b_0', 'b_0'));
  const start = performance.now();
  expect((await client.open()).rows).toEqual(rows);
  expect(performance.now() - start).toBeLessThan(2000);
});

test('ten times the notes cost at most twelve times the time', async () => {
  const cost = async (count) => {
    const root = patientProject({ a: notesOf(count) });
    const times = [];
    for (let round = 0; round < 3; round++) {
      const before = process.cpuUsage();
      const project = Project.open([root]);
      const { notes } = await readPatient(project, project.patients[0], { annotators: [], terms: termsOf(root) });
      expect(historyRows(historyOf(notes)).map(({ title }) => title)).toContain('folfox');
      times.push(process.cpuUsage(before).user);
    }
    return Math.min(...times);
  };
  const few = await cost(100);
  expect((await cost(1000)) / few).toBeLessThan(12);
});
