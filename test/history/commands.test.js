import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { numbered } from '../../server/project/exchange/omopIds';
import { cli, put, scratch } from '../support/files';
import { parseCsv, patientProject, sayRow, TERMS } from '../support/histories';
import { canLoadOmop, loadOmop } from '../support/omop';

const PATIENTS = {
  17: [
    '2019-04-01 A {colectomy|B in:d} on {2/1/2019|DATE #d}. No {pneumonia|O neg}. {FOLFOX|O begins:s} since {3/4/2019|DATE #s}.',
    `2019-10-01 {FOLFOX|B ends:e} until {8/5/2019|DATE #e}. {Arimidex|O begins:s} since {9/2/2019|DATE #s}. -${'=;'.repeat(200)} {cough|O}`,
  ],
  Smith: [
    '2019-04-01 {Pneumonia|O begins:s} since {3/30/2019|DATE #s}. A {colectomy|B in:y} in {2011|DATE #y}. Will get {tamoxifen|A}.',
  ],
};
const folder = patientProject(PATIENTS);

test("timeline prints courses and concepts by the project's terms, and names those that matched nothing", () => {
  const { stdout, stderr } = cli('timeline', folder, '--format', 'courses');
  expect(parseCsv(stdout).map(sayRow)).toEqual([
    'colectomy 2019-02-01 to 2019-02-01',
    'folfox 2019-03-04 to 2019-08-05',
    'anastrozole 2019-09-02 to 2019-10-01.. ongoing',
    'pneumonia not done',
    'colectomy 2011 to 2011',
    'pneumonia 2019-03-30 to 2019-04-01.. ongoing',
    'tamoxifen planned',
  ]);
  expect(stderr).toContain('4 terms matched nothing: oxaliplatin, 5-FU, anastrozole, radiation therapy.');
  expect(JSON.parse(cli('timeline', folder, '--format', 'chemotimelines').stdout)[17]).toContainEqual([
    'anastrozole',
    'begins-on',
    '2019-09-02',
  ]);
  expect(cli('timeline', patientProject(PATIENTS, { terms: '' }), '--format', 'courses')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Courses need terms'),
  });
});

test('status says how far each patient has come', () => {
  const historiesOf = (root) => JSON.parse(cli('status', root, '--json').stdout).histories;
  expect(historiesOf(folder)[0]).toEqual({ patient: '17', person: 'gold', confirmed: 4, open: 0 });
  expect(historiesOf(patientProject(PATIENTS, { isRaw: true }))[1]).toEqual({
    patient: 'Smith',
    person: '',
    confirmed: 0,
    open: 3,
  });
});

describe('an OMOP export', () => {
  const out = scratch();
  const { stderr } = cli('export', folder, '--annotator', 'gold', '--format', 'omop', '--out', out);
  const table = (name) => parseCsv(readFileSync(join(out, `${name}.csv`), 'utf8'));

  test('has the courses whose dates are known, and counts the others', () => {
    expect(table('drug_exposure')).toMatchObject([
      {
        person_id: '17',
        drug_concept_id: '35806596',
        drug_exposure_start_date: '2019-03-04',
        drug_exposure_end_date: '2019-08-05',
      },
    ]);
    expect(table('procedure_occurrence')).toMatchObject([{ person_id: '17', procedure_date: '2019-02-01' }]);
    expect(table('condition_occurrence')).toMatchObject([
      { person_id: '18', condition_start_date: '2019-03-30', condition_end_date: '' },
    ]);
    expect(table('ids')).toContainEqual({ field: 'person_id', id: '18', source: 'Smith' });
    for (const reason of [
      '1 course: of a drug, without the day of the end',
      '1 course: without the day of the start',
      '2 courses: planned or not done',
    ])
      expect(stderr).toContain(`Left out ${reason}.`);
  });

  test('warns of an id that it made up beside real ones, and leaves out a course with a conflict', () => {
    expect(stderr).toContain('1 person_id is made up');
    const told =
      '2019-10-01 {FOLFOX|B begins:s ends:e} from {3/4/2019|DATE #s} to {8/5/2019|DATE #e}. {FOLFOX|B in:d} on {8/19/2019|DATE #d}.';
    const run = cli(
      'export',
      patientProject({ 1: [told] }),
      '--annotator',
      'gold',
      '--format',
      'omop',
      '--out',
      scratch(),
    );
    expect(run.stderr).toContain('Left out 1 course: with a conflict.');
  });

  test('has a dated drug of a regimen that has no code', () => {
    const told =
      '2019-10-01 {FOLFOX|B begins:s ends:e} with {oxaliplatin|B begins:s ends:e} from {3/4/2019|DATE #s} to {8/5/2019|DATE #e}.';
    const [project, to] = [patientProject({ 1: [told] }, { terms: TERMS.replace('35806596', '') }), scratch()];
    cli('export', project, '--annotator', 'gold', '--format', 'omop', '--out', to);
    expect(parseCsv(readFileSync(join(to, 'drug_exposure.csv'), 'utf8'))).toMatchObject([
      { drug_concept_id: '1318011', drug_exposure_start_date: '2019-03-04', drug_exposure_end_date: '2019-08-05' },
    ]);
  });

  test('says of each event whether the patient had it', () => {
    const said = table('note_nlp').map((row) => [row.lexical_variant, row.term_exists, row.term_temporal].join(' '));
    expect(said).toEqual(expect.arrayContaining(['colectomy Y past', 'pneumonia N present', 'tamoxifen N future']));
  });

  test.skipIf(!canLoadOmop)('loads into a database with the types and required columns of the standard', () => {
    expect(loadOmop(out)).toEqual({ note_nlp: 9, drug_exposure: 1, procedure_occurrence: 1, condition_occurrence: 1 });
  });
});

