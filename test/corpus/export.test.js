import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { measureAgreement } from '../../server/project/agreement/agreement';
import { importNotes } from '../../server/project/exchange/formats';
import { Project } from '../../server/project/project';
import { cli, makeTask, put, readAnnotations, sayLinks, scratch, snapshot, xmlOf } from '../support/files';
import { scriptedModel } from '../support/notes';
import { listCorpus, exportWork } from '../support/projects';

const NOTE = 'In {May|DATE #d} a {scan|B in:d}.';
const OWN = 'Temporal-Relation.ann.completed';
const COREFERENCE =
  '<relation><id>9@r@note@ann</id><type>Identical</type><properties><First>1@e@note@ann</First></properties></relation>';

test.each([
  ['a relation of another kind', (xml) => xml.replace('</annotations>', `${COREFERENCE}</annotations>`), true],
  ['an addition', (xml) => xml.replace('</entity>', '<addition><value>2019-05</value></addition></entity>'), true],
  ['a comment', (xml) => `${xml}<!-- asked the surgeon -->`, true],
  ['a dangling link', (xml) => xml.replace('<Target>2@', '<Target>7@'), true],
  ['damage', (xml) => xml.slice(0, 200), true],
  ['only a time of saving', (xml) => xml.replace('<info>', '<info><savetime>1</savetime>'), false],
])('an earlier export with %s is kept if something would be lost', async (_, change, isKept) => {
  const [source, out] = [scratch(), scratch()];
  makeTask(source, 'note', NOTE, { [OWN]: NOTE });
  const xml = xmlOf(NOTE, 'note', 'ann');
  put(join(out, 'note', `note.${OWN}.xml`), change(xml));
  expect((await exportWork(source, 'ann', out, 'utf-8')).failures).toEqual([]);
  const files = snapshot(join(out, 'note'));
  expect([files[`note.${OWN}.xml`], files[`note.${OWN}.xml.bak`]]).toEqual([xml, isKept ? change(xml) : undefined]);
});

test('an export inside a corpus is not counted in it, but is read when given by itself', async () => {
  const folder = scratch();
  const path = makeTask(join(folder, 'notes'), 'note', NOTE, { [OWN]: NOTE, 'Temporal-Relation.bo.completed': NOTE });
  const out = join(folder, 'an export');
  for (const annotator of ['ann', 'bo']) await exportWork(folder, annotator, out, 'utf-8');
  const paths = (root) => listCorpus([root], 'Temporal-Relation', 'ann').map((entry) => entry.path);
  expect([paths(folder), paths(out)]).toEqual([[path], [join(out, 'note', 'note')]]);
  expect(await measureAgreement(Project.open([folder]), ['ann', 'bo'])).toMatchObject({
    groups: [{ notes: 1 }, { notes: 1 }],
    passedOver: [expect.stringMatching(/an export holds exported copies/)],
  });
  expect((await measureAgreement(Project.open([out]), ['ann', 'bo'])).groups[0].notes).toBe(1);
});

async function exported(format, path, suggester) {
  const out = scratch();
  return { ...(await exportWork(path, 'ann', out, 'utf-8', { format, suggester })), out };
}

function tableOf(out, name) {
  return Papa.parse(readFileSync(join(out, `${name}.csv`), 'utf8'), { header: true, skipEmptyLines: true }).data;
}

test('the tables have a row for each event, time and link, whose words stay text in a spreadsheet', () => {
  const [source, out] = [scratch(), scratch()];
  const markup = 'On {March 4|DATE #d} {=SUM(1,"2")|B neg in:d}, {-ve\nscan|O}, {today|DATE}.';
  const path = makeTask(source, '007', markup);
  const valued = '<addition><value>2018-03-04</value></addition></entity>';
  put(`${path}.${OWN}.xml`, xmlOf(markup, '007', 'ann').replace('</entity>', valued));
  put(join(source, 'notes.csv'), 'note,patient,date\n007,@012,2019-03-10\n');
  expect(cli('export', source, '--annotator', 'ann', '--out', out, '--format', 'csv')).toEqual({
    status: 0,
    stdout: ['events', 'times', 'links'].map((name) => `${join(out, name)}.csv\n`).join(''),
    stderr: '',
  });
  const note = `007,"'@012",2019-03-10`;
  const linesOf = (name) =>
    readFileSync(join(out, `${name}.csv`), 'utf8')
      .trim()
      .split('\r\n');
  expect(['events', 'links', 'times'].map(linesOf)).toEqual([
    [
      'note,patient,note_date,id,kind,start,end,span,text,DocTimeRel,Type,Degree,Polarity,ContextualModality,ContextualAspect,Permanence,Experiencer,other,status,score,pass',
      `${note},2@e@007@ann,EVENT,11,22,11..22,"'=SUM(1,""2"")",BEFORE,N/A,N/A,NEG,ACTUAL,N/A,UNDETERMINED,,,confirmed,,Temporal-Relation`,
      `${note},3@e@007@ann,EVENT,24,32,24..32,"'-ve scan",OVERLAP,N/A,N/A,POS,ACTUAL,N/A,UNDETERMINED,,,confirmed,,Temporal-Relation`,
    ],
    [
      'note,patient,note_date,id,kind,source,type,target,source_text,target_text,status,score,pass',
      `${note},1@r@007@ann,TLINK,1@e@007@ann,CONTAINS,2@e@007@ann,March 4,"'=SUM(1,""2"")",confirmed,,Temporal-Relation`,
    ],
    [
      'note,patient,note_date,id,kind,start,end,span,text,Class,other,value,read_value,status,score,pass',
      `${note},1@e@007@ann,TIMEX3,3,10,3..10,March 4,DATE,,2018-03-04,2019-03-04,confirmed,,Temporal-Relation`,
      `${note},4@e@007@ann,TIMEX3,34,39,34..39,today,DATE,,,2019-03-10,confirmed,,Temporal-Relation`,
    ],
  ]);
});

