import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parseMarkup } from '../../server/core/annotation/markup';
import { measureAgreement, measureAllPairs } from '../../server/project/agreement/agreement';
import { agreementText } from '../../server/project/agreement/agreementText';
import { Project } from '../../server/project/project';
import { cli, GOLD, makeTask, put, scratch } from '../support/files';
import { annotate, decide, fileOf, PASS, rewrite } from '../support/doubleNotes';
import { startServer } from '../support/lspClient';

const NOTE = 'In {May|DATE #d} a {scan|B #s in:d} was done. It showed a {mass|B in:s}.';

const measure = (folder, options) => measureAgreement(Project.open([folder], options), ['ann', 'bo'], options);
const kindsOf = ({ disagreements }) => disagreements.map(({ count, kind }) => `${count} ${kind}`);
const attribute = ({ groups }, name) => groups.at(-1).attributes.find(({ property }) => property === name);

async function between(ann, bo, options) {
  const folder = scratch();
  annotate(folder, 'note', { ann, bo });
  return await measure(folder, options);
}

describe('the figures', () => {
  test('a span overlaps at most one other, of its own type', async () => {
    const [ann, bo] = ['{chest pain|B} and {CT|B} {scan|B} in {May|DATE}', 'chest {pain|B} and {CT scan|B} in {May|B}'];
    for (const { groups } of [await between(ann, bo), await between(bo, ann)]) {
      expect(groups[0].spans).toMatchObject([
        { type: 'EVENT', exact: { first: 3, second: 3, f1: 0 }, overlapping: { firstMatched: 2, f1: 2 / 3 } },
        { type: 'TIMEX3', overlapping: { f1: 0 } },
      ]);
    }
  });

  test('in kappa an empty value is undecided, a missing one is the default, and a single value gives none', async () => {
    const folder = scratch();
    const path = annotate(folder, 'note', {
      ann: '{a|A} {b|B} {c|B} {d|O} {e|O}',
      bo: '{a|A} {b|B} {c|O} {d|O} {e|O}',
    });
    rewrite(fileOf(path, 'ann'), '>AFTER<', '><');
    rewrite(fileOf(path, 'bo'), /<Polarity>POS<.Polarity>/g, '');
    const agreement = await measure(folder);
    expect(attribute(agreement, 'DocTimeRel')).toMatchObject({
      compared: 4,
      agreed: 3,
      undecided: 1,
      kappa: 0.5,
      interval: null,
      confusion: {
        values: ['BEFORE', 'OVERLAP'],
        counts: [
          [1, 1],
          [0, 2],
        ],
      },
    });
    expect(attribute(agreement, 'Polarity')).toMatchObject({ compared: 5, agreed: 5, kappa: null });
  });

  test("a report has none of the notes' words or dates unless the list is asked for", async () => {
    const folder = scratch();
    const path = annotate(folder, 'note', { ann: NOTE, bo: NOTE.replace('{mass|B in:s}', 'mass') });
    for (const [annotator, value] of [
      ['ann', '2019-05'],
      ['bo', '2018-05'],
    ])
      rewrite(fileOf(path, annotator), '</Class>', `</Class><Value>${value}</Value>`);
    expect(attribute(await measure(folder), 'Value')).toMatchObject({ compared: 1, agreed: 0 });
    expect(JSON.stringify(await measure(folder))).not.toMatch(/mass|scan|May|-05/);
    expect(agreementText(await measure(folder, { listed: 1 }))).toContain(
      'ann: TIMEX3 “May”, Value 2019-05; bo: TIMEX3 “May”, Value 2018-05',
    );
  });

  test('a link type that implies nothing is matched exactly', async () => {
    const folder = scratch();
    const path = annotate(folder, 'note', { ann: NOTE, bo: NOTE });
    for (const annotator of ['ann', 'bo']) rewrite(fileOf(path, annotator), 'CONTAINS', 'NOTED-ON');
    expect((await measure(folder)).groups[0].links).toContainEqual(
      expect.objectContaining({ type: 'NOTED-ON', closure: false, first: 1, f1: 1 }),
    );
  });

  test('an interval resamples whole patients, and its seed repeats it', async () => {
    const folder = scratch();
    for (let i = 0; i < 12; i++)
      annotate(folder, `n${i}`, { ann: `${'{a|B} '.repeat(i + 1)}{b|B}`, bo: `${'a '.repeat(i + 1)}{b|B}` });
    const interval = async (seed) => (await measure(folder, { seed })).groups[0].spans[0].exact.interval;
    expect(await interval(1)).toEqual(await interval(1));
    expect(await interval(1)).not.toEqual(await interval(2));

    const rows = Array.from({ length: 12 }, (_, i) => `n${i},${i < 6 ? '007' : '7'},`);
    put(join(folder, 'notes.csv'), ['note,patient,date', ...rows].join('\n'));
    // With two patients, the ends are each one's own F1.
    expect(await interval(1)).toEqual([expect.closeTo(12 / 69, 10), expect.closeTo(12 / 33, 10)]);

    put(join(folder, 'notes.csv'), 'something,else\n');
    expect([await interval(1), (await measure(folder)).remarks]).toEqual([
      null,
      [expect.stringMatching(/no intervals.*notes.csv/)],
    ]);
  });
});

