// Files as they turn up in real projects, through both the editor's server and the command line.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { cli, DATA, hasData, makeTask, put, readAnnotations, scratch, snapshot, xmlOf } from '../support/files';
import { bufferOf, startServer } from '../support/lspClient';

const OWN = 'Temporal-Relation.ann.inprogress';
const server = await startServer({ settings: { annotator: 'ann', blind: true } });
afterAll(() => server.child.kill());

const SOUND = 'History\n\nShe had a {colonoscopy|B in:d} on {March 3|DATE #d}.';
const same = (text) => text;

function task({ name = 'note', markup = SOUND, text, xml = same }) {
  const path = makeTask(scratch(), name, markup);
  if (text) put(path, text(readFileSync(path, 'utf8')));
  put(`${path}.${OWN}.xml`, xml(xmlOf(markup, name, 'ann')));
  return path;
}

const check = (path, ...more) =>
  JSON.parse(cli('check', path, '--json', ...more).stdout).filter(({ severity }) => severity !== 'info');
const ADDITION = { op: 'addEntity', entity: { type: 'SECTIONTIME', span: [{ start: 1, end: 2 }] } };
const extra = (element) => (xml) => xml.replace('</annotations>', `${element}</annotations>`);
const entity = (id, span) =>
  extra(
    `<entity><id>${id}</id><span>${span}</span><type>TIMEX3</type><parentsType>TemporalEntities</parentsType><properties/></entity>`,
  );
const link = (source, type, target) =>
  extra(
    `<relation><id>7@r@note@ann</id><type>TLINK</type><parentsType>TemporalRelations</parentsType><properties><Source>${source}@e@note@ann</Source><Type>${type}</Type><Target>${target}@e@note@ann</Target></properties></relation>`,
  );

test.each([
  ['CRLF', { markup: SOUND.replaceAll('\n', '\r\n') }],
  ['mixed line ends', { markup: `A\r\nB\n${SOUND}` }],
  ['a lone CR', { markup: SOUND.replaceAll('\n', '\r') }],
  ['emoji, accents and odd spaces', { markup: SOUND.replace('She', '😀😀 cafe\u0301\u00A0\t\f') }],
  ['a byte order mark', { markup: `\uFEFF${SOUND.slice(9)}` }],
  ['markup', { markup: SOUND.replace('She', '<b>&amp; $(bug) [a](command:b)') }],
  ['dots, spaces and accents in its name', { name: 'scan é.v1.2' }],
  ['a span over a line end', { markup: SOUND.replace('March 3', 'March\r\n3') }],
  ['XML with a byte order mark and CRLF', { xml: (xml) => `\uFEFF${xml.replaceAll('\n', '\r\n')}` }],
])('with %s, the date contains the colonoscopy', async (_, parts) => {
  const path = task(parts);
  const note = await server.open(path);
  expect(await note.titles()).toEqual(['March 3 contains colonoscopy (confirmed)']);
  expect(await note.hinted()).toMatch(/a colonoscopy«before» on March\s3«contains colonoscopy»\.$/);
  expect([note.problems(), check(path)]).toEqual([[], []]);
});

test.each([
  ['a span past the end', entity('9@e@note@ann', '40,999'), /9@e@note@ann has the span 40,999.*note's 42 characters/],
  ['a span that is no number', entity('9@e@note@ann', 'NaN,4'), /9@e@note@ann has the span/],
  ['a dangling link', link(2, 'CONTAINS', 8), /7@r@note@ann points to 8@e@note@ann/],
  ['a cycle', link(1, 'CONTAINS', 2), /CONTAINS cycle/],
  ['one id number twice', entity('2@e@note@bo', '0,7'), /Anafora would merge them/],
])('%s is a problem, but the rest loads and a save keeps everything', async (_, xml, message) => {
  const path = task({ xml });
  const before = readFileSync(`${path}.${OWN}.xml`, 'utf8');
  const note = await server.open(path);
  expect(await note.titles()).toContain('March 3 contains colonoscopy (confirmed)');
  await expect.poll(note.problems).toMatchObject([{ message: expect.stringMatching(message) }]);
  expect(check(path)).toMatchObject([{ message: expect.stringMatching(message) }]);

  await note.edit(ADDITION);
  const numbers = [...before.matchAll(/(\d+)@e@/g)].map(([, number]) => Number(number));
  expect(readAnnotations(`${path}.${OWN}.xml`).entities.at(-1).id).toBe(`${Math.max(...numbers) + 1}@e@note@ann`);
  expect(readFileSync(`${path}.${OWN}.xml`, 'utf8')).toContain(
    before.slice(0, before.indexOf('</annotations>')).replace('<properties/>', '<properties></properties>'),
  );

  const [fix] = await note.ask('codeAction', {
    range: note.problems()[0].range,
    context: { diagnostics: note.problems() },
  });
  await server.run(fix.command);
  expect(check(path)).toEqual([]);
});

test('what Anafora would refuse is a warning', async () => {
  const path = task({
    xml: (xml) =>
      xml.replace('@r@note@', '@r@old@').replace('<Class>', '<Size/><Class>').replace('TemporalEntities', ''),
  });
  const expected = [/missing or wrong parentsType/, /the property Size/, /another task's name/].map((message) => ({
    message: expect.stringMatching(message),
  }));
  await expect.poll((await server.open(path)).problems).toMatchObject(expected);
  expect(check(path)).toMatchObject(expected);
});

