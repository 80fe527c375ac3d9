// What counts as a person's label, and on which words.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gatherLabels } from '../../server/project/learning/labelled';
import { Project } from '../../server/project/project';
import { Reviewer } from '../../server/editor/review/reviewer';
import { put, readAnnotations, scratch, snapshot, xmlOf } from '../support/files';
import { exportWork } from '../support/projects';
import { keyboard, keyOf, openNote, say, scriptedModel, shown, suggesting } from '../support/notes';

const NOTE = 'On {May|DATE #d} a {scan|B #s in:d} showed no {mass|B neg in:s}. She has {pain|O}.';
const OWN = 'Temporal-Relation.ann.inprogress';
const values = (path) =>
  readAnnotations(path).entities.map(({ properties }) => Object.values(properties).filter(Boolean).join(' '));
const replaceIn = (path, ...change) => put(path, readFileSync(path, 'utf8').replace(...change));

async function exported(path, out = scratch()) {
  const result = await exportWork(path, 'ann', out, 'utf-8');
  return { ...result, values: result.files.flatMap(values) };
}

test('without the decisions file, what was confirmed stays so and no guess becomes a label', async () => {
  const { note, path, reopen } = await suggesting(NOTE);
  await keyboard(note)('3', 'j', 'y', '2', 'p', '>HEDGED');
  rmSync(`${path}.ann.decisions.jsonl`);
  expect(shown(await reopen(), 'entities').slice(1, 3)).toEqual(['scan B? hedged', 'mass B? neg?']);
  expect(await exported(path)).toMatchObject({
    values: ['HEDGED', ''],
    warnings: expect.arrayContaining([
      expect.stringMatching(/2 entities. They are empty, and Anafora will read them as defaults/),
    ]),
  });
});

test("a person's values from Anafora are theirs, with or without DocTimeRel", async () => {
  const { path, reopen } = await suggesting(NOTE);
  put(
    `${path}.${OWN}.xml`,
    xmlOf(NOTE, 'note', 'ann').replaceAll('>BEFORE<', '><').replace('<info>', '<info><savetime>1</savetime>'),
  );
  const note = await reopen();
  note.edit({ op: 'delete', key: keyOf(note, 'pain') });
  expect([shown(note, 'entities')[2], values(`${path}.${OWN}.xml`)[2]]).toEqual([
    'mass B? neg',
    expect.stringContaining('NEG'),
  ]);
});

test('values that Anafora copied from a pre-annotation stay in the file until it is completed, and are never exported', async () => {
  const { path, reopen } = await suggesting(NOTE);
  put(`${path}.${OWN}.xml`, xmlOf(NOTE, 'note', 'preannotation'));
  const press = keyboard(await reopen());
  await press('enter');
  expect([values(`${path}.${OWN}.xml`)[3], (await exported(path)).values[3]]).toEqual([
    expect.stringMatching(/^OVERLAP/),
    '',
  ]);
  await press('shift+c', '>anyway');
  expect(values(`${path}.Temporal-Relation.ann.completed.xml`).map(Boolean)).toEqual([true, true, true, false]);
});

describe('completing', () => {
  test('shows an item that is undecided in a reviewed sentence, and goes there', async () => {
    const { note } = await suggesting(NOTE);
    const press = keyboard(note);
    await press('enter', 'enter', 'r', '>TIMEX3', 'shift+k', 'shift+c', '>TIMEX3 · pain · DATE?');
    expect([note.state, say(note, press.cursor.item)]).toEqual(['inprogress', 'pain']);
  });

  test('anyway saves no value that was not confirmed, and the export says what was skipped', async () => {
    const { note, path } = await suggesting(NOTE);
    await keyboard(note)('3', 'b', 'shift+c', '>anyway');
    expect(await exported(path)).toMatchObject({
      values: ['BEFORE'],
      warnings: expect.arrayContaining([expect.stringMatching(/2 sentences skipped/)]),
    });
  });
});

