import { describe, expect, test } from 'vitest';
import { PatientSet } from '../../bench/patientSet';
import { coursesOf } from '../../server/core/history/courses';
import { historyOf } from '../../server/core/history/history';
import { historyRows } from '../../server/editor/review/historyRows';
import { historyFrom, rowsFrom, sayRow } from '../support/histories';

const said = (...notes) => rowsFrom(...notes).map(sayRow);
const verb = (drug, phase, when, tense = 'B') =>
  `{${drug}|${tense} #e} was {changed|${tense} asp ${phase}:e${when ? ' in:d' : ''}}${when ? ` on {${when}|DATE #d}` : ''}.`;
const [started, stopped, resumed] = ['initiates', 'terminates', 'reinitiates'].map(
  (phase) => (drug, when) => verb(drug, phase, when),
);
const WILL = 'She will {start|A asp initiates:e} {tamoxifen|A #e}.';
const ON = 'She is on {tamoxifen|O}.';
const DONE = 'She has {completed|B asp terminates:e} {tamoxifen|B #e}.';

test.each([
  [
    'tenses bound a course',
    [`2019-01-10 ${WILL}`, `2019-03-10 ${ON}`, `2019-05-10 ${DONE}`],
    ['tamoxifen 2019-01-10..2019-03-10 to 2019-03-10..2019-05-10'],
  ],
  [
    'a past tense alone ends it too',
    [`2019-03-10 ${ON}`, '2019-05-10 She had {tamoxifen|B}.'],
    ['tamoxifen ..2019-03-10 to 2019-03-10..2019-05-10'],
  ],
  [
    'the last note says whether it goes on',
    [`2019-03-10 ${ON}`, '2019-05-10 We will {continue|A asp continues:e} {tamoxifen|A #e}.'],
    ['tamoxifen ..2019-03-10 to 2019-05-10.. ongoing'],
  ],
  [
    'synonyms join, and a vague date gives way',
    [`2019-04-01 ${started('Arimidex', '3/4/2019')}`, `2019-06-01 ${started('anastrozole', 'March 2019')}`],
    ['anastrozole 2019-03-04 to 2019-03-04..'],
  ],
  [
    "a suggested tense gives way to its own note's end",
    [`?2019-05-10 ${stopped('tamoxifen', '3/4/2019')} Good relief from {tamoxifen|O}.`],
    ['tamoxifen ..2019-03-04 to 2019-03-04 ?'],
  ],
  ['a plan is a plan', [`2019-01-10 ${WILL}`], ['tamoxifen planned']],
  [
    'a plan has the date that it was last given',
    ['3/4', '4/1'].map((day, i) => `2019-0${i + 1}-10 A {colectomy|A in:d} is booked for {${day}/2019|DATE #d}.`),
    ['colectomy planned 2019-04-01'],
  ],
  ['a plan to stop is no planned course', [`2019-01-10 ${verb('tamoxifen', 'terminates', '3/4/2019', 'A')}`], []],
  [
    'a plan that is declined is not done',
    [`2019-01-10 ${WILL}`, '2019-02-10 She declined {tamoxifen|B neg}.'],
    ['tamoxifen not done'],
  ],
  [
    'a held dose splits nothing',
    [`2019-03-10 ${ON}`, '2019-04-01 No {tamoxifen|O neg in:d} {today|DATE #d}.', '2019-05-01 Still on {tamoxifen|O}.'],
    ['tamoxifen ..2019-03-10 to 2019-05-01.. ongoing'],
  ],
  [
    'a stop and a restart are two',
    [`2019-04-01 ${stopped('tamoxifen', '3/4/2019')}`, `2019-06-01 ${resumed('tamoxifen', '5/6/2019')}`],
    ['tamoxifen ..2019-03-04 to 2019-03-04', 'tamoxifen 2019-05-06 to 2019-05-06..'],
  ],
  [
    'so they are without dates, however often that is retold',
    [
      `2019-01-10 ${ON}`,
      ...['04', '06'].map(
        (month) =>
          `2019-${month}-01 In ${month}, {tamoxifen|B #e} was {held|B asp terminates:e} and {resumed|B asp reinitiates:e}.`,
      ),
    ],
    ['tamoxifen ..2019-01-10 to 2019-01-10..2019-04-01', 'tamoxifen 2019-01-10..2019-04-01 to 2019-01-10..'],
  ],
  [
    'an operation has one date, and may be done again',
    [
      '2019-04-01 A {colectomy|B in:d} on {3/4/2019|DATE #d}, after a {colectomy|B in:y} in {2011|DATE #y}.',
      '2019-06-01 Prior {colectomy|B}.',
    ],
    ['colectomy 2011 to 2011', 'colectomy 2019-03-04 to 2019-03-04'],
  ],
  [
    "a regimen's drug is evidence for it",
    [`2019-04-01 ${started('FOLFOX', '3/4/2019')} {Oxaliplatin|B in:x} on {3/18/2019|DATE #x}.`],
    ['folfox 2019-03-04 to 2019-03-04..'],
  ],
  [
    'unless it outlasts it',
    [`2019-04-01 ${stopped('FOLFOX', '3/4/2019')}`, '2019-08-01 He is on {5-FU|O}.'],
    ['folfox ..2019-03-04 to 2019-03-04', 'fluorouracil ..2019-08-01 to 2019-08-01.. ongoing'],
  ],
  [
    'or stops long before it',
    [`2019-04-01 ${stopped('oxaliplatin', '3/4/2019')}`, `2019-07-01 ${stopped('FOLFOX', '6/24/2019')}`],
    ['oxaliplatin ..2019-03-04 to 2019-03-04', 'folfox ..2019-06-24 to 2019-06-24'],
  ],
  [
    'or is planned after it',
    [`2019-04-01 ${stopped('FOLFOX', '3/4/2019')} Will give {oxaliplatin|A} alone.`],
    ['folfox ..2019-03-04 to 2019-03-04', 'oxaliplatin planned'],
  ],
  [
    'a planned regimen is fulfilled by its drugs',
    ['2019-01-10 We plan {FOLFOX|A}.', '2019-03-10 She is on {oxaliplatin|O} and {5-FU|O}.'],
    ['fluorouracil', 'oxaliplatin'].map((drug) => `${drug} ..2019-03-10 to 2019-03-10.. ongoing`),
  ],
  [
    'but not by one of them',
    ['2019-01-10 We plan {FOLFOX|A}.', '2019-03-10 She is on {5-FU|O}.'],
    ['fluorouracil ..2019-03-10 to 2019-03-10.. ongoing', 'folfox planned'],
  ],
  [
    'a plan to stop is no plan to begin',
    ['2019-01-10 Will {stop|A asp terminates:e} {tamoxifen|O #e}.', `2019-04-01 ${stopped('tamoxifen', '3/4/2019')}`],
    ['tamoxifen ..2019-01-10 to 2019-03-04'],
  ],
  [
    'a course may begin on the day that the last one ended',
    [started, stopped, started, stopped].map(
      (did, i) => `2019-06-0${i + 1} ${did('tamoxifen', ['1/7/2019', '3/4/2019', '3/4/2019', '5/4/2019'][i])}`,
    ),
    ['tamoxifen 2019-01-07 to 2019-03-04', 'tamoxifen 2019-03-04 to 2019-05-04'],
  ],
  [
    'a start long after the first is a second course, whatever lies between',
    [
      `2019-02-01 ${started('tamoxifen', '1/7/2019')}`,
      `2019-06-01 ${ON}`,
      `2019-11-01 ${started('tamoxifen', '10/7/2019')}`,
    ],
    ['tamoxifen 2019-01-07 to 2019-06-01..2019-10-07', 'tamoxifen 2019-10-07 to 2019-10-07..'],
  ],
  [
    'two notes that each say "today" tell of two operations',
    ['03-04', '03-25'].map((day) => `2019-${day} A {colectomy|O in:d} {today|DATE #d}.`),
    ['colectomy 2019-03-04 to 2019-03-04', 'colectomy 2019-03-25 to 2019-03-25'],
  ],
  [
    '"history of" ends no condition',
    ['2019-03-10 She has {pneumonia|O}.', '2020-08-01 History of {pneumonia|B}.'],
    ['pneumonia ..2019-03-10 to 2019-03-10..'],
  ],
  [
    'a year joins the course that lies in it',
    [
      '2019-06-01 {Radiation therapy|B begins:a ends:b} from {3/4/2019|DATE #a} to {4/5/2019|DATE #b}.',
      '2021-06-01 She had {radiation therapy|B in:y} in {2019|DATE #y}.',
    ],
    ['radiotherapy 2019-03-04 to 2019-04-05'],
  ],
  [
    "a procedure's sessions are one course",
    ['03-04', '03-11', '03-25'].map((day) => `2019-${day} {Radiation therapy|O in:d} {today|DATE #d}.`),
    ['radiotherapy ..2019-03-04 to 2019-03-25.. ongoing'],
  ],
  [
    'two operations in a week stay two',
    ['2019-04-01 A {colectomy|B in:a} on {3/4/2019|DATE #a}, and a {colectomy|B in:b} on {3/8/2019|DATE #b}.'],
    ['colectomy 2019-03-04 to 2019-03-04', 'colectomy 2019-03-08 to 2019-03-08'],
  ],
  [
    'what was past before a stated start is an earlier course',
    ['2017-06-01 She had {tamoxifen|B}.', `2019-04-01 ${started('tamoxifen', '3/4/2019')}`],
    ['tamoxifen ..2017-06-01 to ..2019-03-04', 'tamoxifen 2019-03-04 to 2019-03-04..'],
  ],
  [
    'a year joins a course that is only known to have stopped',
    [`2021-06-01 ${DONE}`, '2022-06-01 She took {tamoxifen|B in:y} in {2019|DATE #y}.'],
    ['tamoxifen ..2019-12-31 to 2019-01-01..2021-06-01'],
  ],
  [
    "verbs beside an event's own dates tell of those",
    [
      '2019-09-01 {Tamoxifen|B #e begins:a ends:b} {rechallenge|B asp reinitiates:e} from {3/4/2019|DATE #a} to {6/4/2019|DATE #b}, {completed|B asp terminates:e}.',
    ],
    ['tamoxifen 2019-03-04 to 2019-06-04'],
  ],
  [
    'a late plan to stop begins nothing anew',
    [
      `2019-04-01 ${stopped('tamoxifen', '1/7/2019')} We will {stop|A asp terminates:x} {tamoxifen|B #x} for good.`,
      '2019-09-01 Cramps from the {tamoxifen|B} have eased.',
    ],
    ['tamoxifen ..2019-01-07 to 2019-01-07'],
  ],
  [
    '"no prior" leaves the plan after it standing',
    ['2019-01-10 No prior {radiation therapy|B neg}. Will give {radiation therapy|A}.'],
    ['radiotherapy planned'],
  ],
  [
    'so does "not yet started" before its date',
    [
      `2019-01-10 ${verb('tamoxifen', 'initiates', '2/4/2019', 'A')}`,
      '2019-02-01 She has not yet {started|B neg asp initiates:e} {tamoxifen|B #e}.',
    ],
    ['tamoxifen planned 2019-02-04'],
  ],
  ...[
    ['before', '02', 'colectomy planned 2019-03-04'],
    ['after', '04', 'colectomy 2019-01-10..2019-04-01 to 2019-01-10..2019-04-01'],
  ].map(([when, month, second]) => [
    `a past tense ${when} the date of a second operation`,
    [
      '2019-01-10 {Colectomy|B in:a} in {2011|DATE #a}. {Colectomy|A in:d} is booked for {3/4/2019|DATE #d}.',
      `2019-${month}-01 She has had a {colectomy|B}.`,
    ],
    ['colectomy 2011 to 2011', second],
  ]),
  [
    'an operation that is told again does not hide the plan of a second',
    [
      '2019-01-10 {Colectomy|B in:a} in {2011|DATE #a}.',
      '2019-02-10 Prior {colectomy|B}. He needs another {colectomy|A}.',
      '2019-06-10 He is well after his second {colectomy|B}.',
    ],
    ['colectomy 2011 to 2011', 'colectomy 2019-02-10..2019-06-10 to 2019-02-10..2019-06-10'],
  ],
  [
    'a plan to start what is past is of another course',
    [`2019-01-10 She had {tamoxifen|B} years ago. ${WILL}`],
    ['tamoxifen ..2019-01-10 to ..2019-01-10', 'tamoxifen planned'],
  ],
  [
    'which later notes tell of',
    [`2019-01-10 ${stopped('tamoxifen', '3/4/2015')} ${WILL.replace(/:e|#e/g, '$&2')}`, `2019-05-10 ${DONE}`],
    ['tamoxifen ..2015-03-04 to 2015-03-04', 'tamoxifen 2019-01-10..2019-05-10 to 2019-01-10..2019-05-10'],
  ],
  [
    'what is past beside a restart is an earlier course',
    [`2019-04-10 She had {tamoxifen|B} years ago. ${resumed('tamoxifen', '3/4/2019')}`],
    ['tamoxifen ..2019-03-04 to ..2019-03-04', 'tamoxifen 2019-03-04 to 2019-03-04..'],
  ],
  [
    'a denial contradicts no course that has ended, and no condition',
    [
      `2019-06-10 ${stopped('FOLFOX', '6/3/2019')} She has {pneumonia|O}.`,
      '2020-02-10 She declined further {FOLFOX|B neg}. No {pneumonia|B neg} was seen.',
    ],
    ['folfox ..2019-06-03 to 2019-06-03', 'pneumonia ..2019-06-10 to 2019-06-10..'],
  ],
  [
    'two ends of one mention are a conflict, and not two courses',
    ['2019-06-01 {Tamoxifen|B ends:a ends:b} until {3/4/2019|DATE #a} or {4/5/2019|DATE #b}.'],
    ['tamoxifen ..2019-03-04 to 2019-03-04..2019-04-05 ⚠ its end is 2019-03-04 or 2019-04-05'],
  ],
  [
    'an end that is told after a later start is a conflict',
    [`2019-06-01 ${started('tamoxifen', '5/6/2019')} {Tamoxifen|B ends:x} until {3/4/2019|DATE #x}.`],
    ['tamoxifen 2019-05-06 to 2019-03-04 ⚠ it ends before it starts'],
  ],
  [
    'in a later note too',
    [`2019-06-01 ${started('tamoxifen', '5/6/2019')}`, `2019-07-01 ${stopped('tamoxifen', '3/4/2019')}`],
    ['tamoxifen 2019-05-06 to 2019-03-04 ⚠ it ends before it starts'],
  ],
  [
    'an end that is told before a later start is of an earlier course',
    [`2019-06-01 {Tamoxifen|B ends:x} until {3/4/2019|DATE #x}. ${started('tamoxifen', '5/6/2019')}`],
    ['tamoxifen ..2019-03-04 to 2019-03-04', 'tamoxifen 2019-05-06 to 2019-05-06..'],
  ],
  [
    '"never had" contradicts a course',
    [`2019-04-01 ${started('tamoxifen', '3/4/2019')}`, '2019-06-01 She never had {tamoxifen|B neg}.'],
    ['tamoxifen 2019-03-04 to 2019-03-04.. ⚠ a note says that it was not done'],
  ],
  [
    'but not one that began later, and nor does a missed dose',
    ['2019-01-10 She never had {tamoxifen|B neg}.', `2019-03-10 ${ON} One dose of {tamoxifen|B neg} was missed.`],
    ['tamoxifen ..2019-03-10 to 2019-03-10.. ongoing'],
  ],
  ['what is only possible is no course', ['2019-03-10 Possible {pneumonia|O hedge}.'], []],
  ['a note with no date bounds nothing', [`- ${ON}`], ['tamoxifen .. to ..']],
  [
    'two starts are a conflict, and neither is chosen',
    [`2019-04-01 ${started('tamoxifen', '3/4/2019')}`, `2019-06-01 ${started('tamoxifen', '3/11/2019')}`],
    ['tamoxifen 2019-03-04..2019-03-11 to 2019-03-11.. ⚠ its start is 2019-03-04 or 2019-03-11'],
  ],
  [
    'so is a dose just after the end',
    [`2019-04-01 ${stopped('FOLFOX', '3/4/2019')} {FOLFOX|B in:x} on {3/18/2019|DATE #x}.`],
    ['folfox ..2019-03-04 to 2019-03-04 ⚠ it went on at 2019-03-18, after its end'],
  ],
])('%s', (_, notes, expected) => expect(said(...notes)).toEqual(expected));

test('a vague date is bounded by its note and by the other end', () => {
  const boundsOf = (...notes) =>
    rowsFrom(...notes).map((row) => [row.start_min, row.start_max, row.end_min, row.end_max].join(' '));
  expect(
    boundsOf(`2020-01-10 ${started('tamoxifen', '6/4/2019')}`, `2020-02-10 ${stopped('tamoxifen', '2019')}`),
  ).toEqual(['2019-06-04 2019-06-04 2019-06-04 2019-12-31']);
  expect(
    boundsOf(`2020-01-10 ${started('tamoxifen', '2019')}`, `2020-02-10 ${stopped('tamoxifen', '3/4/2019')}`),
  ).toEqual(['2019-01-01 2019-03-04 2019-03-04 2019-03-04']);
  expect(boundsOf(`2019-03-10 ${started('tamoxifen', 'March 2019')}`)).toEqual(['2019-03-01 2019-03-10 2019-03-01 ']);
});

test('a confirmed past event that is dated after its note waits to be looked at', () => {
  const { courses, leftOver } = historyFrom(['2019-03-10 A {colectomy|B in:d} on {3/4/2091|DATE #d}.']);
  expect([courses.length, leftOver.length]).toEqual([0, 1]);
});

test("relatives', hypothetical and generic events make no course, and wait to be looked at with the unmarked terms", () => {
  const text =
    'Her sister took {tamoxifen|B fam}. We may try {FOLFOX|A hyp}. {Arimidex|O gen} thins bones. No colectomy.';
  const { courses, leftOver } = historyFrom([`?2019-03-10 ${text}`, `?2019-04-10 ${text}`]);
  expect(courses).toEqual([]);
  expect(leftOver.map(({ note, concept }) => `${note} ${concept.name}`)).toEqual([
    'n0 tamoxifen',
    'n0 folfox',
    'n0 anastrozole',
    'n0 colectomy',
  ]);
});

describe("the model's doubts", () => {
  const mayBePlanned = { scores: { DocTimeRel: { OVERLAP: 0.6, AFTER: 0.4 } } };
  const mayBeOver = { scores: { DocTimeRel: { OVERLAP: 0.6, BEFORE: 0.4 } } };
  const [january, june] = ['01', '06'].map((month) => `?2019-${month}-10 In ${month}: ${ON}`);

  test.each([
    ['may be a plan', mayBePlanned],
    ['may be denied', { scores: { Polarity: { POS: 0.7, NEG: 0.3 } } }],
    ['may be supposed', { scores: { ContextualModality: { ACTUAL: 0.7, HYPOTHETICAL: 0.3 } } }],
    ["may be a relative's", { scores: { Experiencer: { PATIENT: 0.7, FAMILY: 0.3 } } }],
    ['only the terms marked', { source: 'terms' }],
  ])('what %s makes no course and bounds none, but waits to be looked at', (_, doubt) => {
    const { courses, leftOver } = historyFrom([[january, doubt]]);
    expect([courses.length, leftOver.length]).toEqual([0, 1]);
    expect(rowsFrom([january, doubt], june)).toMatchObject([{ start_max: '2019-06-10', sources: 'n1:17-26' }]);
  });

  test('what may be over has begun, and bounds no end', () => {
    expect(said([january, mayBeOver])).toEqual(['tamoxifen ..2019-01-10 to .. ?']);
  });

  test("they do not weaken a person's labels, nor those carried from an earlier note", () => {
    const course = 'tamoxifen ..2019-01-10 to 2019-01-10.. ongoing';
    expect(said([january.slice(1), mayBePlanned])).toEqual([course]);
    expect(said([january, { ...mayBePlanned, source: 'earlier note' }])).toEqual([`${course} ?`]);
  });
});

describe('text that is copied forward', () => {
  test('starts nothing a second time', () => {
    const pasted = 'She {started|B asp initiates:e in:d} {tamoxifen|O #e} {last Thursday|DATE #d} without trouble.';
    expect(said(`2019-03-11 ${pasted}`, `2019-07-11 ${pasted}`)).toEqual([
      'tamoxifen 2019-03-07 to 2019-03-11.. ongoing',
    ]);
  });

  test('may tell of a new dose today', () => {
    const pasted = 'A cycle of {FOLFOX|O in:d} was given {today|DATE #d} in the unit.';
    expect(said(`2019-03-11 ${pasted}`, `2019-03-25 ${pasted}`)).toEqual([
      'folfox ..2019-03-11 to 2019-03-25.. ongoing',
    ]);
  });

  test('repeats no operation', () => {
    const pasted = 'She underwent a laparoscopic {colectomy|B in:d} {today|DATE #d} without trouble.';
    expect(said(`2019-03-04 ${pasted}`, `?2019-03-05 ${pasted}`)).toEqual(['colectomy 2019-03-04 to 2019-03-04']);
  });

  test('does not bring back a drug that was stopped', () => {
    const list = 'Medications:\n{tamoxifen|O}';
    expect(
      said(`2019-01-10 ${list}`, `2019-04-01 ${stopped('tamoxifen', '3/4/2019')}\n\n${list}`, `2019-09-01 ${list}`),
    ).toEqual(['tamoxifen ..2019-01-10 to 2019-03-04']);
  });

  test('follows a correction of its first note', () => {
    const sentence = (tags) => `The younger of them took {tamoxifen|${tags}} for years.`;
    expect(said(`?2019-01-10 ${sentence('B')}`, `?2019-04-10 ${sentence('B')}`)).toHaveLength(1);
    expect(said(`2019-01-10 ${sentence('B fam')}`, `?2019-04-10 ${sentence('B')}`)).toEqual([]);
  });
});

describe('a confirmed course', () => {
  const confirmed = `2019-04-01 ${started('tamoxifen', '3/4/2019')}`;

  test.each([
    ['stays as it is beside a new note that agrees', ON, 'tamoxifen 2019-03-04 to 2019-03-04..'],
    [
      'keeps its date, and is reopened, by one that differs',
      started('tamoxifen', '3/11/2019'),
      'tamoxifen 2019-03-04 to 2019-03-11.. ? ⚠ its start is 2019-03-04 or 2019-03-11',
    ],
    ['is reopened by one that ends it', stopped('tamoxifen', '5/6/2019'), 'tamoxifen 2019-03-04 to 2019-05-06 ?'],
  ])('%s', (_, later, expected) => expect(said(confirmed, `?2019-06-01 ${later}`)).toEqual([expected]));

  test.each([
    ['that goes on is reopened by a past tense', [ON], 'She had {tamoxifen|B}.', 'to 2019-01-10..2019-06-01 ?'],
    ['that goes on is reopened by a denial', [ON], 'She is not taking {tamoxifen|O neg}.', 'to 2019-01-10.. ?'],
    ['that is over is reopened by a present tense', [ON, 'She had {tamoxifen|B}.'], ON, 'to 2019-06-01.. ongoing ?'],
  ])('%s', (_, earlier, later, end) => {
    const notes = earlier.map((markup, i) => `2019-0${i + 1}-10 ${markup}`);
    expect(said(...notes, `?2019-06-01 Now: ${later}`)).toEqual([`tamoxifen ..2019-01-10 ${end}`]);
  });

  test('that is planned is reopened by another date, and not by none', () => {
    const booked = (day) => `A {colectomy|A in:d} is booked for {${day}|DATE #d}.`;
    const plan = `2019-01-10 ${booked('3/4/2019')}`;
    expect(said(plan, `?2019-02-10 ${booked('4/1/2019')}`)).toEqual(['colectomy planned 2019-04-01 ?']);
    expect(said(plan, '?2019-02-10 He awaits the {colectomy|A}.')).toEqual(['colectomy planned 2019-03-04']);
  });

  test('keeps its event when another row of the same words is rejected', () => {
    const history = historyFrom(['2019-04-01 A {colectomy|B in:a in:b} in {2011|DATE #a} and {2015|DATE #b}.']);
    expect(historyRows(history).map(({ toReject }) => toReject)).toEqual([[], []]);
  });
});

test('a row quotes its best sentence as text, and names every mention', () => {
  const [row] = rowsFrom(`2019-03-10 ${ON}`, `2019-04-01 Well. =1+1 ${started('tamoxifen', '3/4/2019')}`);
  expect(row).toMatchObject({
    kind: 'drug',
    code: '1436678',
    evidence: "'=1+1 tamoxifen was changed on 3/4/2019.",
    sources: 'n1:11-20; n0:10-19',
  });
});

describe("on the dev patients' own labels", async () => {
  const set = new PatientSet('dev');
  const patients = [...(await set.read(set.notes, undefined, true)).values()].map(historyOf);

  test('the true courses are found, within their bounds', async () => {
    const { found, happened, bounds } = await set.scores(set.notes);
    expect([found > 0.95, happened > 0.9, bounds > 0.98]).toEqual([true, true, true]);
  });

  test('the evidence alone gives the same courses, so an export without suggestions has what was accepted', () => {
    const shape = ({ concept, status, start, end, isOngoing }) =>
      JSON.stringify([concept.name, status, start, end, isOngoing]);
    for (const { courses } of patients) {
      const cited = new Set(courses.flatMap(({ evidence }) => evidence.map(({ claim }) => claim.path + claim.key)));
      const claims = courses.flatMap((course) => course.claims).filter(({ path, key }) => cited.has(path + key));
      expect(coursesOf(claims).map(shape)).toEqual(courses.map(shape));
    }
  });
});
