// Whose event it is, from the model's suggestion to the files, the gold and the timeline.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loaderFaults } from '../../server/core/anafora/loaderFaults';
import { readAnafora } from '../../server/core/anafora/read';
import { entityKey, MACHINE, withIds } from '../../server/core/annotation/annotations';
import { parseMarkup } from '../../server/core/annotation/markup';
import { THYME } from '../../server/core/annotation/schema';
import { isPending } from '../../server/core/editing/view';
import { valuesLabel } from '../../server/core/editing/wording';
import { namedFacts } from '../../server/core/history/history';
import { factsShown } from '../../server/core/timeline/zones';
import { triplesOf } from '../../server/core/timeline/tables';
import { measureAgreement } from '../../server/project/agreement/agreement';
import { importNotes } from '../../server/project/exchange/formats';
import { readPatient } from '../../server/project/patient/readPatient';
import { Project } from '../../server/project/project';
import { answersOf } from '../../server/project/work/compared';
import { preannotationPath, writePreannotation } from '../../server/project/work/preannotation';
import {
  adjudicationOf,
  completedByTwo,
  disputes,
  expectLoadable,
  goldOf,
  judging,
  structureOf,
} from '../support/adjudication';
import { drawingOf } from '../support/arcs';
import { makeTask, put, readAnnotations, scratch, xmlOf } from '../support/files';
import { keyboard, openNote, scriptedModel, shown } from '../support/notes';
import { choice, entity, exportWork, makeProject, relation, schemaXml } from '../support/projects';

const NOTE =
  'His sister got {cisplatin|B fam in:a} on {April 6, 2010|DATE #a}, and he a {colectomy|B in:b} on {May 2, 2020|DATE #b}.';
const PLAIN = NOTE.replace(' fam', '');
const OWN = 'Temporal-Relation.ann.inprogress';

/** It has the head, and so a score for each of the three values. */
function modelWithHead(markup) {
  const model = scriptedModel(markup);
  const relate = async () => {
    const { properties, links } = await model.relate();
    for (const [key, scores] of Object.entries(properties)) {
      const likeliest = scores.Experiencer ?? { PATIENT: 0.9 };
      if (key.startsWith('EVENT')) scores.Experiencer = { FAMILY: 0.03, OTHER: 0.02, PATIENT: 0.01, ...likeliest };
    }
    return { properties, links };
  };
  return { ...model, relate };
}

const savedIn = (path) =>
  readAnnotations(path)
    .entities.filter(({ type }) => type === 'EVENT')
    .map(({ properties }) => properties.Experiencer);
const faultsOf = (path, schema = THYME) =>
  loaderFaults(readAnafora(readFileSync(path, 'utf8'), path, schema), 'note', schema);
const labelsOf = ({ view }) => view.entities.filter(({ type }) => type === 'EVENT').map(valuesLabel);

describe('in the editor', () => {
  test('it is suggested, drawn unless it is the patient, and saved where Anafora allows', async () => {
    const path = makeTask(scratch(), 'note', NOTE);
    const note = await openNote(path, modelWithHead(NOTE));
    expect(labelsOf(note)).toEqual(['before? family?', 'before?']);
    const menu = drawingOf(note).menus.EVENT.at(-1);
    expect(menu.map(({ words }) => words)).toEqual(['patient', 'family', 'someone else']);
    await keyboard(note)('enter');
    const saved = `${path}.${OWN}.xml`;
    expect(readFileSync(saved, 'utf8')).toMatch(/<addition>\s*<experiencer>FAMILY<\/experiencer>\s*<\/addition>/);
    expect([savedIn(saved), faultsOf(saved)]).toEqual([['FAMILY', 'PATIENT'], []]);
  });

  test('one key switches it either way, with or without a head', async () => {
    for (const [model, expected] of [
      [modelWithHead(NOTE), 'PATIENT'],
      [scriptedModel(PLAIN), 'FAMILY'],
    ]) {
      const path = makeTask(scratch(), 'note', NOTE);
      const press = keyboard(await openNote(path, model));
      await press('1', 'shift+f', '3', 'p', '>Experiencer: OTHER');
      expect(savedIn(`${path}.${OWN}.xml`)).toEqual([expected, 'OTHER']);
      await expect(press('2', 'shift+f')).rejects.toThrow('Move to an event');
    }
  });

  test('it stays a suggestion through a reopening, when only the other values were set', async () => {
    const path = makeTask(scratch(), 'note', NOTE);
    await keyboard(await openNote(path, modelWithHead(NOTE)))('1', 'b');
    expect(savedIn(`${path}.${OWN}.xml`)).toEqual(['']);
    expect(labelsOf(await openNote(path, modelWithHead(NOTE)))[0]).toBe('before family?');
  });

  test('a file without it has nothing new to decide, and gains only what is set by hand', async () => {
    const path = makeTask(scratch(), 'note', NOTE, { [OWN]: PLAIN });
    const note = await openNote(path, modelWithHead(NOTE));
    expect(note.view.entities.filter(({ type }) => type === 'EVENT').filter(isPending)).toEqual([]);
    await keyboard(note)('enter');
    expect(readFileSync(`${path}.${OWN}.xml`, 'utf8')).not.toMatch(/experiencer/i);
    await keyboard(note)('1', 'shift+f');
    expect(savedIn(`${path}.${OWN}.xml`)).toEqual(['FAMILY', undefined]);
  });

  test('where such a file has only the span, it is suggested with the other values', async () => {
    const path = makeTask(scratch(), 'note', NOTE);
    const spans = xmlOf(PLAIN, 'note', 'ann').replace(/>(BEFORE|N\/A|POS|ACTUAL|UNDETERMINED)</g, '><');
    put(`${path}.${OWN}.xml`, spans);
    const note = await openNote(path, modelWithHead(NOTE));
    expect(labelsOf(note)).toEqual(['before? family?', 'before?']);
  });
});