describe('a changed text', () => {
  test('is refused by the export, which works once the text is back', async () => {
    const { note, path } = await suggesting(NOTE);
    await keyboard(note)('enter');
    const out = scratch();
    replaceIn(path, 'On', 'Back in');
    expect(await exported(path, out)).toMatchObject({
      files: [],
      failures: [expect.stringMatching(/has changed.*ann can open the note and run "Resume/)],
    });
    expect(snapshot(out)).toEqual({});
    put(path, note.context.text);
    expect(await exported(path, out)).toMatchObject({ files: [expect.any(String)], failures: [] });
  });

  test.each(['Temporal-Relation', 'Temporal-Entity'])(
    'takes no label of %s to a word that is now another',
    async (pass) => {
      const { note, path } = await suggesting(NOTE, { settings: { pass } });
      await keyboard(note)('enter');
      replaceIn(path, 'mass', 'cyst');
      const paused = await openNote(path, scriptedModel(NOTE));
      paused.resume();
      const resumed = await openNote(path, scriptedModel(''), { pass });
      expect([resumed.lock, shown(resumed).join()]).toEqual([undefined, expect.not.stringContaining('cyst')]);
    },
  );

  test('lists the words that no digest speaks for, and asks', async () => {
    const { note, path, reopen } = await suggesting(NOTE);
    await keyboard(note)('enter');
    replaceIn(`${path}.ann.decisions.jsonl`, /.*"words".*\n/, '');
    replaceIn(`${path}.ann.decisions.jsonl`, /,"fingerprint".*/, '}');
    replaceIn(path, 'mass', 'cyst');
    const paused = await reopen();
    const resume = (answer) => {
      const pick = async (_, choices) => {
        expect(choices.slice(2).map(({ label }) => label)).toEqual(['May', 'scan', 'cyst']);
        return choices.findIndex(({ label }) => label.startsWith(answer));
      };
      return new Reviewer(paused, { pick }).act({ name: 'resume' }).then(() => paused.lock?.cause);
    };
    expect([await resume('No'), await resume('Yes')]).toEqual(['changed', undefined]);
  });
});

test.each(['utf-16le', 'utf-16be'])('a note that says it is %s is read so, whatever is named', async (encoding) => {
  const bytes = Buffer.from('\uFEFFRenée has pain.', 'utf16le');
  const path = put(join(scratch(), 'note.txt'), encoding === 'utf-16le' ? bytes : bytes.swap16());
  const note = await openNote(path, scriptedModel(''));
  expect([note.lock, note.encoding, note.context.text]).toEqual([undefined, encoding, '\uFEFFRenée has pain.']);
});

test.each(['latin1', 'utf8'])(
  'a Windows-1252 note that was changed and saved as %s keeps its accents',
  async (bytes) => {
    const path = put(join(scratch(), 'note.txt'), Buffer.from('Renée has pain.', 'latin1'));
    await keyboard(await openNote(path, scriptedModel('Renée has {pain|O}.'), { encoding: 'windows-1252' }))('enter');
    put(path, Buffer.from('At 38°. Renée has pain.', bytes));
    const note = await openNote(path, scriptedModel(''));
    note.resume();
    expect([note.context.text, shown(note)]).toEqual(['At 38°. Renée has pain.', ['pain O']]);
  },
);

test('each note keeps the encoding that it was annotated in, whatever is named for another', async () => {
  const [folder, markup] = [scratch(), 'Renée has {pain|O}.'];
  const encodings = { 'utf-8': 'utf8', 'windows-1252': 'latin1' };
  const pathOf = (encoding) => join(folder, `${encoding}.txt`);
  for (const [encoding, bytes] of Object.entries(encodings)) {
    put(pathOf(encoding), Buffer.from('Renée has pain.', bytes));
    await keyboard(await openNote(pathOf(encoding), scriptedModel(markup), { encoding }))('enter');
  }
  for (const encoding of Object.keys(encodings)) {
    for (const own of Object.keys(encodings)) {
      const note = await openNote(pathOf(own), scriptedModel(markup), { encoding });
      expect([note.lock, note.encoding, shown(note)]).toEqual([undefined, own, ['pain O']]);
    }
    expect((await gatherLabels(Project.open([folder], { encoding }))).partial.map(({ text }) => text)).toEqual([
      'Renée has pain.',
      'Renée has pain.',
    ]);
    expect((await exportWork(folder, 'ann', scratch(), encoding)).files).toHaveLength(2);
  }
});
