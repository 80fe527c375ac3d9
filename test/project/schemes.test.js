// Projects as Anafora allows them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProblems } from '../../server/core/annotation/checks';
import { parseMarkup } from '../../server/core/annotation/markup';
import { ModelVersions } from '../../server/project/models/modelVersions';
import { Schemes } from '../../server/project/files/projectScheme';
import { loadModel } from '../../server/model/runtime/modelFolder';
import { timelineOf } from '../../server/core/timeline/zones';
import { cli, GOLD, makeTask, put, readAnnotations, sayLinks, scratch, xmlOf } from '../support/files';
import { keyboard, openNote, scriptedModel, shown } from '../support/notes';
import { choice, entity, makeProject, relation, schemaXml, listCorpus } from '../support/projects';

const NOTE = 'In {May|DATE #d} a {scan|B in:d} showed no {mass|B neg}.';
const EVENT = entity('EVENT', choice('DocTimeRel', 'BEFORE,OVERLAP,AFTER'), choice('Polarity', 'POS,NEG'));
const TIMEX3 = entity('TIMEX3', choice('Class', 'DATE'));
const PLAIN = schemaXml(EVENT + TIMEX3, relation('TLINK', 'CONTAINS,BEFORE'));
const mode = (name, file, from) =>
  `<mode name="${name}"${from ? ` preannotationFrom="${from}"` : ''}><file>${file}</file></mode>`;

test('a project with its own schema, modes and link types is annotated, checked, exported and retrained', async () => {
  const own = schemaXml(`${EVENT}<entities type="Times">${TIMEX3}</entities>`, relation('TLINK', 'HOLDS,PRECEDES'));
  const folder = makeProject(
    `<schema name="IncrementalFit">${mode('Spans', 'own.xml')}${mode('Ties', 'own.xml', 'Spans')}</schema>`,
    { 'own.xml': own },
  );
  const path = makeTask(folder, 'n', NOTE);
  const first = await openNote(path, scriptedModel(NOTE), { pass: 'IncrementalFit-Spans' });
  await keyboard(first)('enter', 'shift+c');

  const second = await openNote(path, scriptedModel(NOTE));
  expect(shown(second)).toEqual(['May', 'scan B', 'mass B neg']);
  await keyboard(second)('2', 'l', '>May', '>May HOLDS scan', 'enter', 'shift+c');
  expect(readdirSync(join(folder, 'n')).filter((name) => name.endsWith('.xml'))).toEqual([
    'n.IncrementalFit-Spans.ann.completed.xml',
    'n.IncrementalFit-Ties.ann.completed.xml',
  ]);
  expect(readFileSync(`${path}.IncrementalFit-Ties.ann.completed.xml`, 'utf8')).toContain(
    '<parentsType>Times</parentsType>',
  );
  expect(cli('check', folder)).toMatchObject({ status: 0, stdout: '' });

  const out = scratch();
  expect(cli('export', folder, '--annotator', 'ann', '--out', out).status).toBe(0);
  const exported = readAnnotations(join(out, 'n', 'n.IncrementalFit-Ties.ann.completed.xml'));
  expect(sayLinks(exported, second.context.text)).toEqual(['May HOLDS scan']);

  const versions = new ModelVersions(folder);
  versions.setBase('test/released/f6f40e0/models/v1');
  const config = put(join(scratch(), 'settings.json'), '{ "epochs": 40, "frozenLayers": 0, "headLearningRate": 0.02 }');
  cli('retrain', folder, '--annotator', 'ann', '--device', 'cpu', '--activate', '--config', config);
  expect((await loadModel(versions.folderOf('v1'))).config.labels.linkTypes).toContain('HOLDS');
  cli('predict', folder, '--device', 'cpu', '--out', out);
  const predicted = readAnnotations(join(out, 'n', 'n.IncrementalFit-Ties.preannotation.completed.xml'));
  expect(sayLinks(predicted, second.context.text)).toEqual(['May HOLDS scan']);
});

