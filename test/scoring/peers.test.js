// ANAFORA_PYTHON is a Python that has anaforatools and scikit-learn.
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { measureAgreement } from '../../server/project/agreement/agreement';
import { Random } from '../../server/model/network/random';
import { listTasks } from '../../server/project/files/listing';
import { Project } from '../../server/project/project';
import { splitKeyOf } from '../../server/model/training/split';
import { annotate, fileOf, rewrite } from '../support/doubleNotes';
import { DATA, hasData, scratch } from '../support/files';

const close = (rows, field) =>
  Object.fromEntries(
    Object.entries(rows).map(([name, row]) => [
      name,
      { ...row, [field]: row[field] === null ? null : expect.closeTo(row[field], 10) },
    ]),
  );

/** Of a folder in which each note has a file by ann and one by bo, and no other. Returns our measures. */
async function expectSameAsPeers(folder) {
  const notes = listTasks([folder]).tasks.map(({ name, files }) => [
    ...files.map(({ path }) => path).sort(),
    splitKeyOf(name),
  ]);
  const peers = JSON.parse(
    execFileSync(process.env.ANAFORA_PYTHON, ['test/scoring/peers.py'], {
      input: JSON.stringify(notes),
      stdio: 'pipe',
    }),
  );
  const ours = (await measureAgreement(Project.open([folder]), ['ann', 'bo'])).groups.at(-1);
  const attributes = Object.fromEntries(ours.attributes.map((row) => [`${row.type} ${row.property}`, row]));
  const expectSame = (rows, theirs) => {
    expect(Object.keys(rows).sort()).toEqual(Object.keys(theirs).sort());
    expect(rows).toMatchObject(theirs);
  };
  expectSame(attributes, close(peers.attributes, 'kappa'));
  expectSame(Object.fromEntries(ours.spans.map(({ type, exact }) => [type, exact])), close(peers.spans, 'f1'));
  expectSame(Object.fromEntries(ours.links.map((row) => [`${row.kind} ${row.type}`, row])), close(peers.links, 'f1'));

  // SciPy draws other resamples, so its ends are only near.
  const [low, high] = peers.docTimeRelInterval;
  for (const [i, end] of attributes['EVENT DocTimeRel'].interval.entries())
    expect(Math.abs(end - [low, high][i])).toBeLessThan(0.06 * (high - low));
  return ours;
}

/** Thirty notes of fifteen patients, on which bo agrees more for some patients than for others. */
function randomStudy() {
  const [folder, random] = [scratch(), new Random(3)];
  const pick = (options) => options[random.below(options.length)];
  const LINKS = ['in', 'in', 'in', 'before', 'overlap', 'begins', 'ends', 'initiates'];
  const tags = (i) => [
    pick(['B', 'B', 'O', 'A', 'BO']),
    pick(['', '', 'neg']),
    i ? `${pick(LINKS)}:e${i - 1 - random.below(Math.min(i, 2))}` : '',
  ];
  const markup = (events) => events.map((each, i) => `{word|${each.join(' ')} #e${i}}`).join(' ');
  for (let n = 0; n < 30; n++) {
    const first = Array.from({ length: 8 }, (_, i) => tags(i));
    const second = first.map((own, i) =>
      tags(i).map((other, j) => (random.next() < 0.1 + (n % 15) / 25 ? other : own[j])),
    );
    const path = annotate(folder, `ID${n % 15}_clinic_${n}`, {
      ann: `${markup(first)} {today|DATE} ${n % 3 ? 'pain' : '{pain|O in:e7}'}`,
      bo: `${markup(second)} {today|${pick(['DATE', 'TIME'])}} ${n % 4 ? 'pain' : '{pain|O}'}`,
    });
    if (n % 2) rewrite(fileOf(path, pick(['ann', 'bo'])), /(?<=<DocTimeRel>)[^<]+/, '');
  }
  return folder;
}

test.skipIf(!process.env.ANAFORA_PYTHON)(
  "kappa is scikit-learn's, and spans and links are the official scorer's",
  async () => {
    const { attributes, links } = await expectSameAsPeers(randomStudy());
    expect([attributes.find(({ property }) => property === 'DocTimeRel').undecided, links.length]).toEqual([15, 7]);
  },
);

test.skipIf(!hasData || !process.env.ANAFORA_PYTHON)(
  "on THYME's gold and a perturbed copy, the figures are the peers'",
  async () => {
    const folder = scratch();
    for (const [side, annotator] of Object.entries({ reference: 'ann', predicted: 'bo' })) {
      for (const { name, files } of listTasks([join(DATA, 'scorer', side)]).tasks)
        cpSync(files[0].path, join(folder, name, `${name}.Temporal-Relation.${annotator}.completed.xml`));
    }
    expect((await expectSameAsPeers(folder)).notes).toBe(24);
  },
);