test('what was copied from a pre-annotation is in no table until someone confirms it', async () => {
  const source = scratch();
  put(`${makeTask(source, 'note', NOTE)}.Temporal-Relation.ann.inprogress.xml`, xmlOf(NOTE, 'note', 'preannotation'));
  const { out, warnings } = await exported('csv', source);
  expect(['events', 'times', 'links'].flatMap((name) => tableOf(out, name))).toEqual([]);
  expect(warnings).toEqual(['note: It is not finished.', expect.stringMatching(/^note: Left out 3 annotations/)]);
});

test('suggestions are marked in tables, and are pre-annotation for Anafora', async () => {
  const source = scratch();
  const own = 'Temporal-Relation.ann.inprogress';
  makeTask(source, 'begun', NOTE, { [own]: 'In May a {scan|B}.' });
  makeTask(source, 'new', NOTE);
  const { out } = await exported('csv', source, scriptedModel(NOTE));
  const said = (name) => tableOf(out, name).map(({ id, status, score }) => `${id} ${status} ${Number(score) > 0}`);
  expect([...said('events'), ...said('times')]).toEqual([
    '1@e@begun@ann confirmed false',
    '2@e@new@preannotation suggested true',
    '2@e@begun@preannotation suggested true',
    '1@e@new@preannotation suggested true',
  ]);
  expect(tableOf(out, 'links')[0]).toMatchObject({
    source: '2@e@begun@preannotation',
    target: '1@e@begun@ann',
    status: 'suggested',
  });

  const tasks = await exported('anafora', source, scriptedModel(NOTE));
  const suggested = ['begun', 'new'].map((name) => `${name}/${name}.Temporal-Relation.preannotation.completed.xml`);
  expect(snapshot(tasks.out)).toEqual({
    ...snapshot(source),
    ...Object.fromEntries(suggested.map((name) => [name, expect.not.stringContaining('@ann')])),
    '.chronolens-export-v1': '',
    '.chronolens-export.json': expect.any(String),
  });
  for (const name of suggested)
    expect(sayLinks(readAnnotations(join(tasks.out, name)), 'In May a scan.')).toEqual(['May CONTAINS scan']);
});

test('notes that the project annotates blind get no suggestions', async () => {
  const source = scratch();
  makeTask(source, 'note', NOTE);
  put(join(source, 'chronolens.json'), '{ "blindShare": 1 }');
  const { out, warnings } = await exported('csv', source, scriptedModel(NOTE));
  expect([tableOf(out, 'events'), warnings]).toEqual([[], [expect.stringMatching(/^note: .* gets no suggestions/)]]);
});

test('notes of one name go by their relative paths, in every format and on their way back', async () => {
  const source = scratch();
  const other = 'A {biopsy|B}.';
  makeTask(join(source, 'a'), 'note', NOTE, { [OWN]: NOTE });
  put(join(source, 'a', 'note.txt'), 'A biopsy.');
  put(join(source, 'a', `note.${OWN}.xml`), xmlOf(other, 'note', 'ann'));
  makeTask(join(source, 'b', 'c'), 'note', other, { [OWN]: other });
  makeTask(join(source, 'b'), 'single', other, { [OWN]: other });
  const labels = ['a/note', 'a/note_txt/note', 'b/c/note', 'single'];
  const under = ({ out, files }) => files.map((file) => file.slice(out.length + 1)).sort();

  const tasks = await exported('anafora', source);
  expect(under(tasks)).toEqual(labels.map((label) => `${label}/${label.split('/').at(-1)}.${OWN}.xml`));
  const tables = await exported('csv', source);
  expect(
    tableOf(tables.out, 'events')
      .map(({ note, text }) => `${note} ${text}`)
      .sort(),
  ).toEqual(['a/note scan', 'a/note_txt/note biopsy', 'b/c/note biopsy', 'single biopsy']);
  const brat = await exported('brat', source);
  expect(under(brat)).toEqual([...labels.map((label) => `${label}.ann`), 'annotation.conf'].sort());
  const back = scratch();
  await importNotes(brat.out, back, { annotator: 'ann' });
  const texts = (folder) => Object.entries(snapshot(folder)).filter(([name]) => /\/(note|single)$/.test(name));
  expect([texts(back).length, texts(back)]).toEqual([4, texts(tasks.out)]);
});