describe("a project's own Experiencer", () => {
  const projectWith = (...properties) => {
    const types =
      entity('EVENT', choice('DocTimeRel', 'BEFORE,AFTER'), ...properties) + entity('TIMEX3', choice('Class', 'DATE'));
    const files = { 'own.xml': schemaXml(types, relation('TLINK', 'CONTAINS')) };
    return makeProject('<schema name="Own"><file>own.xml</file></schema>', files);
  };
  const facts = ({ view, context }) => factsShown(view, context, { note: '', path: '' });

  test('is a property, whose first choice is the patient', async () => {
    const path = makeTask(projectWith(choice('Experiencer', 'SELF,DONOR,FAMILY')), 'note', NOTE);
    const note = await openNote(path, modelWithHead(NOTE));
    expect(labelsOf(note)).toEqual(['before?', 'before?']);
    await keyboard(note)('1', 'shift+f', 'enter');
    const xml = readFileSync(`${path}.Own.ann.inprogress.xml`, 'utf8');
    expect(xml.match(/<experiencer>\w*/gi)).toEqual(['<Experiencer>FAMILY', '<Experiencer>SELF']);
    expect(triplesOf(facts(note)).triples).toEqual([['colectomy', 'contains-1', '2020-05-02']]);
  });

  test('takes over what was saved before the schema had it', async () => {
    const folder = projectWith();
    const path = makeTask(folder, 'note', NOTE);
    await keyboard(await openNote(path, modelWithHead(NOTE)))('enter');
    const schema = join(dirname(folder), '.schema', 'own.xml');
    const own = choice('Experiencer', 'PATIENT,FAMILY');
    put(schema, readFileSync(schema, 'utf8').replace('</properties>', `${own}</properties>`));
    await keyboard(await openNote(path, modelWithHead(NOTE)))('1', 'a');
    const xml = readFileSync(`${path}.Own.ann.inprogress.xml`, 'utf8');
    expect(xml.match(/<experiencer>\w*/gi)).toEqual(['<Experiencer>FAMILY', '<experiencer>PATIENT']);
  });
});

describe('between annotators', () => {
  const OTHER = NOTE.replace('fam', 'other');

  test('two answers are a disagreement, which Anafora is not told the index of', async () => {
    const path = completedByTwo(`${NOTE} A {cough|O}.`, `${OTHER} A cough.`);
    const { note, view } = await judging(path);
    expect(disputes(note)).toEqual(['family | someone else', 'event “cough” | nothing']);
    await view.type('shift+z');
    expectLoadable(adjudicationOf(path));
    expect(structureOf(adjudicationOf(path)).stubs.filter(({ diff }) => diff)).toEqual([]);
    await view.type('z', 'shift+c');
    expect(savedIn(goldOf(path))).toEqual(['OTHER', undefined, undefined]);
  });

  test.each([
    [PLAIN, NOTE],
    [NOTE, PLAIN],
  ])('a file without it disputes nothing, and the answer reaches the gold: %#', async (ann, bob) => {
    const path = completedByTwo(ann, bob);
    const { note, view } = await judging(path);
    expect(disputes(note)).toEqual([]);
    await view.type('shift+c');
    expect(savedIn(goldOf(path))).toEqual(['FAMILY', undefined]);
  });

  test('agreement compares only the events for which both were asked', async () => {
    const folder = dirname(dirname(completedByTwo(NOTE.replace('B in:b', 'B fam in:b'), OTHER)));
    const { groups } = await measureAgreement(Project.open([folder], {}), ['ann', 'bob']);
    const row = groups[0].attributes.find(({ property }) => property === 'Experiencer');
    expect(row).toMatchObject({ compared: 1, agreed: 0, undecided: 1 });
  });

  test('the record of a file without it is the same as under a schema that lacks it', () => {
    const entities = THYME.entities.map((type) => ({
      ...type,
      properties: type.properties.filter(({ name }) => name !== 'Experiencer'),
    }));
    const { annotations } = parseMarkup(PLAIN);
    expect(answersOf(annotations, THYME)).toEqual(answersOf(annotations, { ...THYME, entities }));
  });
});

