import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseSettings } from '../../server/project/settings';
import { withFault } from '../support/faultyDisk';
import { GOLD, makeTask, put, readAnnotations, scratch, snapshot, xmlOf } from '../support/files';
import { keyboard, keyOf, openNote, scriptedModel, shown, suggesting } from '../support/notes';

const NOTE = 'On {May|DATE #d} a {scan|B #s in:d} showed no {mass|B neg in:s}. She has {pain|O}.';
const ENTITIES = NOTE.replace(/ in:\w/g, '');
const OWN = 'Temporal-Relation.ann.inprogress';
const accept = (note, label) => note.edit({ op: 'accept', keys: [keyOf(note, label)] });

describe('saving', () => {
  test('opening writes nothing', async () => {
    const { path } = await suggesting(NOTE);
    expect(readdirSync(dirname(path))).toEqual(['note']);
  });

  test('an accepted link is saved with its two ends, whose seven properties stay empty', async () => {
    const { note, path } = await suggesting(NOTE);
    accept(note, 'scan ⊃ mass');
    const { entities, links } = readAnnotations(`${path}.${OWN}.xml`);
    expect(links).toMatchObject([
      { id: '1@r@note@ann', source: '1@e@note@ann', type: 'CONTAINS', target: '2@e@note@ann' },
    ]);
    expect(entities).toHaveLength(2);
    expect(entities[1].properties).toEqual({
      DocTimeRel: '',
      Type: '',
      Degree: '',
      Polarity: '',
      ContextualModality: '',
      ContextualAspect: '',
      Permanence: '',
      Experiencer: '',
    });
  });

  test('the decisions file has a version and the model, and no word of the note', async () => {
    const { note, path } = await suggesting(NOTE);
    await keyboard(note)('3', 'x', 'enter');
    const content = readFileSync(`${path}.ann.decisions.jsonl`, 'utf8');
    expect(content.trim().split('\n').map(JSON.parse)).toMatchObject([
      { version: 3, encoding: 'utf-8' },
      { decision: 'rejectEntity', model: 'scripted' },
      { decision: 'reviewed' },
      { decision: 'dated', order: 'month-first' },
      { decision: 'assisted' },
      { decision: 'words' },
    ]);
    expect(content).not.toMatch(/May|scan|mass/);
  });

  test('a stale or doubled click decides nothing twice', async () => {
    const { note } = await suggesting(NOTE);
    const [first, second] = [keyOf(note, 'May ⊃ scan'), keyOf(note, 'scan ⊃ mass')];
    const clicks = [
      ['accept', first],
      ['accept', first],
      ['reject', first],
      ['reject', second],
      ['reject', second],
      ['accept', second],
    ];
    expect(clicks.map(([op, key]) => note.edit({ op, key, keys: [key] }))).toEqual([
      true,
      false,
      false,
      true,
      false,
      false,
    ]);
    expect(shown(note, 'links')).toEqual(['May ⊃ scan']);
  });

  test('a rejection follows its entity when that is resized', async () => {
    const { note } = await suggesting(NOTE, {
      moreLinks: [{ kind: 'TLINK', source: 'TIMEX3@0,6', type: 'CONTAINS', target: 'EVENT@9,13', score: 0.9 }],
    });
    await keyboard(note)('j', 'j', 'x', '1', ',');
    expect(shown(note)).toEqual(['On May', '?scan B?', '?mass B? neg?', '?scan ⊃ mass', '?pain O?']);
  });

  test('after a crash between the two files the XML wins, and nothing counts as reviewed or confirmed that was not', async () => {
    const { note, path, reopen } = await suggesting(NOTE);
    const press = keyboard(note);
    await press('shift+j', 'y', 'shift+k', 'enter');
    const reviewed = readFileSync(`${path}.ann.decisions.jsonl`);
    await press('u');
    accept(note, 'scan ⊃ mass');
    put(`${path}.ann.decisions.jsonl`, reviewed);
    const after = await reopen();
    expect(after.view.reviewed).toEqual([false, false]);
    expect(shown(after)).toEqual(['?May', 'scan B?', '?May ⊃ scan', 'mass B? neg?', 'scan ⊃ mass', 'pain O']);
  });

  test('an edit that cannot be saved is reported, and not shown as saved', async () => {
    const { note } = await suggesting(NOTE);
    const before = shown(note);
    const { error } = await withFault({ kind: 'full', at: 1, of: 'fsyncSync' }, () => accept(note, 'pain'));
    expect(error.message).toMatch(/Cannot save: the disk is full.*inprogress.xml/);
    expect(shown(note)).toEqual(before);
  });

  test("someone else's change is reloaded, never overwritten", async () => {
    const { note, reopen } = await suggesting(NOTE);
    accept(await reopen(), 'pain');
    expect(() => accept(note, 'May')).toThrow(/Someone else changed/);
    accept(note, 'May');
    expect(shown(await reopen()).filter((label) => label[0] !== '?')).toEqual(['May', 'pain O']);
  });

  test('when Anafora saves an old copy over newer work, the annotator is told and can take it back', async () => {
    const { note, path, reopen } = await suggesting(NOTE);
    accept(note, 'pain');
    const old = readFileSync(`${path}.${OWN}.xml`, 'utf8');
    await keyboard(note)('enter');
    const newer = shown(note);
    put(`${path}.${OWN}.xml`, old.replace('<info>', '<info><savetime>1</savetime>'));
    note.refresh();
    expect(note.takeNotices()).toEqual([expect.stringMatching(/changed or removed 5 annotations/)]);
    note.undo();
    expect(shown(await reopen())).toEqual(newer);
  });

  test('changed text pauses editing until the annotator resumes', async () => {
    const { note, path } = await suggesting(NOTE);
    accept(note, 'pain');
    appendFileSync(path, ' More.');
    note.refresh();
    expect(() => note.undo()).toThrow(/note has changed/);
    note.resume();
    expect(note.lock).toBeUndefined();
    expect(shown(note)).toContain('pain O');
  });

  test('spans within words pause nothing, and move with their text', async () => {
    const { note, path, reopen } = await suggesting(NOTE);
    for (const start of [10, 17])
      note.edit({ op: 'addEntity', entity: { type: 'EVENT', span: [{ start, end: start + 3 }] } });
    expect((await reopen()).lock).toBeUndefined();
    put(path, `\n\n${note.context.text}`);
    note.refresh();
    note.resume();
    expect(note.work.annotations.entities.map(({ span }) => span[0].start)).toEqual([12, 19]);
  });

  test('reopening keeps an in-progress file that lay beside the completed one', async () => {
    const { note, path } = await suggesting(NOTE, {
      files: { [OWN]: NOTE, 'Temporal-Relation.ann.completed': ENTITIES },
    });
    note.reopen();
    expect(readAnnotations(`${path}.${OWN}.xml.bak`).links).toHaveLength(2);
  });

  test('completing and reopening rename the file as Anafora does', async () => {
    const { note, path } = await suggesting(NOTE);
    accept(note, 'pain');
    const open = snapshot(dirname(path));
    note.complete();
    expect(Object.keys(snapshot(dirname(path)))).toEqual([
      'note',
      'note.Temporal-Relation.ann.completed.xml',
      'note.ann.decisions.jsonl',
    ]);
    expect(readFileSync(`${path}.Temporal-Relation.ann.completed.xml`, 'utf8')).toContain(
      '<progress>completed</progress>',
    );
    expect(shown(note)).toEqual(['pain O']);
    note.reopen();
    expect(snapshot(dirname(path))).toEqual(open);
  });

  test.each([
    [`${OWN}.xml`, '<data><annotations>', /not well-formed XML.*inprogress.xml/],
    [
      'ann.decisions.jsonl',
      '{"format":"chronolens-decisions","version":1,"note":""}\n{"dec',
      /line 2 is not JSON.*decisions.jsonl/,
    ],
    ['ann.decisions.jsonl', '{"format":"chronolens-decisions","version":4}', /needs a later Chronolens/],
  ])('a damaged %s is named and never overwritten', async (suffix, content, message) => {
    const { path, reopen } = await suggesting(NOTE);
    put(`${path}.${suffix}`, content);
    const [note, before] = [await reopen(), snapshot(dirname(path))];
    expect(() => note.edit({ op: 'addEntity', entity: { type: 'EVENT', span: [{ start: 0, end: 2 }] } })).toThrow(
      message,
    );
    expect(() => note.complete()).toThrow(message);
    expect(snapshot(dirname(path))).toEqual(before);
  });

  test('a path in the annotator setting is refused', async () => {
    const { note } = await suggesting(NOTE, { settings: { annotator: '../x' } });
    expect(note.lock.message).toMatch(/chronolens.annotator is unusable/);
  });
});

