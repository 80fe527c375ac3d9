// One figure for each measure over three or more annotators.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alphaOf } from '../../server/core/scoring/alpha';
import { Bootstrap } from '../../server/core/scoring/bootstrap';
import { measureAllPairs } from '../../server/project/agreement/agreement';
import { pageOf } from '../../server/project/agreement/agreementTables';
import { allPairsText } from '../../server/project/agreement/agreementText';
import { Project } from '../../server/project/project';
import { annotate, decide, fileOf, rewrite } from '../support/doubleNotes';
import { cli, put, scratch } from '../support/files';

const measure = (folder, one) => measureAllPairs(Project.open([folder]), one);
const attribute = ({ attributes }, name) => attributes.find(({ property }) => property === name);

// The nominal example with missing data in Krippendorff 2011, "Computing Krippendorff's Alpha-Reliability". Its alpha is 0.743.
const OBSERVERS = { ann: '123321412...', bo: '1233224125.3', cy: '.3332342251.', di: '12332441251.' };

test("alpha is that of Krippendorff's worked example", () => {
  const units = [...OBSERVERS.ann].map((_, i) => Object.values(OBSERVERS).flatMap((row) => row[i].match(/\d/) ?? []));
  const { alpha, compared, agreed } = alphaOf([units], new Bootstrap(1));
  expect([alpha, compared, agreed]).toEqual([expect.closeTo(0.743, 3), 11, 8]);
  expect(alphaOf([[['a', 'a'], ['b']]], new Bootstrap(1)).alpha).toBeNull();
});

test('the same example gives the same from files, where a gap is no entity, no value or no file', async () => {
  const folder = scratch();
  for (let unit = 0; unit < 12; unit++) {
    const values = Object.entries(OBSERVERS).map(([name, row]) => [name, row[unit]]);
    const present = values.filter(([, value]) => value !== '.' || unit !== 9);
    const markup = (value) => (value === '.' && unit === 0 ? 'scan' : '{scan|B}');
    const path = annotate(
      folder,
      `n${unit}`,
      Object.fromEntries(present.map(([name, value]) => [name, markup(value)])),
    );
    for (const [name, value] of present) rewrite(fileOf(path, name), 'BEFORE', value.replace('.', ''));
  }
  const { overall } = JSON.parse(cli('agreement', folder, '--json').stdout);
  const { alpha, interval } = attribute(overall.groups.at(-1), 'DocTimeRel');
  expect([overall.annotators, alpha]).toEqual([['ann', 'bo', 'cy', 'di'], expect.closeTo(0.743, 3)]);
  expect(interval[0] < alpha && alpha < interval[1]).toBe(true);
});

test('spans and links are pooled over every pair, whatever the names, and lead the report', async () => {
  const work = [
    '{May|DATE #d} {scan|B #s in:d} {mass|B in:s}',
    '{May|DATE #d} {scan|B in:d} {mass|B in:d}',
    '{May|DATE #d} {scan|B in:d} mass',
  ];
  for (const names of [
    ['ann', 'bo', 'cy'],
    ['cy', 'ann', 'bo'],
  ]) {
    const folder = scratch();
    annotate(folder, 'note', Object.fromEntries(names.map((name, i) => [name, work[i]])));
    const all = await measure(folder);
    const [{ spans, links }] = all.overall.groups;
    expect(spans[0].exact).toMatchObject({ compared: 10, matched: 8, f1: expect.closeTo(0.8, 10) });
    expect(links[0]).toMatchObject({ type: 'CONTAINS', compared: 10, matched: 7, f1: expect.closeTo(0.7, 10) });
    expect(allPairsText(all)).toMatch(/^Agreement over all of ann, bo, cy\n[^]*?EVENT, exact +10 +8 +0.800/);
    expect(pageOf(all).overall.sections[0].tables[0][1]).toEqual(['EVENT, exact', '10', '8', '0.800', '-']);
    expect((await measure(folder, 'ann')).overall).toBeNull();
  }
});

test('a note is blind only if all its annotators were, and intervals resample patients', async () => {
  const folder = scratch();
  const [both, one] = ['{a|B} {b|B}', '{a|B} b'];
  const complete = (name, work, assisted) => {
    const path = annotate(folder, name, work);
    for (const [who, markup] of Object.entries(work)) decide(path, who, markup, [{ blind: who !== assisted }]);
  };
  complete('first', { ann: both, bo: one });
  expect((await measure(folder)).overall).toBeNull();
  complete('second', { bo: both, cy: both });
  complete('third', { ann: both, bo: both, cy: both }, 'cy');
  put(join(folder, 'notes.csv'), 'note,patient,date\nfirst,p,\nsecond,q,\nthird,q,');
  const { groups } = (await measure(folder)).overall;
  expect(
    groups.map(({ condition, notes, patients, spans }) => [condition, notes, patients, spans[0].exact.f1]),
  ).toEqual([
    ['blind', 2, 2, expect.closeTo(6 / 7, 10)],
    ['assisted', 1, 1, 1],
    ['all', 3, 2, expect.closeTo(18 / 19, 10)],
  ]);
  expect(groups[2].spans[0].exact.interval).toEqual([expect.closeTo(2 / 3, 10), 1]);
});
