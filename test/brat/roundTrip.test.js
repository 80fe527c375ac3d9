import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EMPTY_DOCUMENT } from '../../server/core/anafora/read';
import { writeAnafora } from '../../server/core/anafora/write';
import { entityKey, resolveLinks, withIds } from '../../server/core/annotation/annotations';
import { completeProperties, THYME } from '../../server/core/annotation/schema';
import { importNotes } from '../../server/project/exchange/formats';
import { Project } from '../../server/project/project';
import { exportProject } from '../../server/project/exchange/exportProject';
import {
  DATA,
  hasData,
  makeTask,
  put,
  readAnnotations,
  sayEntities,
  sayLinks,
  scratch,
  snapshot,
} from '../support/files';
import { scriptedModel } from '../support/notes';
import { exportWork } from '../support/projects';

const TEXT = '\uFEFF😀 On March\r\n4 𝒳 the left and right knee\r\nhurt 😀😀, so it was begun.\r\n';
const at = (...words) => words.map((word) => ({ start: TEXT.indexOf(word), end: TEXT.indexOf(word) + word.length }));
const entity = (type, span, values, more) => ({
  type,
  span,
  properties: { ...completeProperties(THYME, type, values), ...more },
});
const ENTITIES = [
  entity('TIMEX3', at('March\r\n4'), { Class: 'TIME' }, { Value: '2019-03-04T14:30' }),
  entity('EVENT', at('left', 'knee'), { DocTimeRel: 'BEFORE/OVERLAP', Polarity: 'NEG' }),
  entity('EVENT', at('knee', 'hurt 😀'), { DocTimeRel: 'BEFORE', Degree: '' }, { Remark: 'a, b | 50% %20\tc' }),
  entity('EVENT', at('begun.\r\n'), { DocTimeRel: 'BEFORE', Type: 'ASPECTUAL' }),
];
const link = (kind, source, type, target) => ({
  kind,
  source: entityKey(ENTITIES[source]),
  type,
  target: entityKey(ENTITIES[target]),
});
const LINKS = [
  link('TLINK', 0, 'CONTAINS', 1),
  link('ALINK', 3, 'INITIATES', 2),
  link('TLINK', 1, 'NOTED-ON', 2),
  link('ALINK', 3, 'PAUSES', 1),
  link('TLINK', 2, '', 0),
];

async function toBrat(path, annotator = 'ann', suggester = undefined) {
  const out = scratch();
  return { ...(await exportWork(path, annotator, out, 'utf-8', { format: 'brat', suggester })), out };
}

async function fromBrat(folder, annotator, out = scratch()) {
  return { ...(await importNotes(folder, out, { annotator })), out };
}

function bratFolder(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) put(join(folder, name), content);
  return folder;
}

test.each(['completed', 'inprogress'])('%s work goes out and comes back byte for byte', async (progress) => {
  const source = scratch();
  const xml = writeAnafora(EMPTY_DOCUMENT, withIds(ENTITIES, LINKS, { task: 'n', annotator: 'ann' }), { progress });
  put(join(source, 'n', 'n'), TEXT);
  put(join(source, 'n', `n.Temporal-Relation.ann.${progress}.xml`), xml);
  const { out, failures } = await toBrat(source);
  expect(failures).toEqual([]);

  const ann = readFileSync(join(out, 'n.ann'), 'utf8');
  expect(ann.match(/^[TR].*/gm)).toEqual([
    'T1\tTIMEX3 6 11;13 14\tMarch 4',
    'T2\tEVENT 21 25;36 40\tleft knee',
    'T3\tEVENT 36 40;42 48\tknee hurt 😀',
    'T4\tEVENT 61 67\tbegun.',
    'R1\tCONTAINS Arg1:T1 Arg2:T2',
    'R2\tINITIATES Arg1:T4 Arg2:T3',
    'R3\tNOTED-ON Arg1:T2 Arg2:T3',
    'R4\tALINK--PAUSES Arg1:T4 Arg2:T2',
    'R5\tTLINK Arg1:T3 Arg2:T1',
  ]);
  expect(readFileSync(join(out, 'annotation.conf'), 'utf8')).toMatch(/^Polarity\tArg:EVENT, Value:POS\|NEG$/m);
  const back = await fromBrat(out, 'ann');
  expect(back.failures).toEqual([]);
  expect(snapshot(join(back.out, 'n'))).toEqual(snapshot(join(source, 'n')));
});

test.skipIf(!hasData)("people's labels of real case reports come back unchanged", async () => {
  const source = join(DATA, 'e3c', 'dev');
  const back = await fromBrat((await toBrat(source, 'gold')).out, 'gold');
  const contentOf = (folder) =>
    Project.open([folder]).notes.map(({ notePath, files: [{ path }] }) => {
      const annotations = readAnnotations(path);
      const valued = (properties) => Object.entries(properties).filter(([, value]) => value);
      return {
        text: readFileSync(notePath, 'latin1'),
        entities: annotations.entities.map((each) => [entityKey(each), Object.fromEntries(valued(each.properties))]),
        links: resolveLinks(annotations).map(({ ref }) => ref),
      };
    });
  expect(back.notes.added).toBe(7);
  expect(contentOf(back.out)).toEqual(contentOf(source));
});

const PLAIN = '😀 In May no scan.';
const ANN = 'T1\tTIMEX3 5 8\tMay\nT2\tEVENT 12 16\tscan\nR1\tCONTAINS Arg1:T1 Arg2:T2\n';
const PREANNOTATION = 'n/n.Temporal-Relation.preannotation.completed.xml';