describe('outside the editor', () => {
  const rowsOf = async (path, suggester) => {
    const project = Project.open([dirname(path)], {});
    const { notes } = await readPatient(project, project, { annotators: [], suggester });
    return [...namedFacts(notes, false).keys()];
  };
  const say = (rows) => rows.map(({ event, experiencer, confirmed }) => `${event} ${experiencer} ${confirmed}`);

  test.each([
    ['no file', {}, false],
    ['a file that does not say', { [OWN]: PLAIN }, true],
  ])('a suggested relative counts in a timeline with suggestions, given %s', async (_, files, isConfirmed) => {
    const rows = await rowsOf(makeTask(scratch(), 'note', NOTE, files), modelWithHead(NOTE));
    expect(say(rows)).toEqual(['cisplatin FAMILY false', `colectomy PATIENT ${isConfirmed}`]);
    expect(triplesOf(rows).triples).toEqual([['colectomy', 'contains-1', '2020-05-02']]);
  });

  test("under a model without the head, a half-confirmed event is still the patient's", async () => {
    const path = makeTask(scratch(), 'note', NOTE);
    await keyboard(await openNote(path, scriptedModel(PLAIN)))('3', 'b');
    expect(triplesOf(await rowsOf(path, scriptedModel(PLAIN))).triples).toHaveLength(2);
  });

  test('a pre-annotation names only relatives, can be made again, and is no label when Anafora completes it', async () => {
    const path = makeTask(scratch(), 'note', NOTE);
    const [out, [task]] = [scratch(), Project.open([path], {}).notes];
    const { entities } = parseMarkup(NOTE).annotations;
    const predicted = (whose) =>
      withIds(
        entities.map((each, i) => ({ ...each, properties: { ...each.properties, Experiencer: whose[i] } })),
        [],
        { task: 'note', annotator: MACHINE },
      );
    writePreannotation(out, task, predicted(['OTHER', '', 'FAMILY', '']));
    writePreannotation(out, task, predicted(['FAMILY', '', 'PATIENT', '']));
    const written = preannotationPath(out, task);
    expect([savedIn(written), faultsOf(written)]).toEqual([['FAMILY', undefined], []]);

    put(`${path}.Temporal-Relation.ann.completed.xml`, readFileSync(written));
    const { work } = await openNote(path, scriptedModel(''));
    expect(work.annotations.entities[0].properties).toMatchObject({ Polarity: 'POS', Experiencer: '' });
    expect(work.decisions.guesses).toEqual({ [entityKey(entities[0])]: { Experiencer: 'FAMILY' } });
  });

  test('tables have it, and brat carries it there and back', async () => {
    const path = makeTask(scratch(), 'note', NOTE, { 'Temporal-Relation.ann.completed': NOTE });
    const [tables, brat, back] = [scratch(), scratch(), scratch()];
    await exportWork(dirname(path), 'ann', tables, undefined, { format: 'csv' });
    expect(readFileSync(join(tables, 'events.csv'), 'utf8')).toMatch(/,Experiencer,[^]*cisplatin.*,FAMILY,/);
    await exportWork(dirname(path), 'ann', brat, undefined, { format: 'brat' });
    await importNotes(brat, back, { annotator: 'ann' });
    const note = await openNote(join(back, 'note', 'note'), scriptedModel(''));
    expect(shown(note).filter((item) => item.includes(' B'))).toEqual(['cisplatin B family', 'colectomy B']);
    expect(note.view.items.filter(isPending)).toEqual([]);
  });
});
