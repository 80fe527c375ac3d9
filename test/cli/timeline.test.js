import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { cli, GOLD, makeTask, put, scratch } from '../support/files';
import { keyboard, openNote, scriptedModel } from '../support/notes';

/** A synthetic patient, whose notes repeat, sharpen and contradict each other. */
const NOTES = {
  a: [
    '2019-03-10',
    `A {colonoscopy|B #c in:d} on {March 4|DATE #d} showed a sigmoid {mass|B in:c} and no {polyps|B neg in:c}.
    A left knee {replacement|B in:y} in {2015|DATE #y}. A {colectomy|A in:p} is planned for {March 18|DATE #p}.`,
  ],
  b: [
    '2019-04-08',
    `A {colonoscopy|B in:m} in {March|DATE #m}. A {colectomy|B in:d} on {March 18|DATE #d}, and {discharge|B in:l} {four days later|DATE #l}.
    {FOLFOX|O #f} {began|B asp initiates:f in:s} on {4/1/2019|DATE #s}.`,
  ],
  c: [
    '2019-06-20',
    `{FOLFOX|O begins:s} since {April|DATE #s}. A hip {replacement|B in:h} on {6/2/2015|DATE #h}. A {CT|B in:y} {yesterday|DATE #y}.
    A {colonoscopy|B in:d} on {3/5/19|DATE #d}.`,
  ],
  d: [
    '2019-10-01',
    `{FOLFOX|B #f} was {stopped|B asp terminates:f in:e} {two weeks ago|DATE #e}. A {CT|B in:c} on {September 27|DATE #c}.
    We may give {radiation|A hyp in:r} in {January|DATE #r}.`,
  ],
  e: [
    '2020-01-06',
    `{FOLFOX|O #f} was {resumed|B asp reinitiates:f in:r} on {December 30|DATE #r}. {FOLFOX|B begins:s} first from {4/8/2019|DATE #s}.`,
  ],
};

const EXPECTED = [
  'left knee replacement | contains-1 | 2015 | a',
  'hip replacement | contains-1 | 2015-06-02 | c',
  'colonoscopy | contains-1 | 2019-03-04 | a b | conflict 2019-03-05',
  'polyps | contains-1 | 2019-03-04 | a | NEG',
  'sigmoid mass | contains-1 | 2019-03-04 | a',
  'colonoscopy | contains-1 | 2019-03-05 | c b | conflict 2019-03-04',
  'colectomy | contains-1 | 2019-03-18 | b a',
  'discharge | contains-1 | 2019-03-22 | b',
  'folfox | begins-on | 2019-04-01 | b c | conflict 2019-04-08',
  'folfox | begins-on | 2019-04-08 | e c | conflict 2019-04-01',
  'ct | contains-1 | 2019-06-19 | c',
  'folfox | ends-on | 2019-W38 | d',
  'ct | contains-1 | 2019-09-27 | d',
  'folfox | begins-on | 2019-12-30 | e',
  'radiation | contains-1 | 2020-01 | d | HYPOTHETICAL | planned',
];

function project() {
  const folder = scratch();
  for (const [name, [, markup]] of Object.entries(NOTES)) makeTask(folder, name, markup, { [GOLD]: markup });
  makeTask(folder, 'other', 'Well.', { [GOLD]: 'Well.' });
  const rows = Object.entries(NOTES).map(([name, [date]]) => `${name},007,${date}\n`);
  put(join(folder, 'notes.csv'), `note,patient,date\n${rows.join('')}`);
  return folder;
}

const rowsOf = (stdout) => Papa.parse(stdout, { header: true, skipEmptyLines: true }).data;

test("a patient's timeline is the one that was worked out beforehand", () => {
  const { status, stdout } = cli('timeline', project());
  const say = ({ phrase, relation, date, sources, polarity, modality, planned, conflict }) =>
    [
      ...[phrase, relation, date, sources.replace(/:\d+-\d+;?/g, '')],
      ...[polarity, modality].filter((value) => !['POS', 'ACTUAL'].includes(value)),
      planned === 'yes' && 'planned',
      conflict && `conflict ${conflict}`,
    ]
      .filter(Boolean)
      .join(' | ');
  expect([status, rowsOf(stdout).map(say)]).toEqual([0, EXPECTED]);
  expect(rowsOf(stdout)[2]).toMatchObject({
    patient: '007',
    event: 'colonoscopy',
    status: 'confirmed',
    dated_by: 'reader',
    sources: 'a:2-13; b:2-13',
    date_min: '2019-03-04',
    date_max: '2019-03-04',
  });
});

test('ChemoTimelines has the days and weeks of what happened, and a list for every patient', () => {
  const folder = project();
  const terms = put(join(scratch(), 'terms.txt'), '\uFEFFFolfox\r\npolyps\r\nradiation\r\nhip  replacement \r\n');
  const { stdout, stderr } = cli('timeline', folder, '--format', 'chemotimelines', '--terms', terms);
  expect(JSON.parse(stdout)).toEqual({
    '007': [
      ['replacement', 'contains-1', '2015-06-02'],
      ['folfox', 'begins-on', '2019-04-01'],
      ['folfox', 'begins-on', '2019-04-08'],
      ['folfox', 'ends-on', '2019-w38'],
      ['folfox', 'begins-on', '2019-12-30'],
    ],
    other: [],
  });
  expect(stderr).toMatch(/Left out 2 rows.*Printed 2 rows that other annotations contradict/s);
});