describe('where an annotator starts', () => {
  const silent = scriptedModel('');

  test("not from gold or a colleague's file, which can be read but not edited", async () => {
    const { note } = await suggesting(NOTE, { files: { [GOLD]: NOTE, 'Temporal-Relation.bo.inprogress': ENTITIES } });
    expect(note.work.annotations.entities).toEqual([]);
    note.open({ viewing: 'bo' });
    expect(shown(note)).toEqual(['May', 'scan B', 'mass B neg', 'pain O']);
    expect(() => note.edit({ op: 'delete', key: keyOf(note, 'pain') })).toThrow(/read but not edited/);
  });

  test("from a machine's pre-annotation only as suggestions", async () => {
    const path = makeTask(scratch(), 'note', NOTE, { 'Temporal-Relation.preannotation.completed': NOTE });
    const note = await openNote(path, silent);
    expect(shown(note)).toEqual(['?May', '?scan B?', '?May ⊃ scan', '?mass B? neg?', '?scan ⊃ mass', '?pain O?']);
    accept(note, 'pain');
    expect(readAnnotations(`${path}.${OWN}.xml`).entities.map(({ id }) => id)).toEqual(['1@e@note@ann']);
  });

  test("from people's items in a pre-annotation as confirmed", async () => {
    const path = makeTask(scratch(), 'note', NOTE);
    put(
      `${path}.Temporal-Relation.preannotation.completed.xml`,
      xmlOf(NOTE, 'note', 'gold').replaceAll('@r@note@gold', '@r@note@preannotation'),
    );
    expect(shown(await openNote(path, silent))).toEqual([
      'May',
      'scan B',
      '?May ⊃ scan',
      'mass B neg',
      '?scan ⊃ mass',
      'pain O',
    ]);
  });

  test('from the finished entity pass, with its ids and no further entities', async () => {
    const { note, path } = await suggesting(NOTE, {
      files: { 'Temporal-Entity-Adjudication.gold.completed': ENTITIES.replace('{pain|O}', 'pain') },
    });
    expect(shown(note)).toEqual(['May', 'scan B', '?May ⊃ scan', 'mass B neg', '?scan ⊃ mass']);
    accept(note, 'May ⊃ scan');
    expect(readAnnotations(`${path}.${OWN}.xml`).links).toMatchObject([
      { id: '1@r@note@ann', source: '1@e@note@gold' },
    ]);
  });

  test('an entity pass that ends after they began is offered as suggestions', async () => {
    const path = makeTask(scratch(), 'note', NOTE, {
      [OWN]: ENTITIES.replace(/\{(May|scan|mass)\|[^}]*\}/g, '$1'),
      'Temporal-Entity.gold.completed': ENTITIES,
    });
    expect(shown(await openNote(path, silent))).toEqual(['?May', '?scan B?', '?mass B? neg?', 'pain O']);
  });

  test("what was unconfirmed in their entity pass stays so, and a colleague's values are not doubted", async () => {
    const { note, path } = await suggesting(NOTE, { settings: { pass: 'Temporal-Entity' } });
    await keyboard(note)('3', 'b', 'shift+c', '>anyway');
    expect(shown(await openNote(path, scriptedModel(NOTE)))).toEqual(['mass B neg?']);
    put(
      `${path}.Temporal-Entity.gold.completed.xml`,
      xmlOf(ENTITIES.replace(' neg', ''), 'note', 'gold').replaceAll('>BEFORE<', '><'),
    );
    expect(shown(await openNote(path, scriptedModel(NOTE)), 'entities')).toContain('mass B?');
  });

  test('the entity pass has no links, and its review does not count for the relation pass', async () => {
    const { note, path } = await suggesting(NOTE, { settings: { pass: 'Temporal-Entity' } });
    expect(shown(note, 'links')).toEqual([]);
    await keyboard(note)('enter', 'enter', 'shift+c');
    const relations = await openNote(path, scriptedModel(NOTE));
    expect(relations.view.reviewed).toEqual([false, false]);
    accept(relations, 'May ⊃ scan');
    note.refresh();
    expect(note.view.reviewed).toEqual([true, true]);
  });
});

