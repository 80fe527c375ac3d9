// Relations and properties that are not THYME's, from reading to gold and exports.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBrat } from '../../server/core/brat/read';
import { itemTitle, linkLabel, linkTitle } from '../../server/core/editing/wording';
import { hover } from '../../server/editor/lsp/hover';
import { measureAgreement } from '../../server/project/agreement/agreement';
import { agreementText } from '../../server/project/agreement/agreementText';
import { Project } from '../../server/project/project';
import { formatDecisions } from '../../server/project/work/decisionsFile';
import { toRecords } from '../../server/project/work/storedWork';
import { digest } from '../../server/storage/files';
import { disputes, judging } from '../support/adjudication';
import { arcView, drawingOf } from '../support/arcs';
import { cli, put, scratch } from '../support/files';
import { keyboard, keyOf, openNote, scriptedModel } from '../support/notes';
import { TEXT, treatments, TREATS } from '../support/treatments';

const read = (path) => readFileSync(path, 'utf8');
const packed = (path) => read(path).replace(/>\s+</g, '><');
const titles = ({ view }) => view.links.map((link) => linkTitle(link, TEXT));
const REGIMEN = 'Regimen Member=cream Member=pills';

async function annotating(content) {
  const project = treatments({ 'ann.inprogress': content });
  const reopen = () => openNote(project.path, scriptedModel(''));
  return { ...project, file: project.fileOf('ann.inprogress'), note: await reopen(), reopen };
}

test("a relation with two ends is shown by its own names, in a colleague's file too", async () => {
  const relations = ['Treats Outcome=Success Treatment=cream Treated=rash', 'Beside One=arm Other=leg'];
  const { path } = treatments({ 'bo.completed': { relations } });
  const note = await openNote(path, scriptedModel(''));
  await arcView(note).send({ action: { name: 'visit', annotator: 'bo' } });
  expect(titles(note)).toEqual(['Beside: One arm, Other leg', 'Treats (Success): Treated rash, Treatment cream']);
  expect(linkLabel(note.view.links[1], TEXT)).toBe('Treats (Success): Treated rash');
  const { items, undrawn } = drawingOf(note);
  expect(items.find(({ roles }) => roles?.[0] === 'Treated')).toMatchObject({ words: 'Treats (Success)' });
  expect([items[0].values.map(({ words }) => words), undrawn]).toEqual([['Location: arm'], undefined]);
  expect(itemTitle(note.view.entities[0], TEXT)).toBe('Confirmed: Problem · rash · Location: arm');
  const layout = { offset: () => 5, range: () => undefined };
  expect(hover({ text: TEXT, view: note.view, layout }, {}).contents.value.replaceAll('\\', '')).toBe(
    '**Problem** rash, confirmed\n\n- Location **arm**, confirmed\n- Treats (Success): Treated rash, Treatment cream, confirmed',
  );
});

test('it is retyped, resized and made under its own names, and all else stays as it was', async () => {
  const { note, file, folder } = await annotating({ relations: [TREATS, REGIMEN] });
  const before = read(file).replace('completed', 'in-progress');
  const [{ key, ref }] = note.view.links;
  note.edit({ op: 'changeLink', key, to: { ...ref, type: 'Unsure' } });
  note.edit({ op: 'changeEntity', key: keyOf(note, 'rash'), to: { type: 'Problem', span: [{ start: 0, end: 8 }] } });
  expect(read(file)).toBe(before.replace('Success', 'Unsure').replace('>4,8<', '>0,8<'));

  await keyboard(note)('5', 'l', '>rash', '>Success', '2', 'l', '>leg', '>One arm');
  expect(packed(file)).toContain(
    '<type>Treats</type><parentsType>Ties</parentsType><properties><Treated>1@e@n@ann</Treated><Treatment>5@e@n@ann</Treatment><Outcome>Success</Outcome></properties>',
  );
  expect(packed(file)).toContain('<properties><One>2@e@n@ann</One><Other>3@e@n@ann</Other></properties>');
  expect(cli('check', folder).stdout).toMatch(/^[^\n]*info: 1 relation cannot be drawn[^\n]*\n$/);
});

test('its ends are of the types that the schema asks for, whichever way it is dragged', async () => {
  const { note } = await annotating({});
  const view = arcView(note);
  await view.type('4');
  await view.send({ action: { name: 'linkTo', target: keyOf(note, 'rash') } });
  expect(titles(note)).toEqual(['Treats (Unsure): Treated rash, Treatment cream']);
  await view.send({ action: { name: 'reverse' } });
  expect(view.state.complaint.message).toBe('In Treats, Treated must be marked as Problem.');
});