test("an annotator's rows say what nobody confirmed, and words stay text in a spreadsheet", async () => {
  const markup =
    'On {3/4/2019|DATE #a}: {=cmd()|B in:a}. On {3/5/2019|DATE #b} no {rash|B neg in:b}. On {3/6/2019|DATE #c} a {fall|B in:c}.';
  const folder = scratch();
  const note = await openNote(makeTask(folder, 'note', markup), scriptedModel(markup));
  await keyboard(note)('enter');
  note.edit({ op: 'accept', keys: [note.view.links[1].key] });
  makeTask(folder, 'unread', markup, { [GOLD]: markup });
  const { stdout, stderr } = cli('timeline', folder, '--annotator', 'ann');
  expect(rowsOf(stdout).map((row) => [row.event, row.polarity, row.dated_by])).toEqual([
    ["'=cmd()", 'POS', 'annotator'],
    ['rash', '', 'reader'],
  ]);
  expect(stderr).toMatch(/ann has no annotations there.*unread|unread.*ann has no annotations there/s);
});

test('a value that a completed file leaves empty stays undecided, with --suggestions too', () => {
  const markup = 'She had no {fever|B in:d} on {March 4, 2019|DATE #d}.';
  const folder = scratch();
  const path = `${makeTask(folder, 'note', markup, { [GOLD]: markup })}.${GOLD}.xml`;
  put(path, readFileSync(path, 'utf8').replace('<Polarity>POS<', '<Polarity><'));
  for (const flags of [[], ['--suggestions', '--device', 'cpu']])
    expect(rowsOf(cli('timeline', folder, ...flags).stdout)).toMatchObject([{ event: 'fever', polarity: '' }]);
  expect(JSON.parse(cli('timeline', folder, '--format', 'chemotimelines').stdout)).toEqual({ note: [] });
});

const RAW =
  'Date of service: 03/10/2019\n\nShe had a colonoscopy on March 4. Yesterday she developed a fever. A CT is planned for April 2.\n';

test('from raw text, --suggestions dates the events, and predict --json has the values', () => {
  const folder = scratch();
  put(join(folder, 'ID001_clinic_001.txt'), RAW);
  expect(cli('timeline', folder)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('--suggestions'),
  });
  const rows = rowsOf(cli('timeline', folder, '--suggestions', '--device', 'cpu').stdout);
  expect(rows).toContainEqual(
    expect.objectContaining({ patient: 'ID001', event: 'colonoscopy', date: '2019-03-04', status: 'suggested' }),
  );

  const { note, patient, date, entities, links } = JSON.parse(
    cli('predict', folder, '--json', '--device', 'cpu').stdout,
  );
  expect([note, patient, date]).toEqual(['ID001_clinic_001', 'ID001', '2019-03-10']);
  expect(entities.filter((each) => 'value' in each).map(({ type, text, value }) => `${type} ${text} ${value}`)).toEqual(
    [
      'DOCTIME 03/10/2019 2019-03-10',
      'TIMEX3 March 4 2019-03-04',
      'TIMEX3 Yesterday 2019-03-09',
      'TIMEX3 April 2 2019-04-02',
    ],
  );
  const [event, time] = ['colonoscopy', 'March 4'].map((words) => entities.find(({ text }) => text === words));
  expect(event).toMatchObject({ start: 39, end: 50, properties: { DocTimeRel: 'BEFORE' }, score: expect.any(Number) });
  expect(links).toContainEqual({
    kind: 'TLINK',
    source: time.id,
    type: 'CONTAINS',
    target: event.id,
    score: expect.any(Number),
  });
});

test('check reports what the dates contradict, without their words', () => {
  const markup = 'Date: {03/10/2019|DOCTIME}\nA {scan|B in:d} on {4/2/2019|DATE #d}.';
  const { stdout } = cli('check', makeTask(scratch(), 'note', markup, { [GOLD]: markup }));
  expect([stdout, stdout]).toEqual([
    expect.stringContaining('[doctimerel-date]'),
    expect.not.stringMatching(/scan|2019-|\/2019/),
  ]);
});

test('a table with a day-first date and mixed line ends has its ambiguous dates named, not guessed', () => {
  const folder = scratch();
  const markup = 'A {scan|B in:d} {today|DATE #d}.';
  for (const name of 'ab') makeTask(folder, name, markup, { [GOLD]: markup });
  put(join(folder, 'notes.csv'), 'note,patient,date\r\na,1,10/03/2019\nb,2,25/04/2019\r\n');
  const { stdout, stderr } = cli('timeline', folder);
  expect([rowsOf(stdout).map(({ date }) => date), stderr]).toEqual([
    ['2019-04-25'],
    expect.stringMatching(/a: .*dateOrder/),
  ]);
  put(join(folder, 'chronolens.json'), '{"dateOrder":"day-first"}');
  expect(rowsOf(cli('timeline', folder).stdout).map(({ date }) => date)).toEqual(['2019-03-10', '2019-04-25']);
});