describe('what counts', () => {
  test('a sentence that either skipped does not, though its links still imply others', async () => {
    const folder = scratch();
    const ann = 'In {May|DATE #d} she came. A {scan|B #s in:d} was done. It showed a {mass|B in:s}.';
    const bo = 'In {May|DATE #d} she came. A scan was done. It showed a {mass|B in:d}.';
    decide(annotate(folder, 'note', { ann, bo }), 'bo', bo, [{}, 'skipped', {}]);
    const agreement = await measure(folder);
    expect(agreement.disagreements).toEqual([]);
    expect(agreement.groups[0].links[0]).toMatchObject({ type: 'CONTAINS', first: 0, second: 1, f1: 1 });
    expect(agreement.groups[0].spans[0].exact).toMatchObject({ first: 1, f1: 1 });
    expect(agreement.groups[0].links[0]).toMatchObject({ first: 0, second: 1, secondMatched: 1 });
    expect(agreement.remarks).toContain('Not counted: 1 sentence that either annotator skipped.');
  });

  const BLIND = { blind: true };
  const withReviews =
    (...reviews) =>
    (path) =>
      decide(path, 'bo', NOTE, reviews);
  test.each([
    ['blind', 'blind reviews', withReviews(BLIND, BLIND)],
    ['blind', 'a blind review and a skipped sentence', withReviews(BLIND, 'skipped')],
    ['assisted', 'one review with suggestions', withReviews(BLIND, { blind: false })],
    ['assisted', 'an earlier release that names the model', withReviews({ model: 'starter' }, {})],
    [
      'assisted',
      'a rejected suggestion',
      (path) =>
        decide(path, 'bo', NOTE, [BLIND, BLIND], { rejectedEntities: [{ entity: 'EVENT@21,25', model: 'starter' }] }),
    ],
    ['assisted', "a pre-annotation's ids", (path) => rewrite(fileOf(path, 'bo'), /@bo/g, '@preannotation')],
    ['unknown', 'no decisions file', () => undefined],
    ['unknown', 'reviews that do not say', withReviews({}, {})],
    ['unknown', 'no review', withReviews('skipped', 'skipped')],
    [
      'unknown',
      'a sentence that was changed after its review',
      (path) => decide(path, 'bo', NOTE.replace(' in:s', ''), [BLIND, BLIND]),
    ],
  ])('beside a blind colleague, a note is %s with %s', async (condition, _, record) => {
    const folder = scratch();
    const path = annotate(folder, 'note', { ann: NOTE, bo: NOTE });
    decide(path, 'ann', NOTE, [BLIND, BLIND]);
    record(path);
    expect((await measure(folder)).groups[0].condition).toBe(condition);
  });

  test('blind notes are scored apart from assisted ones', async () => {
    const folder = scratch();
    const fewer = NOTE.replace('{mass|B in:s}', 'mass');
    for (const [name, work, review] of [
      ['a', { ann: NOTE, bo: fewer }, BLIND],
      ['b', { ann: NOTE, bo: NOTE }, { blind: false }],
    ]) {
      const path = annotate(folder, name, work);
      for (const [annotator, markup] of Object.entries(work)) decide(path, annotator, markup, [review, review]);
    }
    const agreement = await measure(folder);
    expect(agreement.groups.map(({ condition, notes, spans }) => [condition, notes, spans[0].exact.f1])).toEqual([
      ['blind', 1, 2 / 3],
      ['assisted', 1, 1],
      ['all', 2, expect.closeTo(6 / 7, 10)],
    ]);
    expect(agreementText(agreement)).toMatch(
      /^Blind[^]*exact +2 +1 +1 +0.667[^]*^Assisted[^]*^All together \(2 notes/m,
    );
  });

  test('entities that both took from an earlier pass are pointed out', async () => {
    const folder = scratch();
    const path = annotate(folder, 'note', { ann: NOTE, bo: NOTE });
    expect((await measure(folder)).remarks.join()).not.toMatch(/earlier pass/);
    for (const annotator of ['ann', 'bo']) rewrite(fileOf(path, annotator), /(?<=@e@note@)\w+/g, 'gold');
    expect((await measure(folder)).remarks[0]).toMatch(/^Both took over 3 entities from an earlier pass/);
  });

  test('the scores need no text, but the two must have annotated the same one, and damaged files are named', async () => {
    const folder = scratch();
    const work = { ann: NOTE, bo: NOTE.replace('mass|B', 'mass|O') };
    rmSync(annotate(folder, 'absent', work));
    put(`${annotate(folder, 'damaged', work)}.bo.decisions.jsonl`, '{');
    put(annotate(folder, 'latin', work), Buffer.from(`${parseMarkup(NOTE).text} é`, 'latin1'));
    decide(annotate(folder, 'other', work), 'bo', `${work.bo} More.`, []);
    const answers = ({ disagreements }) =>
      disagreements[0].items.map(({ note, sides }) => `${note} ${sides[0].answer}`);
    const agreement = await measure(folder, { listed: 9 });
    expect(answers(agreement)).toEqual([
      'absent EVENT 36,40, DocTimeRel BEFORE',
      'latin EVENT 36,40, DocTimeRel BEFORE',
    ]);
    expect(agreement.remarks[0]).toMatch(/^The words of 2 notes cannot be shown/);
    expect(agreement.passedOver).toEqual([
      expect.stringMatching(/^Skipped damaged. .*line 1 is not JSON/),
      expect.stringMatching(/^Skipped other. The two did not annotate the same text/),
    ]);
    expect(answers(await measure(folder, { listed: 9, encoding: 'windows-1252' }))[1]).toContain('“mass”');
  });

  test('every two people who share a note are compared, and notes of one name go by their paths', async () => {
    const folder = scratch();
    annotate(join(folder, 'east'), 'note', { ann: NOTE, bo: NOTE, cy: NOTE, gold: NOTE, preannotation: NOTE });
    annotate(join(folder, 'west'), 'note', { ann: NOTE, bo: NOTE.replace(' in:s', '') });
    makeTask(folder, 'single', NOTE, { [`${PASS}.ann.completed`]: NOTE, [GOLD]: NOTE });
    makeTask(folder, 'waiting', NOTE, { [`${PASS}.ann.completed`]: NOTE, [`${PASS}.di.inprogress`]: NOTE });
    const pairsOf = ({ pairs }) =>
      pairs.map(({ annotators, groups }) => [...annotators, groups.at(-1).notes].join(' '));
    const all = JSON.parse(cli('agreement', folder, '--json', '--disagreements').stdout);
    expect(all.pairs[0].disagreements[0].items[0].note).toBe('west/note/note');
    expect(pairsOf(all)).toEqual(['ann bo 2', 'ann cy 1', 'bo cy 1']);
    expect(all.passedOver).toEqual([
      'Skipped waiting. di has not completed it.',
      'Skipped single. It was not begun by two annotators.',
    ]);
    expect(pairsOf(await measureAllPairs(Project.open([folder]), 'gold'))).toEqual([
      'gold ann 2',
      'gold bo 1',
      'gold cy 1',
    ]);
    await expect(measureAllPairs(Project.open([folder]), 'nobody')).rejects.toThrow(
      /by both nobody and another annotator/,
    );
  });
});

describe('the disagreements', () => {
  test('come commonest kind first, each once, without links that the other implies', async () => {
    const ann =
      '{May|DATE #d} {CT scan|B #s in:d} {mass|B in:s in:d} {a|B #a} {b|O before:a} {c|B in:a} {e|B overlap:a} {f|B in:d} {g|DATE}';
    const bo = '{May|DATE #d} CT {scan|B #s in:d} {mass|B in:s} {a|O #a in:c} {b|B overlap:a} {c|B #c} {e|B} f {g|B}';
    expect(kindsOf(await between(ann, bo))).toEqual([
      '2 EVENT DocTimeRel: BEFORE or OVERLAP',
      '1 EVENT or TIMEX3',
      '1 EVENT span',
      '1 EVENT that only ann marked',
      '1 TLINK BEFORE or OVERLAP',
      '1 TLINK CONTAINS that only ann made, to an entity that the other lacks',
      '1 TLINK CONTAINS, in opposite directions',
      '1 TLINK OVERLAP that only ann made',
    ]);
    expect((await between(ann, bo, { listed: 1 })).disagreements[0]).toMatchObject({
      count: 2,
      items: [
        { note: 'note', start: 17, sides: [{ key: 'EVENT@17,18' }, { answer: 'EVENT “a”, DocTimeRel OVERLAP' }] },
      ],
    });
  });

  test("a note's control characters do not reach the terminal", async () => {
    expect(agreementText(await between('{a\x1b[2Jb|B}', 'a\x1b[2Jb', { listed: 1 }))).toContain(
      'ann: EVENT “a [2Jb”; bo: nothing',
    );
  });

  test('are kept from someone who is still annotating that note blind', async () => {
    const folder = scratch();
    annotate(folder, 'note', { ann: NOTE, bo: NOTE.replace(' in:s', '') });
    makeTask(folder, 'note', NOTE, { [`${PASS}.cy.inprogress`]: NOTE });
    const listedFor = async (name) => (await measure(folder, { viewer: { name } })).disagreements.length;
    expect(await listedFor('cy')).toBe(1);
    put(join(folder, 'chronolens.json'), '{ "blindShare": 1 }');
    expect([await listedFor('cy'), await listedFor('lead')]).toEqual([0, 1]);
  });

  test("in blind mode the server gives scores, and nobody else's answers", async () => {
    const root = scratch();
    const uri = pathToFileURL(annotate(root, 'note', { ann: NOTE, bo: NOTE.replace(' in:s', '') })).href;
    const { child, connection } = await startServer({
      root,
      settings: { annotator: 'ann', blind: true },
      options: { views: true },
    });
    onTestFinished(() => child.kill());
    connection.onRequest('chronolens/pick', () => 0);
    const ask = (name, params = {}) => connection.sendRequest(`chronolens/${name}`, params);
    const [{ sections, disagreements }] = (await ask('disagreements')).pairs;
    expect([sections[0].tables[0][1].slice(0, 2), disagreements]).toEqual([['EVENT, exact', '2'], []]);
    const { revision } = await ask('openArcs', { uri });
    const visit = await ask('arcAct', {
      uri,
      revision,
      at: { sentence: 0 },
      action: { name: 'visit', annotator: 'bo' },
    });
    expect([visit.complaint.message, visit.drawing.annotator]).toEqual([
      expect.stringContaining('in blind mode'),
      'ann',
    ]);
  });
});