test('ids that are whole numbers are kept, and no two become one', () => {
  expect([...numbered(['007', '7', '012', 'a', '99999999999']).values()]).toEqual([13, 7, 12, 14, 15]);
  expect([...numbered(['2147483647', 'a', '1']).values()]).toEqual([2147483647, 2, 1]);
});

describe('evaluate', () => {
  const file = (name, content) => put(join(scratch(), name), content);
  const truth = file(
    'truth.csv',
    'patient,concept,relation,date\na,x,begins-on,2019-03-04\na,x,ends-on,2019-08-05\na,y,contains-1,2019-01-02\nb,x,begins-on,2020-01-01\n',
  );
  const evaluate = (predicted, reference = truth) =>
    JSON.parse(cli('evaluate', '--reference', reference, '--predicted', predicted, '--json').stdout);

  test('scores strictly, and by month', () => {
    const a = [
      ['x', 'begins-on', '2019-03-04'],
      ['x', 'ends-on', '2019-08-19'],
      ['x', 'contains-1', '2019-w20'],
      ['y', 'begins-on', '2019-01-02'],
    ];
    const { strict, byMonth, disagreements } = evaluate(
      file('found.json', JSON.stringify({ a, b: [], c: [['x', 'ends-on', '2020-01-01']] })),
    );
    // Of the four wrong triples, y's has only the wrong relation, and counts as missed alone.
    expect(strict).toMatchObject({ reference: 4, predicted: 5, precision: 1 / 4, recall: 1 / 4 });
    expect(byMonth).toMatchObject({ precision: 4 / 5, recall: 4 / 5, patientF1: (1 / 3 + 1 / 2) / 2 });
    expect(disagreements.filter((each) => each.byMonth).map(({ patient, onlyIn }) => `${patient} ${onlyIn}`)).toEqual([
      'b reference',
      'c predicted',
    ]);
  });

  test("compares two reviewers' courses, and quotes each disagreement", () => {
    const courses = cli('timeline', folder, '--format', 'courses').stdout;
    const [mine, theirs] = [file('mine.csv', courses), file('theirs.csv', courses.replace('2019-09-02', '2019-09-09'))];
    expect(evaluate(mine, mine)).toMatchObject({ strict: { f1: 1 }, disagreements: [] });
    expect(cli('evaluate', '--reference', mine, '--predicted', theirs).stdout).toMatch(
      /17 +reference +anastrozole +begins-on +2019-09-02 +agrees +Arimidex since 9\/2\/2019\. 17_1:/,
    );
  });

  test("timeline's tables agree with each other, and an empty reference scores nothing", () => {
    const [courses, events] = ['courses', 'csv'].map((format) =>
      file('t.csv', cli('timeline', folder, '--format', format).stdout),
    );
    expect(evaluate(events, courses)).toMatchObject({ strict: { reference: 6, f1: 1 }, disagreements: [] });
    const empty = file('empty.csv', 'patient,concept,start,end\n');
    expect(cli('evaluate', '--reference', empty, '--predicted', empty).stderr).toContain('nothing to score');
  });

  test.each([
    ['patient,concept,relation,date\na,x,begins-on,3/4/2019', 'the date in row 2 is not written as 2019-03-04'],
    ['patient,concept,relation,date\na,x,starts,2019', 'the relation in row 2 is none of'],
    ['id,drug\n1,x', 'its first row must name the columns'],
    ['patient,concept,start,end date\na,x,2019,2020', 'its first row must name the columns'],
    ['patient,concept,start,end,status\na,x,2019,2020,completed', 'the status in row 2 is none of'],
    ['patient,concept,start,end\n,x,2019,', 'row 2 has no patient'],
    ['patient,concept,start,end\nz,x,2019,', 'No patient in'],
  ])('refuses %j', (content, reason) => {
    expect(cli('evaluate', '--reference', truth, '--predicted', file('found.csv', content))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(reason),
    });
  });
});
