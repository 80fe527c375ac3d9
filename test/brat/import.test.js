import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importNotes } from '../../server/project/exchange/formats';
import { cli, put, readAnnotations, sayEntities, sayLinks, scratch } from '../support/files';
import { openNote, scriptedModel } from '../support/notes';
import { exportWork } from '../support/projects';

const TEXT = 'She had fever, a rash and pain in May.';
/** Lines T1, T2 and so on, with the offsets that the words have in this text. */
const spans = (text, words, type = 'EVENT') =>
  words.map((word, i) => `T${i + 1}\t${type} ${text.indexOf(word)} ${text.indexOf(word) + word.length}\t${word}`);
const EVENTS = spans(TEXT, ['fever', 'rash', 'pain']);

function folderOf(lines, text = TEXT) {
  const folder = scratch();
  put(join(folder, 'n.txt'), text);
  put(join(folder, 'n.ann'), lines.join('\n'));
  return folder;
}

async function imported(lines, text = TEXT, options = {}) {
  const out = scratch();
  const result = await importNotes(folderOf(lines, text), out, { annotator: 'ann', ...options });
  const path = join(out, 'n', 'n.Temporal-Relation.ann.completed.xml');
  const annotations = existsSync(path) ? readAnnotations(path) : undefined;
  return { ...result, out, annotations, links: annotations && sayLinks(annotations, text) };
}

test('a set of a symmetric type links each pair once, and any other set is named', async () => {
  const sets = ['*\tOverlap T1 T2 T3', '*\tBEFORE T1 T2', 'R1\tOVERLAP Arg1:T2 Arg2:T1'];
  expect(await imported([...EVENTS, ...sets])).toMatchObject({
    links: ['rash OVERLAP fever', 'fever OVERLAP pain', 'rash OVERLAP pain'],
    warnings: [expect.stringMatching(/^n.ann: 1 line is left out, first line 5/)],
  });
});

test('a set with too many pairs, or with a missing member, is refused by its line', async () => {
  const many = Array.from({ length: 500 }, (_, i) => `T${i}`);
  const large = await imported([`*\tOVERLAP ${many.join(' ')}`, ...many.map((id) => `${id}\tEVENT 0 3\tShe`)]);
  expect(large.failures).toEqual([expect.stringMatching(/^Line 1 has more pairs than the limit/)]);
  const broken = await imported([...EVENTS, '*\tOVERLAP T1 T9']);
  expect([broken.failures, broken.notes.added]).toEqual([[expect.stringMatching(/^Line 4 links something/)], 0]);
});

test('AFTER is a reversed BEFORE, as a name and as an attribute', async () => {
  const links = ['R1\tafter Arg1:T1 Arg2:T2', 'R2\tTLINK Arg1:T2 Arg2:T3', 'A1\tType R2 AFTER'];
  expect(await imported([...EVENTS, ...links])).toMatchObject({
    links: ['rash BEFORE fever', 'pain BEFORE rash'],
    warnings: [],
  });
});

test("an earlier export's attributes of links are still read", async () => {
  const links = ['R1\tPAUSES Arg1:T1 Arg2:T2', 'A1\tKind R1 ALINK', 'R2\tBEFORE Arg1:T2 Arg2:T3', 'A2\tSuggested R2'];
  const { out } = await imported([...EVENTS, ...links]);
  expect(readAnnotations(join(out, 'n', 'n.Temporal-Relation.ann.inprogress.xml')).links).toMatchObject([
    { kind: 'ALINK', type: 'PAUSES' },
  ]);
});

test("--map gives a corpus's types the schema's names, and leaves values alone", () => {
  const lines = [
    'T1\tSign 8 13\tfever',
    'T2\tDisease 17 21\trash',
    'T3\tDate 34 37\tMay',
    'A1\tRemark T1 Date',
    'R1\tFollows Arg1:T1 Arg2:T2',
    '*\tDuring T2 T3',
  ];
  const out = scratch();
  const map = ['sign,Disease=event', 'Date=TIMEX3', '--map', 'Follows=AFTER', 'During=OVERLAP'];
  expect(cli('import', folderOf(lines), '--out', out, '--annotator', 'ann', '--map', ...map).status).toBe(0);
  const annotations = readAnnotations(join(out, 'n', 'n.Temporal-Relation.ann.completed.xml'));
  expect(annotations.entities).toMatchObject([
    { type: 'EVENT', properties: { Remark: 'Date' } },
    { type: 'EVENT' },
    { type: 'TIMEX3' },
  ]);
  expect(sayLinks(annotations, TEXT)).toEqual(['rash BEFORE fever', 'rash OVERLAP May']);
});

test.each([
  [{ map: ['Sign'] }, /as in Disease=EVENT/],
  [{ map: ['Sign=EVNT'] }, /no type EVNT.*EVENT, TIMEX3/],
  [{ map: ['Sign=EVENT', 'sign=TIMEX3'] }, /two types/],
  [{ keepEmpty: true }, /needs --annotator/],
])('%j is refused before anything is written', async (options, cause) => {
  const out = join(scratch(), 'new');
  await expect(importNotes(folderOf(EVENTS), out, options)).rejects.toThrow(cause);
  expect(existsSync(out)).toBe(false);
});