test("another tool's file is pre-annotation unless it is someone's, and what is not read is named", async () => {
  const ann = [
    '\uFEFFR7\tcontains Arg2:E1 Arg1:T9',
    'T9\tTimex3 5 8\tMay',
    '',
    'T2\tEvent 12 16\tscan',
    'E1\tEvent:T2',
    'A1\tpolarity E1 neg',
    'M2\tUrgent T2',
    '#1\tAnnotatorNotes T2\tAsk Smith',
    'N1\tReference T2 UMLS:C1\tscan',
  ].join('\r\n');
  const folder = bratFolder({ 'n.txt': PLAIN, 'n.ann': ann, 'new.txt': 'Nothing.', 'new.ann': '', 'tools.conf': '' });
  const { out, warnings, failures } = await fromBrat(folder);
  expect(Object.keys(snapshot(out))).toEqual(['n/n', PREANNOTATION, 'new/new', 'notes.csv']);
  const annotations = readAnnotations(join(out, PREANNOTATION));
  expect(sayLinks(annotations, PLAIN)).toEqual(['May CONTAINS scan']);
  expect(annotations.entities[1]).toMatchObject({
    id: '2@e@n@preannotation',
    span: [{ start: 13, end: 17 }],
    properties: { Polarity: 'NEG', Urgent: 'true', DocTimeRel: '', Degree: '' },
  });
  expect([failures, ...warnings]).toEqual([
    [],
    expect.stringMatching(/^n.ann: 2 lines are left out, first line 8\./),
    expect.stringMatching(/^The schema lacks Urgent\./),
  ]);
});

test.each([
  ['offsets in UTF-16', ANN.replace('5 8', '6 9'), /^Line 1 has offsets at which the text has other words/],
  ['a link to nothing', ANN.replace('Arg2:T2', 'Arg2:T3'), /^Line 3 links something that is no entity/],
  ['an id twice', ANN.replace('T2\t', 'T1\t'), /^Line 2 has the id of an earlier line/],
  ['an attribute of nothing', `${ANN}A1\tPolarity T5 NEG`, /^Line 4 is about something that the file lacks/],
  ['a line that was cut short', `${ANN}T3\tEVENT 1`, /^Line 4 is not in brat's standoff format/],
])('a file with %s is named by line, and the others are imported', async (_, ann, cause) => {
  const { out, failures } = await fromBrat(bratFolder({ 'bad.txt': PLAIN, 'bad.ann': ann, 'n.txt': PLAIN }), 'ann');
  expect(failures).toEqual([expect.stringMatching(cause)]);
  expect([failures[0].includes('bad.ann'), readdirSync(out)]).toEqual([true, ['n', 'notes.csv']]);
});

test("a second person's labels join the first's, and importing again replaces nobody's", async () => {
  const [first, second] = [ANN, ANN.replace('CONTAINS', 'OVERLAP')].map((ann) =>
    bratFolder({ 'n.txt': PLAIN, 'n.ann': ann }),
  );
  const { out } = await fromBrat(first, 'ann');
  await fromBrat(second, 'bo', out);
  const before = snapshot(out);
  expect(Object.keys(before).filter((name) => name.endsWith('.completed.xml'))).toHaveLength(2);
  expect((await fromBrat(first, 'ann', out)).warnings).toEqual([]);
  for (const annotator of ['ann', undefined])
    expect((await fromBrat(second, annotator, out)).warnings).toEqual([expect.stringMatching(/not imported/)]);
  expect(snapshot(out)).toEqual(before);
});

test("suggestions that went out do not come back as a person's", async () => {
  const source = scratch();
  const markup = 'In {May|DATE #d} a {scan|B in:d}.';
  makeTask(source, 'n', markup, { 'Temporal-Relation.ann.inprogress': 'In May a {scan|B}.' });
  const { out } = await fromBrat((await toBrat(source, 'ann', scriptedModel(markup))).out, 'ann');
  const text = 'In May a scan.';
  const own = readAnnotations(join(out, 'n', 'n.Temporal-Relation.ann.inprogress.xml'));
  expect([sayEntities(own, text), own.links]).toEqual([['scan'], []]);
  expect(sayLinks(readAnnotations(join(out, PREANNOTATION)), text)).toEqual(['May CONTAINS scan']);
});

test('an export keeps a file that was edited in brat, and is not counted beside its originals', async () => {
  const path = scratch();
  const note = makeTask(path, 'n', 'A {scan|B}.', { 'Temporal-Relation.ann.completed': 'A {scan|B}.' });
  const request = { path, annotator: 'ann', out: join(path, 'brat'), encoding: 'utf-8' };
  await exportProject(Project.open([path]), { ...request, format: 'brat' });
  expect((await exportProject(Project.open([path]), { ...request, format: 'brat' })).warnings).toEqual([]);
  const edited = put(join(request.out, 'n.ann'), 'T1\tEVENT 0 1\tA\n');
  expect((await exportProject(Project.open([path]), { ...request, format: 'brat' })).warnings).toEqual([
    expect.stringMatching(/is kept as .*n.ann.bak/),
  ]);
  expect(readFileSync(`${edited}.bak`, 'utf8')).toBe('T1\tEVENT 0 1\tA\n');
  expect(Project.open([path]).notes.map(({ notePath }) => notePath)).toEqual([note]);
});