describe('settings', () => {
  test('blind mode hides every suggestion, and the threshold hides weak links', async () => {
    const { note } = await suggesting(NOTE, { files: { 'Temporal-Relation.preannotation.completed': ENTITIES } });
    note.configure(parseSettings({ annotator: 'ann', threshold: 0.95 }));
    expect([note.view.entities.length, note.view.links.length]).toEqual([4, 0]);
    note.configure(parseSettings({ annotator: 'ann', blind: true }));
    await note.settled();
    expect(shown(note)).toEqual([]);
  });

  test("a project's own schema gives the types, values and parents", async () => {
    const root = scratch();
    mkdirSync(join(root, '.schema'));
    put(
      join(root, '.setting.xml'),
      '<setting><schemas><schema name="Temporal"><mode name="Relation"><file>own.xml</file></mode></schema></schemas></setting>',
    );
    put(
      join(root, '.schema', 'own.xml'),
      `<schema><definition>
      <entities type="Things"><entity type="EVENT"><properties>
        <property type="DocTimeRel" input="choice">,BEFORE, OVERLAP</property>
        <property type="Site" input="multichoice">,Left,Right</property>
        <property type="Remark" input="text"/>
      </properties></entity></entities>
      <relations type="Ties"><relation type="TLINK"><properties><property type="Type" input="choice">NOTED-ON</property></properties></relation></relations>
    </definition></schema>`,
    );
    const path = makeTask(join(root, 'Project', 'Corpus'), 'note', NOTE);
    const note = await openNote(path, scriptedModel(NOTE));
    expect(shown(note)).toEqual(['?scan B?', '?mass B?', '?pain O?']);
    await keyboard(note)('p', '>Left', 'p', '>Right', 'p', '>Remark', '>a < b', 'l', '>mass', '>');
    const xml = readFileSync(`${path}.${OWN}.xml`, 'utf8').replace(/[\n\t]/g, '');
    expect(xml).toContain(
      '<parentsType>Things</parentsType><properties><DocTimeRel></DocTimeRel><Site>Left,Right</Site><Remark>a &lt; b</Remark></properties>',
    );
    expect(xml).toMatch(/<parentsType>Ties<.*<Type>NOTED-ON</);

    rmSync(join(root, '.schema', 'own.xml'));
    expect((await openNote(path, scriptedModel(NOTE))).lock.message).toMatch(/it does not exist.*own.xml/);
  });
});