test('what cannot be drawn is counted on screen and by check', async () => {
  const relations = [
    REGIMEN,
    'Regimen Member=cream Member=pills Member=rash',
    'Treats Treated=rash Treatment=',
    'Treats Treated=rash Treatment=99@e@n@ann',
    'Beside One=arm Other=1@r@n@ann',
  ];
  const { note, folder } = await annotating({ rash: 'Location=98@e@n@ann', relations });
  const counted =
    '5 relations cannot be drawn: 1 Regimen with its ends in one list, 1 Regimen with more than two ends, 2 Treats with an end missing, 1 Beside with a relation as an end.';
  expect(drawingOf(note).undrawn).toBe(counted);
  expect(note.view.entities[0].values[0].pointsTo).toBe('an entity that is missing');
  const findings = JSON.parse(cli('check', folder, '--json').stdout);
  expect(findings.map(({ code }) => code)).toEqual(['anafora-refuses', 'dangling-link', 'not-drawn']);
  expect(findings[2].message).toBe(counted);
});

test('deleting an end leaves no id dangling, and says what else had it', async () => {
  const { note, file } = await annotating({ rash: 'Location=arm Location=leg', relations: [TREATS, REGIMEN] });
  const before = read(file);
  const view = arcView(note);
  await view.type('4', 'x');
  expect(view.state.message).toBe(
    'Deleted “cream”, and with it 1 link. It is now missing from 1 relation that cannot be drawn. U undoes it.',
  );
  expect(view.state.drawing.undrawn).toBe('1 relation cannot be drawn: 1 Regimen with an end missing.');
  await view.type('2', 'x');
  expect(view.state.message).toBe('Deleted “arm”. It is now missing from the Location of “rash”. U undoes it.');
  expect(read(file)).not.toMatch(/[24]@e@|Treats/);
  expect(packed(file)).toContain('<properties><Location>3@e@n@ann</Location></properties>');
  await view.type('u', 'u');
  expect(read(file)).toBe(before);
});

test('nor does deleting an entity that was marked and pointed to just now', async () => {
  const { note, file } = await annotating({});
  note.edit({ op: 'addEntity', entity: { type: 'Part', span: [{ start: 0, end: 3 }] } });
  await keyboard(note)('2', 'p', '>Location: Her');
  expect(read(file)).toContain('<Location>6@e@n@ann</Location>');
  note.edit({ op: 'delete', key: keyOf(note, 'Her') });
  expect(read(file)).not.toContain('6@e@');
});

test('a review from when such relations were not read still holds', async () => {
  const { note, path, reopen } = await annotating({ relations: [TREATS] });
  const { annotations, decisions } = note.work;
  const reviewed = [{ start: 0, end: TEXT.length, linkTypes: ['CONTAINS'], order: 1 }];
  const earlier = { annotations: { ...annotations, links: [] }, decisions: { ...decisions, reviewed } };
  put(
    `${path}.ann.decisions.jsonl`,
    formatDecisions({ note: digest(TEXT), records: toRecords(earlier, 'Care', TEXT) }),
  );
  expect((await reopen()).view.reviewed).toEqual([true]);
});

test('agreement compares a pointer by its span, and scores no value that nobody gave', async () => {
  const measure = (bo) => {
    const { folder } = treatments({ 'ann.completed': { relations: [TREATS, REGIMEN] }, 'bo.completed': bo });
    return measureAgreement(Project.open([folder]), ['ann', 'bo'], { listed: 9 });
  };
  const same = await measure({ relations: [TREATS], offset: 7 });
  expect(same.disagreements).toEqual([]);
  expect(same.groups[0].attributes).toMatchObject([{ property: 'Location', compared: 1, agreed: 1 }]);
  expect(same.groups[0].links).toMatchObject([{ kind: 'Treats', type: 'Success', f1: 1 }]);
  expect(same.remarks).toContain('Not counted: 1 relation with other than two ends.');

  const text = agreementText(await measure({ rash: 'Location=leg', relations: [TREATS.replace('Success', 'Unsure')] }));
  expect(text).toContain('ann: Problem “rash”, Location “arm” at 16,19; bo: Problem “rash”, Location “leg” at 24,27');
  expect(text).toMatch(/Treats Success or Unsure\n.*ann: Treats \(Success\): Treated “rash”, Treatment “cream”; bo/);
  expect(text).not.toMatch(/@e@|undefined/);
});

