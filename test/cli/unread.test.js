// What was not read is never reported as clean.
import { spawnSync } from 'node:child_process';
import { existsSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readSchema, unwritablePart } from '../../server/core/anafora/schemaFile';
import { Project } from '../../server/project/project';
import { describePassedOver } from '../../server/project/files/passedOver';
import { withFault } from '../support/faultyDisk';
import { cli, CLI, makeTask, put, scratch, xmlOf, GOLD } from '../support/files';

const NOTE = 'In {May|DATE #d} a {scan|B in:d}.';
const PAGE = '<html><body>She had a scan.</body></html>';

test.each([
  ['note.xml', '<?xml version="1.0"?><a/>', /Markup is not a note. Save/],
  ['page.txt', `\uFEFF${PAGE}\r\n`, /Markup is not a note/],
  ['notes.CSV', 'id,text\n1,She had a scan.', /A table is not a note. Save each/],
  ['letter', '{\\rtf1\\ansi She had a scan.}', /word processor's file.*Save it as plain text/],
  ['letter.txt', Buffer.from('PK\x03\x04\0\xFF', 'latin1'), /word processor's file/],
])('%s is refused, with what to do instead', (name, content, advice) => {
  const path = put(join(scratch(), name), content);
  expect(cli('check', path)).toMatchObject({ status: 1, stdout: expect.stringMatching(advice) });
  expect(cli('predict', path, '--device', 'cpu')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(advice),
  });
});

test('markup that people have annotated stays a note', () => {
  const markup = PAGE.replace('scan', '{scan|B}');
  expect(cli('check', makeTask(scratch(), 'note', markup, { [GOLD]: markup }))).toMatchObject({
    status: 0,
    stdout: '',
  });
});

function mixedFolder() {
  const folder = scratch();
  makeTask(folder, 'a', NOTE, {
    [GOLD]: NOTE,
    'Temporal-Relation.ann.completed': NOTE,
    'Coreference.ann.completed': NOTE,
  });
  for (const name of ['plain', 'visit.2019', 'b.txt', 'b.ann', 'LICENSE', '.DS_Store'])
    put(join(folder, name), 'A scan.');
  for (let i = 10; i < 22; i++) put(join(folder, 'letters', `${i}.docx`), '');
  return folder;
}

test('a folder has its notes, with or without .txt, and a reason for each other file', () => {
  const { notes: tasks, passedOver } = Project.open([mixedFolder()]);
  expect(tasks.map(({ name }) => name)).toEqual(['b', 'plain', 'visit.2019', 'a']);
  expect(describePassedOver(passedOver)).toEqual([
    expect.stringMatching(/^Skipped b.ann. Annotations in the format of brat are not read/),
    'Skipped LICENSE. By its name, that is not a note.',
    expect.stringMatching(
      /^Skipped a.a.Coreference.ann.completed.xml. Annotations in the schema Coreference are not read/,
    ),
    expect.stringMatching(/^Skipped (letters.1\d.docx, ){9}letters.19.docx and 2 more. A word processor's/),
  ]);
});

test.each([
  ['check', (folder) => [folder]],
  ['predict', (folder) => [folder, '--device', 'cpu']],
  ['export', (folder) => [folder, '--annotator', 'ann', '--out', scratch()]],
  ['agreement', (folder) => [folder, 'ann', 'gold']],
  ['evaluate', (folder) => ['--reference', folder, '--predicted', folder]],
  ['train', (folder) => [folder, '--out', scratch(), '--from', './nowhere']],
])('%s says what it passed over', (command, values) => {
  const { stdout, stderr } = cli(command, ...values(mixedFolder()));
  expect(stdout + stderr).toMatch(/Skipped b.ann[^]*Coreference are not read[^]*and 2 more/);
});

test('check counts what it did not check, in its JSON too', () => {
  const { stdout, stderr } = cli('check', mixedFolder(), '--json');
  expect(stderr).toMatch(/0 errors and 0 other problems. 15 files or folders were not checked/);
  expect(JSON.parse(stdout).filter(({ code }) => code === 'not-checked')).toHaveLength(15);
});

test('a file whose links are of another schema gets one message, and no dangling link', () => {
  const xml = xmlOf(NOTE, 'note', 'gold').replaceAll('Source>', 'timeID>').replaceAll('Target>', 'eventID>');
  const { stdout } = cli('check', put(join(scratch(), 'note.TimeML.gold.completed.xml'), xml), '--json');
  expect(JSON.parse(stdout)).toMatchObject([
    { code: 'other-schema', message: expect.stringMatching(/TimeML, not in Temporal/) },
  ]);
});

test('a folder that cannot be read hides no other', async () => {
  const folder = scratch();
  for (const name of ['a', 'b']) makeTask(folder, name, NOTE);
  const { result } = await withFault({ kind: 'held', at: 2, of: 'readdirSync' }, () => Project.open([folder]));
  expect(result).toMatchObject({
    tasks: [{ name: 'b' }],
    passedOver: [{ name: 'a', reason: expect.stringMatching(/cannot be read/) }],
  });
});

test.each(['Body Site', '2nd', 'a:b', 'constructor', ''])('a schema with the property "%s" is refused', (name) => {
  const xml = `<schema><definition><entities type="T"><entity type="EVENT"><properties><property type="${name}"/></properties></entity></entities></definition></schema>`;
  expect(unwritablePart(readSchema(xml, 'own.xml'), 'own.xml')).toContain(
    `The property "${name}" of EVENT cannot be the name of an XML element. Rename it in own.xml`,
  );
});

test.skipIf(!existsSync('/dev/full'))('a result that could not be written is a failure', () => {
  const folder = dirname(makeTask(scratch(), 'a', NOTE, { [GOLD]: NOTE }));
  const stdio = ['ignore', openSync('/dev/full', 'w'), 'pipe'];
  const run = spawnSync(process.execPath, [CLI, 'evaluate', '--reference', folder, '--predicted', folder], {
    stdio,
    encoding: 'utf8',
  });
  expect(run).toMatchObject({ status: 1, stderr: expect.stringMatching(/the disk is full/) });
});