test.each(['Temporal', 'Thyme2v1'])('finished notes of a schema %s with no modes show as finished', async (name) => {
  const folder = makeProject(`<schema name="${name}"><file>plain.xml</file></schema>`, { 'plain.xml': PLAIN });
  const path = makeTask(folder, 'a', NOTE, { [`${name}.ann.completed`]: NOTE });
  makeTask(folder, 'b', NOTE, { [`${name}.gold.completed`]: NOTE });
  expect(listCorpus([folder], '', 'ann').map(({ state }) => state)).toEqual(['completed', 'gold']);
  expect(shown(await openNote(path, scriptedModel('')), 'links')).toEqual(['May ⊃ scan']);
});

test('each mode has its own schema file, and one that cannot be read blocks that mode alone', async () => {
  const modes = [
    mode('Entity', 'plain.xml'),
    mode('Relation', 'plain.xml'),
    mode('Hard', 'hard.xml'),
    mode('Lost', 'lost.xml'),
  ];
  const folder = makeProject(`<schema name="Temporal">${modes.join('')}</schema>`, {
    'plain.xml': PLAIN,
    'hard.xml': schemaXml(entity('EVENT', choice('Difficulty', 'easy,hard'))),
  });
  const path = makeTask(folder, 'n', NOTE);
  const inPass = (pass) => openNote(path, scriptedModel(NOTE), { pass });
  const propertiesIn = async (pass) => (await inPass(pass)).view.entities.at(-1).values.map(({ name }) => name);
  expect(await propertiesIn('')).toEqual(['DocTimeRel', 'Polarity', 'Experiencer']);
  expect(await propertiesIn('Temporal-Hard')).toEqual(['Difficulty', 'Experiencer']);
  expect((await inPass('Temporal-Lost')).lock.message).toMatch(/does not exist.*lost\.xml/);
  expect(cli('check', folder).status).toBe(0);
});

test("the setting chooses among a project's own passes, and any other name gives the default", () => {
  const folder = makeProject(`<schema name="S">${mode('A', 'p.xml')}${mode('B', 'p.xml', 'A')}</schema>`, {
    'p.xml': PLAIN,
  });
  const passes = ['S-A', 'Temporal-Entity', ''].map((pass) => new Schemes(pass).of(folder).pass);
  expect(passes.map(({ name, withLinks }) => [name, withLinks])).toEqual([
    ['S-A', false],
    ['S-B', true],
    ['S-B', true],
  ]);
});

test('settings that cannot be read are named with the cause', async () => {
  const folder = makeProject('<schema name="Temporal">', {});
  const { lock } = await openNote(makeTask(folder, 'n', NOTE), scriptedModel(NOTE));
  expect(lock.message).toMatch(/not well-formed XML.*\.setting\.xml/);
});

test("THYME 2's subevents contain, and can contradict", async () => {
  const markup = 'The {surgery|B #s} with {resection|B in:s before:s}.';
  const path = makeTask(scratch(), 'n', markup);
  const file = put(`${path}.${GOLD}.xml`, xmlOf(markup, 'n', 'gold').replace('CONTAINS', 'CONTAINS-SUBEVENT'));
  expect(findProblems(readAnnotations(file)).map(({ code }) => code)).toEqual(['contradiction']);
  const { view, context } = await openNote(path, scriptedModel(''), { annotator: 'gold' });
  expect(timelineOf(view, context).zones[0].containers).toMatchObject([
    { label: 'surgery', children: [{ label: 'resection' }] },
  ]);
});

test('a link to an entity of another task does not dangle', () => {
  const { annotations } = parseMarkup(NOTE, 'parent');
  const withTarget = (target) => ({ ...annotations, links: [{ ...annotations.links[0], target }] });
  expect(findProblems(withTarget('9@e@child@gold'))).toEqual([]);
  expect(findProblems(withTarget('9@e@parent@gold'))).toMatchObject([{ code: 'dangling-link' }]);
});

test('outside its definition, no source file spells a pass name', () => {
  const files = ['server', 'src', 'bench', 'models', 'scripts'].flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => /\.tsx?$/.test(name))
      .map((name) => join(folder, name)),
  );
  expect(files.filter((path) => /Temporal-(Entity|Relation)/.test(readFileSync(path, 'utf8')))).toEqual([
    join('server', 'core', 'annotation', 'scheme.ts'),
  ]);
});