const LINES = 'A cough\nA scan\ntoday\n';
const CRLF = LINES.replaceAll('\n', '\r\n');
test.each([
  ['do not count CR', LINES, CRLF],
  ['do not count the byte order mark', CRLF, `\uFEFF${CRLF}`],
  ['count neither', LINES, `\uFEFF${CRLF}`],
  ['count a CR that the text no longer has', CRLF, LINES],
])('offsets that %s are put on their words', async (remark, counted, text) => {
  const words = ['A', 'cough', 'scan', 'today'];
  const { annotations, warnings } = await imported(spans(counted, words), text);
  expect(annotations.entities.map(({ span }) => span)).toEqual(
    words.map((word) => [{ start: text.indexOf(word), end: text.indexOf(word) + word.length }]),
  );
  expect(warnings).toEqual([expect.stringContaining(`n.ann: The offsets ${remark}`)]);
});

test('offsets that are counted in two ways in one file are refused', async () => {
  const lines = [spans(LINES, ['scan'])[0], spans(CRLF, ['cough', 'today'])[1]];
  expect((await imported(lines, CRLF)).failures).toEqual([expect.stringMatching(/^Line \d has offsets/)]);
});

test('an empty .ann is named, and is a completed note only if that is asked for', async () => {
  expect(await imported([''])).toMatchObject({
    annotations: undefined,
    warnings: [expect.stringMatching(/^n.ann: An empty file.*--keep-empty/)],
  });
  expect(await imported([''], TEXT, { keepEmpty: true })).toMatchObject({
    annotations: { entities: [] },
    warnings: [],
  });
});

test.each([
  ['are alike', ['A1\tPolarity E1 NEG', 'A2\tPolarity E2 NEG'], ['NEG'], []],
  ['have two values', ['A1\tPolarity E1 POS', 'A2\tPolarity E2 NEG'], ['POS', 'NEG'], []],
  ['have a value on one only', ['A1\tPolarity E2 NEG'], ['', 'NEG'], []],
  ['are linked', ['R1\tBEFORE Arg1:E1 Arg2:E2'], ['', ''], ['1@e@n@ann 2@e@n@ann']],
])('two events on one trigger that %s keep what is said of each', async (_, lines, polarities, links) => {
  const { annotations, warnings } = await imported([EVENTS[0], 'E1\tEVENT:T1', 'E2\tEVENT:T1', ...lines]);
  expect(annotations.entities.map(({ properties }) => properties.Polarity)).toEqual(polarities);
  expect(annotations.links.map(({ source, target }) => `${source} ${target}`)).toEqual(links);
  expect(warnings).toHaveLength(polarities.length - 1);
});

test('spans inside words open, check and export, until the text does change', async () => {
  const [text, words] = ['Nontender after chemoradiation.', ['tender', 'chemo', 'radiation']];
  const { out } = await imported(spans(text, words), text, { annotator: 'gold', pass: 'Temporal-Entity' });
  const note = await openNote(join(out, 'n', 'n'), scriptedModel(''));
  expect([note.lock, sayEntities(note.work.annotations, text)]).toEqual([undefined, words]);
  const copy = scratch();
  expect((await exportWork(out, 'gold', copy)).warnings.join()).not.toMatch(/cut through/);
  expect(cli('check', copy).stdout).not.toMatch(/misaligned/);
  expect((await exportWork(copy, 'gold', scratch(), 'utf-8', { format: 'csv' })).failures).toEqual([]);
  put(join(out, 'n', 'n'), ` ${text}`);
  expect((await exportWork(out, 'gold', scratch())).failures).toEqual([expect.stringMatching(/has changed/)]);
});

test.skipIf(process.platform === 'win32')('each note and its labels keep their own file mode', async () => {
  const [folder, out] = [scratch(), scratch()];
  const modes = { a: 0o644, b: 0o600, c: 0o640 };
  for (const [name, mode] of Object.entries(modes)) {
    chmodSync(put(join(folder, `${name}.txt`), TEXT), mode);
    chmodSync(put(join(folder, `${name}.ann`), EVENTS[0]), mode);
  }
  chmodSync(folder, 0o755);
  await importNotes(folder, out, { annotator: 'ann' });
  for (const [name, mode] of Object.entries(modes))
    expect(readdirSync(join(out, name)).map((file) => statSync(join(out, name, file)).mode & 0o777)).toEqual([
      mode,
      mode,
    ]);
});

test('a text that would not open is not counted as added', async () => {
  const { notes, failures } = await imported([], '{\\rtf1 A scan.}');
  expect([notes.added, failures]).toEqual([0, [expect.stringMatching(/is not a note/)]]);
});
