import { expect, test } from 'vitest';
import { entityKey } from '../../server/core/annotation/annotations';
import { Coverage } from '../../server/core/annotation/coverage';
import { relationExamples, wordTags } from '../../server/model/network/targets';
import { encodeSections, entityWindows, pairsOf, placeEntities } from '../../server/model/network/windows';
import { labelled, tinyModel } from '../support/tinyBert';

const full = labelled('{May|DATE #d} {scan|B #s in:d} {mass|B in:s} . {pain|O after:s} fever');
const [may, scan, mass, pain] = full.annotations.entities.map(entityKey);
const { config, tokenizer } = await tinyModel([full]);
const [section] = encodeSections(full.text, tokenizer, config);
const ROWS = ['NONE', 'BEFORE', 'AFTER', 'CONTAINS', 'CONTAINED-BY'];

/** What each pair may be, by the words of its ends. */
function pairs(note) {
  const [window] = entityWindows(section, placeEntities(section, full.annotations.entities), config, { overlap: 0 });
  const { targets } = relationExamples(note, config.labels)(window);
  const name = (pair) => pair.map((i) => window.words[window.entities[i].first].text).join(' ');
  return Object.fromEntries(
    pairsOf(window).map((pair, p) => [name(pair), targets.pairs[p]?.map((row) => ROWS[row]).join('|') ?? 'unknown']),
  );
}

const contains = (source, target) => ({ kind: 'TLINK', source, type: 'CONTAINS', target });

test('in a finished note, closure gives positives and everything else is negative', () => {
  expect(pairs(full)).toEqual({
    'May scan': 'CONTAINS',
    'May mass': 'CONTAINS',
    'May pain': 'NONE',
    'scan mass': 'CONTAINS',
    'scan pain': 'BEFORE',
    'mass pain': 'NONE',
  });
});

test('an unreviewed pair is unknown, a rejection rules out one label, and closure beats a rejection', () => {
  expect(
    pairs({
      ...full,
      coverage: new Coverage(full.text, []),
      rejectedLinks: [contains(may, pain), contains(may, mass)],
    }),
  ).toMatchObject({
    'mass pain': 'unknown',
    'May pain': 'NONE|BEFORE|AFTER|CONTAINED-BY',
    'May mass': 'CONTAINS',
  });
});

test('a pair is negative only with both ends reviewed, and only for the types under review', () => {
  const unlinked = { ...full, annotations: { ...full.annotations, links: [] }, rejectedLinks: [contains(pain, scan)] };
  expect(
    pairs({ ...unlinked, coverage: new Coverage(full.text, [{ start: 0, end: 15, linkTypes: ['CONTAINS'] }]) }),
  ).toMatchObject({
    'May scan': 'NONE|BEFORE|AFTER',
    'May pain': 'unknown',
    'scan pain': 'NONE|BEFORE|AFTER|CONTAINS',
  });
  expect(
    pairs({ ...unlinked, coverage: new Coverage(full.text, [{ start: 0, end: 99, linkTypes: [] }]) })['May scan'],
  ).toBe('unknown');
});

test('an unmarked word is "outside" only where reviewed, and a rejected one is anything but that entity', () => {
  const rejectedEntities = [{ type: 'EVENT', span: [{ start: 21, end: 26 }] }];
  expect(wordTags({ ...full, coverage: new Coverage(full.text, []) }, section, config.labels)).toEqual([
    [3],
    [1],
    [1],
    undefined,
    [1],
    undefined,
  ]);
  expect(
    wordTags(
      { ...full, coverage: new Coverage(full.text, [{ start: 0, end: 15 }]), rejectedEntities },
      section,
      config.labels,
    ),
  ).toEqual([[3], [1], [1], [0], [1], [0, 2, 3, 4]]);
});
