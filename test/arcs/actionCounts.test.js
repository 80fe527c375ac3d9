// What `bench:actions` counts, on either side.
import { expect, test } from 'vitest';
import { actionsInAnafora, actionsToCheck, BLANK } from '../../bench/annotator/anafora';
import { annotate } from '../../bench/annotator/annotator';
import { Gold } from '../../bench/annotator/gold';
import { entityKey, canonicalKey, resolveLinks } from '../../server/core/annotation/annotations';
import { parseMarkup } from '../../server/core/annotation/markup';
import { THYME } from '../../server/core/annotation/schema';
import { scoreNotes } from '../../server/core/scoring/scoring';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { put, scratch } from '../support/files';
import { openNote, scriptedModel, suggesting } from '../support/notes';

const GOLD =
  'In {May|DATE #d} a {scan|B #s in:d} {showed|B evid} no {mass|B neg after:s}; {began|B asp initiates:t} {therapy|O #t}.';
const { annotations: gold } = parseMarkup(GOLD);
const contentOf = (annotations) => [
  Object.fromEntries(
    annotations.entities.map((entity) => [
      entityKey(entity),
      { Experiencer: 'PATIENT', ...entity.properties, Value: '' },
    ]),
  ),
  resolveLinks(annotations)
    .map(({ ref }) => canonicalKey(ref))
    .sort(),
];

test.each([{}, { pointer: true }, { pointer: true, blind: true }])(
  'the annotator reaches the gold of a whole note: %j',
  async ({ pointer, blind }) => {
    const { name, text, annotations } = readStarterCorpus().dev.find((note) => !note.text.startsWith('[meta'));
    const note = await openNote(put(`${scratch()}/note`, text), scriptedModel(GOLD), { blind });
    await annotate(note, annotations, { pointer });
    const scores = scoreNotes([{ name, reference: annotations, predicted: note.work.annotations }]);
    expect([note.state, scores.eventDocTimeRel.f1, scores.containsClosure.f1]).toEqual(['completed', 1, 1]);
    expect(actionsInAnafora(new Gold(annotations, THYME), note.view)).toBe(0);
  },
);

// The scripted model suggests no ALINK, so each of these has one of 5 actions to add in Anafora.
const MISTAKES = [
  ['a missing value', 'B neg after', 'B after', 2],
  ['a wrong value', '{therapy|O', '{therapy|O hyp', 2],
  ["a time's class", 'DATE', 'DURATION', 2],
  ['a wrong type of link', 'neg after:s', 'neg in:s', 2],
  ['a reversed link', 'neg after:s', 'neg before:s', 5],
  ['a missing link', 'neg after:s', 'neg', 6],
  ['a link too many', 'O #t', 'O #t overlap:s', 2],
  ['a wrong edge', 'a {scan|', '{a scan|', 2],
  ['an entity too many', ' no ', ' {no|B} ', 2],
  ['a missing entity', '{showed|B evid}', 'showed', 4],
];

test.each(MISTAKES)('%s costs actions in both tools, and is mended', async (_, right, wrong, price) => {
  for (const pointer of [false, true]) {
    const totals = [];
    for (const markup of [GOLD, GOLD.replace(right, wrong)]) {
      const { note } = await suggesting(markup);
      const inAnafora = actionsInAnafora(new Gold(gold, THYME), note.view);
      const counts = await annotate(note, gold, { pointer });
      expect(contentOf(note.work.annotations)).toEqual(contentOf(gold));
      totals.push({ inAnafora, here: counts.entities + counts.values + counts.links });
    }
    expect(totals.map(({ inAnafora }) => inAnafora)).toEqual([5, 5 + price]);
    expect(totals[1].here).toBeGreaterThan(totals[0].here);
  }
});

test('a blank note costs Anafora every entity, value and link, and a look costs one for each entity that is right', async () => {
  const { note } = await suggesting(GOLD.replace('B neg', 'B'));
  const [entities, values, links] = [6 * 2, 5 + 3, 5 + 6 + 5];
  expect(actionsInAnafora(new Gold(gold, THYME), BLANK)).toBe(entities + values + links);
  expect(actionsToCheck(new Gold(gold, THYME), note.view)).toBe(5);
});