test('it is adjudicated, across a reopening, into gold with its own names', async () => {
  const plain = (...relations) => ({ rash: 'Code=undefined', relations });
  const { path, folder, fileOf } = treatments({
    'ann.completed': plain(TREATS, 'Beside One=arm Other=leg'),
    'bo.completed': plain(TREATS.replace('Success', 'Unsure')),
  });
  const first = await judging(path);
  const treats = 'Treats (Success): Treated rash, Treatment cream | Treats (Unsure): Treated rash, Treatment cream';
  expect(disputes(first.note)).toEqual(['Beside: One arm, Other leg | no link', treats]);
  first.note.edit({ op: 'takeSide', key: first.note.view.links[0].key, side: 0 });
  const key = keyOf(first.note, 'rash');
  expect(() => first.note.edit({ op: 'setProperty', key, name: 'Location', value: '2@e@n@gold' })).toThrow(/points to/);

  const { note } = await judging(path);
  expect(disputes(note)).toEqual([treats]);
  note.edit({ op: 'takeSide', key: note.view.links[1].key, side: 1 });
  await (await judging(path)).view.type('shift+c');
  expect(packed(fileOf('gold.completed'))).toMatch(
    /<Treated>\d+@e@n@gold<.Treated><Treatment>\d+@e@n@gold<.Treatment><Outcome>Unsure</,
  );
  expect(titles(await openNote(path, scriptedModel(''), { annotator: 'gold' }))).toEqual([
    'Beside: One arm, Other leg',
    'Treats (Unsure): Treated rash, Treatment cream',
  ]);
  expect(cli('check', folder).stdout).not.toContain('gold.completed');
});

test('three people who agree on it get it in their gold, and nothing counts as changed since', () => {
  const content = { rash: 'Code=', relations: [TREATS] };
  const { folder, fileOf } = treatments({ 'ann.completed': content, 'bo.completed': content, 'cy.completed': content });
  const adjudicate = () => JSON.parse(cli('adjudicate', folder, '--annotator', 'judge', '--json').stdout).notes[0];
  expect(adjudicate().outcome).toBe('gold');
  expect(read(fileOf('gold.completed')).match(/<Outcome>.*/g)).toEqual(['<Outcome>Success</Outcome>']);
  put(fileOf('bo.completed'), `${read(fileOf('bo.completed'))}\n`);
  const { outcome, uncompared = [] } = adjudicate();
  expect([outcome, uncompared]).toEqual(['done', []]);
});

test.each([
  [{ relations: [TREATS] }, 'the property Location of Problem'],
  [{ rash: 'Code=', relations: [REGIMEN] }, 'relations of the type Regimen'],
  [{ rash: 'Code=', relations: [`${TREATS} Dose=high`] }, 'the property Dose of Treats'],
])('adjudication refuses what gold would lose: %j', async (content, lost) => {
  const { view } = await judging(treatments({ 'ann.completed': content, 'bo.completed': content }).path);
  expect(view.state.complaint.message).toContain(lost);
});

test('exports and search have it, name a pointer by its words, and say what they leave out', async () => {
  const { folder, fileOf } = treatments({ 'ann.completed': { relations: [TREATS, REGIMEN] } });
  const exported = (format) => {
    const out = scratch();
    return { out, ...cli('export', folder, '--annotator', 'ann', '--format', format, '--out', out) };
  };
  const [anafora, tables, brat] = ['anafora', 'csv', 'brat'].map(exported);
  expect(read(join(anafora.out, 'n', 'n.Care.ann.completed.xml'))).toBe(read(fileOf('ann.completed')));
  expect(read(join(tables.out, 'links.csv'))).toContain('Treats,1@e@n@ann,Success,4@e@n@ann,rash,cream');
  expect(read(join(tables.out, 'events.csv'))).toContain('rash,arm (16..19),,');
  for (const { stderr } of [tables, brat]) expect(stderr).toContain('Left out 1 Regimen');

  const { schema } = Project.open([folder]).tasks[0].scheme.pass;
  const { annotations } = readBrat(read(join(brat.out, 'n.ann')), {
    text: TEXT,
    schema,
    author: { task: 'n', annotator: 'cy' },
  });
  expect(read(join(brat.out, 'n.ann'))).toMatch(/^R1\tTreats--Success Arg1:T1 Arg2:T4$/m);
  expect(read(join(brat.out, 'n.ann'))).not.toMatch(/@e@|undefined/);
  expect(annotations.links).toMatchObject([
    { kind: 'Treats', source: '1@e@n@cy', type: 'Success', target: '4@e@n@cy' },
  ]);
  expect(cli('search', folder, 'rash').stdout).toMatch(/Problem · arm[^]*Treats \(Success\)/);
});
