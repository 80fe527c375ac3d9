import { expect, test } from 'vitest';
import { entityKey } from '../../server/core/annotation/annotations';
import { Coverage } from '../../server/core/annotation/coverage';
import { withChains } from '../../server/model/network/chains';
import { relationExamples } from '../../server/model/network/targets';
import { encodeSections, entityWindows, pairsOf, placeEntities } from '../../server/model/network/windows';
import { labelled, tinyModel } from '../support/tinyBert';

const note = labelled('{scan|B #s} {mass|B in:s} {pain|B in:s} {fever|B in:s} . {surgery|A}');
const [scan, mass, pain, fever, surgery] = note.annotations.entities.map(entityKey);
const contains = (source, target, score) => ({ kind: 'TLINK', source, type: 'CONTAINS', target, score });

test('a container is handed on from finding to finding, and fades where the run ends', () => {
  const siblings = [
    { first: scan, second: mass, score: 0.5 },
    { first: mass, second: pain, score: 0.64 },
    { first: pain, second: fever, score: 0.45 },
    { first: fever, second: surgery, score: 0.1 },
  ];
  expect(withChains([contains(scan, mass, 1)], siblings)).toEqual([
    contains(scan, mass, 1),
    contains(scan, pain, 0.64),
    contains(scan, fever, expect.closeTo(0.36)),
    contains(scan, surgery, expect.closeTo(0.06)),
  ]);
  expect(withChains([contains(scan, mass, 0.1)], siblings)).toEqual([contains(scan, mass, 0.1)]);
});

test("a window's own score and the neighbours' votes count alike, and other links stay as they are", () => {
  const before = { ...contains(fever, surgery, 0.7), type: 'BEFORE' };
  const siblings = [
    { first: scan, second: mass, score: 0.5 },
    { first: scan, second: pain, score: 0.5 },
    { first: mass, second: pain, score: 0.75 },
  ];
  expect(withChains([before, contains(scan, mass, 1), contains(scan, pain, 0.25)], siblings)).toEqual([
    before,
    contains(scan, mass, 1),
    contains(scan, pain, 0.5),
  ]);
});

test('only a pair whose first end has a container teaches the sibling head, and only a reviewed one says no', async () => {
  const { config, tokenizer } = await tinyModel([note]);
  const [section] = encodeSections(note.text, tokenizer, config);
  const [window] = entityWindows(section, placeEntities(section, note.annotations.entities), config, { overlap: 0 });
  const taught = (labels) => {
    const { siblings } = relationExamples(labels, config.labels)(window).targets;
    const name = (pair) => pair.map((i) => window.words[window.entities[i].first].text).join(' ');
    return pairsOf(window).flatMap((pair, p) => (siblings[p] ? `${name(pair)} ${['no', 'yes'][siblings[p]]}` : []));
  };
  expect(taught(note)).toEqual([
    'mass pain yes',
    'mass fever yes',
    'mass surgery no',
    'pain fever yes',
    'pain surgery no',
    'fever surgery no',
  ]);
  expect(taught({ ...note, coverage: new Coverage(note.text, []) })).toEqual([
    'mass pain yes',
    'mass fever yes',
    'pain fever yes',
  ]);
});