test('an unknown link type is shown and kept', async () => {
  const path = task({ xml: link(1, 'NOTED-ON', 2) });
  const note = await server.open(path);
  await note.edit(ADDITION);
  expect(await note.titles()).toContain('colonoscopy NOTED-ON March 3 (confirmed)');
  expect(readAnnotations(`${path}.${OWN}.xml`).links.map(({ type }) => type)).toEqual(['CONTAINS', 'NOTED-ON']);
});

test.each([
  [
    'offsets counted without CR',
    { text: (text) => text.replaceAll('\n', '\r\n') },
    /cut through words.*line ends changed/,
  ],
  ['truncated XML', { xml: (xml) => xml.slice(0, 400) }, /not well-formed XML: it ends at line \d+.*inprogress.xml/],
  [
    'a merge conflict',
    { xml: (xml) => xml.replace('\t\t<entity>', '<<<<<<< HEAD\n\t\t<entity>') },
    /line 8 starts an unresolved merge conflict.*inprogress.xml/,
  ],
  [
    'DOCTYPE entities',
    { xml: (xml) => xml.replace('<data>', '<!DOCTYPE data [<!ENTITY a "aaaa">]><data>') },
    /has a DOCTYPE/,
  ],
  ['XML nested too deep', { xml: extra('<a>'.repeat(5000) + '</a>'.repeat(5000)) }, /deeper than the limit of 64/],
  ['too many entities', { xml: extra('<entity/>'.repeat(100_001)) }, /more than the limit of 100000/],
  ['too large an XML file', { xml: extra(' '.repeat(48 * 2 ** 20)) }, /larger than the limit of 48 MB/],
  ['too large a note', { text: (text) => text.padEnd(2 * 2 ** 20 + 1) }, /larger than the limit of 2 MB/],
  [
    'Windows-1252 read as UTF-8',
    { text: (text) => Buffer.from(text.replace('She', 'Zoë'), 'latin1') },
    /not utf-8 text.*files.encoding.*--encoding/,
  ],
  ['UTF-16 read as UTF-8', { text: (text) => Buffer.from(text, 'utf16le') }, /not utf-8 text/],
])('%s is named, and nothing is rewritten or trained on', async (_, parts, message) => {
  const path = task(parts);
  const before = snapshot(dirname(path));
  const note = await server.open(path);
  await expect.poll(() => note.problems()[0]?.message).toMatch(message);
  await note.edit(ADDITION);
  expect(server.messages.at(-1)).toMatch(message);
  expect(check(path)[0].message).toMatch(message);
  expect(cli('retrain', dirname(path), '--annotator', 'ann', '--device', 'cpu').stderr).toMatch(message);
  expect(JSON.stringify(snapshot(dirname(path))) === JSON.stringify(before)).toBe(true);
});

test('Windows-1252 reads right once it is the chosen encoding', async () => {
  const path = task({
    markup: SOUND.replace('colonoscopy', '?colonoscopy?'),
    text: (text) => Buffer.from(text.replace('?', '\x93').replace('?', '\x94'), 'latin1'),
  });
  const other = await startServer({ settings: { annotator: 'ann', blind: true, encoding: 'windows-1252' } });
  expect(await (await other.open(path, bufferOf(path, 'windows-1252'))).titles()).toEqual([
    'March 3 contains “colonoscopy” (confirmed)',
  ]);
  other.child.kill();
  expect(check(path, '--encoding', 'windows-1252')).toEqual([]);
});

describe.skipIf(!hasData)('the reference cases', () => {
  const FAULTS = {
    cycle: 'cycle',
    dangling_link: 'dangling-link',
    offsets_without_cr: 'misaligned',
    same_id_number: 'same-id-number',
    span_past_end: 'bad-span',
    merge_conflict: 'damaged',
    truncated: 'damaged',
    windows_1252: 'damaged',
  };
  const names = hasData ? readdirSync(join(DATA, 'hard-inputs')).filter((name) => name !== 'expected.json') : [];

  test.each(names)('%s', async (name) => {
    const path = join(scratch(), name, name);
    cpSync(join(DATA, 'hard-inputs', name), dirname(path), { recursive: true });
    put(`${path}.${OWN}.xml`, readFileSync(`${path}.Temporal-Relation.gold.completed.xml`));
    const note = await server.open(path);
    const expected = name in FAULTS ? [FAULTS[name]] : [];
    if (expected.length === 0)
      expect(await note.titles()).toContainEqual(
        expect.stringMatching(name === 'unknown_link_type' ? /NOTED-ON/ : /^March 3.* contains .*colonoscopy/),
      );
    await expect
      .poll(() =>
        note
          .problems()
          .filter(({ severity }) => severity < 3)
          .map(({ code }) => code),
      )
      .toEqual(expected);
    expect([...new Set(check(path).map(({ code }) => code.replace('unreadable', 'damaged')))]).toEqual(expected);
  });
});
