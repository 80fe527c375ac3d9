import { expect, test } from 'vitest';
import { THYME } from '../../server/core/annotation/schema';
import { axisOf } from '../../server/core/timeline/axis';
import { factsOf } from '../../server/core/timeline/facts';
import { doubtsOf } from '../../server/core/timeline/standing';
import { triplesOf } from '../../server/core/timeline/tables';
import { dayOf, noteOf, tableOf } from '../support/timelines';

/** By the note's day in 2019. */
const read = (notes, options) =>
  factsOf(Object.entries(notes).map(([day, markup]) => noteOf(day, `2019-${day}`, markup, options)));
const say = (facts) =>
  facts.map((fact) =>
    [fact.phrase, fact.relation, fact.value, ...doubtsOf(fact), ...fact.conflicts.map((each) => `⚠ ${each}`)]
      .filter((part) => part !== 'contains-1')
      .join(' '),
  );
const lines = (facts) => axisOf(facts).map(({ when, events }) => [when, ...events[0].doubts].join(' '));
const verb = (tense, phase, date) => `{FOLFOX|${tense} #f} {verb|${tense} asp ${phase}:f in:d} on {${date}|DATE #d}.`;

test('an operation that slipped was performed once', () => {
  const facts = read({
    '01-20': 'A {colectomy|A in:d} is scheduled for {February 3|DATE #d}.',
    '02-06': 'She underwent a {colectomy|B in:d} on {February 5|DATE #d}.',
    '06-01': 'She had a {colectomy|B in:d} in {February|DATE #d}.',
  });
  expect(say(facts)).toEqual(['colectomy 2019-02-03 planned', 'colectomy 2019-02-05']);
  expect(facts.map(({ sources }) => sources.map(({ note }) => note))).toEqual([['01-20'], ['02-06', '06-01']]);
  expect(triplesOf(facts)).toEqual({ triples: [['colectomy', 'contains-1', '2019-02-05']], leftOut: 1, inConflict: 0 });
});

test('an end belongs to the start that happened, and after a restart to that', () => {
  const [plan, end] = [verb('A', 'initiates', 'March 2'), verb('B', 'terminates', 'August 24')];
  const notes = { '02-20': plan, '03-10': verb('B', 'initiates', 'March 9'), '09-01': end };
  expect(lines(read(notes))).toEqual(['from 2019-03-02 planned', '2019-03-09 to 2019-08-24']);
  expect(lines(read({ ...notes, '06-05': verb('B', 'reinitiates', 'June 1') })).slice(1)).toEqual([
    'from 2019-03-09',
    '2019-06-01 to 2019-08-24',
  ]);
});

test.each([
  [
    'a plan gives no day to what happened in its month',
    { '01-20': 'A {CT|A in:d} on {February 3|DATE #d}.', '06-01': 'A {CT|B in:d} in {February|DATE #d}.' },
    ['ct 2019-02', 'ct 2019-02-03 planned'],
  ],
  [
    'a plan is not fulfilled by what came before it',
    { '03-05': 'A {CT|B in:d} on {March 4|DATE #d}.', '03-10': 'A {CT|A in:d} in {March 2019|DATE #d}.' },
    ['ct 2019-03 planned', 'ct 2019-03-04'],
  ],
  [
    'a note does not tell of what came after it',
    { '03-10': 'A {CT|B in:d} in {March 2019|DATE #d}.', '03-25': 'A {CT|B in:d} on {March 20|DATE #d}.' },
    ['ct 2019-03', 'ct 2019-03-20'],
  ],
  [
    'a planned start does not hide the real one of the same mention',
    {
      '06-01': `{FOLFOX|B #f} was to {start|A asp initiates:f in:a} on {3/2/2019|DATE #a},
        and {began|B asp initiates:f in:b} in {March 2019|DATE #b}.`,
    },
    ['folfox begins-on 2019-03', 'folfox begins-on 2019-03-02 planned'],
  ],
  [
    'a first start does not give way to the restart',
    { '12-20': verb('B', 'reinitiates', 'December 2'), '12-21': verb('B', 'initiates', '2019') },
    ['folfox begins-on 2019', 'folfox begins-on 2019-12-02'],
  ],
  [
    'the second stroke is not one that came before the first',
    {
      '01-05': 'A {stroke|B in:d} on {January 3|DATE #d}.',
      '12-01': 'A {stroke|B #a in:d} on {March 4|DATE #d}. Later in {2019|DATE #y}, another {stroke|B in:y after:a}.',
    },
    ['stroke 2019', 'stroke 2019-01-03', 'stroke 2019-03-04'],
  ],
  [
    'the knee and the hip are not both the one replacement',
    {
      '06-01': `A {replacement|B in:d} on {6/2/2015|DATE #d}. A knee {replacement|B in:y} and
        a hip {replacement|B in:y} in {2015|DATE #y}.`,
    },
    ['hip replacement 2015', 'replacement 2015-06-02'],
  ],
  [
    'a morning and an evening are two occasions',
    { '03-04': 'A {dose|B in:a} {yesterday morning|TIME #a} and a {dose|B in:b} {yesterday evening|TIME #b}.' },
    ['dose 2019-03-03TMO', 'dose 2019-03-03TEV'],
  ],
  [
    "daily notes of yesterday's dose do not conflict",
    { '03-05': 'A {dose|B in:d} {yesterday|DATE #d}.', '03-06': 'A {dose|B in:d} {yesterday|DATE #d}.' },
    ['dose 2019-03-04', 'dose 2019-03-05'],
  ],
  [
    'one start that two dates contain is a conflict',
    {
      '09-01': 'Date: {February 10|DATE #a}. She {started|B asp in:a in:b initiates:x} {Xeloda|O #x} {today|DATE #b}.',
    },
    ['xeloda begins-on 2019-02-10 ⚠ 2019-09-01', 'xeloda begins-on 2019-09-01 ⚠ 2019-02-10'],
  ],
  [
    'denials neither give way nor conflict with each other',
    {
      '06-01': 'No {fever|B neg in:d} in {March|DATE #d}. No {fever|B neg in:e} on {March 4|DATE #e}.',
      '06-02': 'No {fever|B neg in:d} on {April 5|DATE #d}.',
    },
    ['fever 2019-03-04 negated', 'fever 2019-03 negated', 'fever 2019-04-05 negated'],
  ],
  [
    'a denial conflicts with what happened within it, up to its note',
    {
      '03-10': 'No {fever|B neg in:d} in {March 2019|DATE #d}.',
      '06-01': 'A {fever|B in:a} on {March 4|DATE #a} and a {fever|B in:b} on {March 20|DATE #b}.',
    },
    ['fever 2019-03 negated ⚠ affirmed 2019-03-04', 'fever 2019-03-04 ⚠ negated 2019-03', 'fever 2019-03-20'],
  ],
  [
    'dates that a BEFORE link contradicts',
    { '06-01': 'A {CT|B #c in:a} on {3/9/2019|DATE #a}, then a {biopsy|B in:b after:c} on {3/2/2019|DATE #b}.' },
    ['biopsy 2019-03-02 ⚠ after 2019-03-09', 'ct 2019-03-09 ⚠ before 2019-03-02'],
  ],
  [
    'an end before its start',
    { '06-01': '{Keflex|B begins:a ends:b} from {3/9/2019|DATE #a} to {3/2/2019|DATE #b}.' },
    ['keflex ends-on 2019-03-02 ⚠ begins 2019-03-09', 'keflex begins-on 2019-03-09 ⚠ ends 2019-03-02'],
  ],
  [
    'what is past cannot come after its note',
    { '03-01': 'A {CT|B in:d} on {4/2/2019|DATE #d}.' },
    ['ct 2019-04-02 undecided ⚠ later than its note'],
  ],
  [
    'a duration that misses its end',
    {
      '06-01':
        '{Keflex|B begins:a ends:b overlap:c} for {7 days|DURATION #c}, {3/2/2019|DATE #a} to {4/9/2019|DATE #b}.',
    },
    ['keflex begins-on 2019-03-02', 'keflex lasts P7D ⚠ ends 2019-04-09', 'keflex ends-on 2019-04-09'],
  ],
  [
    'two durations from one start',
    {
      '06-01': '{Keflex|B begins:a overlap:c} for {7 days|DURATION #c} from {3/2/2019|DATE #a}.',
      '06-02': '{Keflex|B begins:a overlap:c} for {10 days|DURATION #c} from {3/2/2019|DATE #a}.',
    },
    ['keflex begins-on 2019-03-02', 'keflex lasts P7D ⚠ P10D', 'keflex lasts P10D ⚠ P7D'],
  ],
  [
    'a duration beyond the calendar has no row',
    { '06-01': 'A {cough|BO overlap:c} for {999999 years|DURATION #c}.' },
    [],
  ],
  [
    'the items of a list borrow their month and year',
    {
      '06-01': '{Infusions|B overlap:a overlap:b overlap:c} on {5|DATE #a}, {12|DATE #b} and {19 March 2018|DATE #c}.',
    },
    ['infusions 2018-03-05', 'infusions 2018-03-12', 'infusions 2018-03-19'],
  ],
  [
    'a duration that has yet to pass is a plan',
    { '03-03': '{Keflex|O begins:a overlap:c} for {7 days|DURATION #c} from {yesterday|DATE #a}.' },
    ['keflex begins-on 2019-03-02', 'keflex lasts P7D planned'],
  ],
])('%s', (_, notes, expected) => {
  expect(say(read(notes)).sort()).toEqual(expected.sort());
});

test("a relative's event is never the patient's", () => {
  const facts = read({
    '06-01': 'Her mother had a {stroke|B fam in:d} on {March 4|DATE #d}, and her donor a {stroke|B other in:d}.',
    '06-02': 'She had a {stroke|B in:d} in {March|DATE #d}.',
  });
  expect(tableOf(facts).map((row) => [row.experiencer, row.date, row.conflict])).toEqual([
    ['PATIENT', '2019-03', ''],
    ['FAMILY', '2019-03-04', ''],
    ['OTHER', '2019-03-04', ''],
  ]);
  expect(triplesOf(facts).triples).toEqual([]);
});

test("a relative's event neither dates nor contradicts the patient's", () => {
  const facts = read({
    '06-01': `Her mother's {stay|B fam #s in:d} on {March 4|DATE #d} gave her a {migraine|B in:s}.
      A {fall|B in:e before:s} on {April 4|DATE #e}.`,
  });
  expect(tableOf(facts).map((row) => [row.event, row.experiencer, row.conflict])).toEqual([
    ['stay', 'FAMILY', ''],
    ['fall', 'PATIENT', ''],
  ]);
});

test.each(['Polarity', 'ContextualModality', 'DocTimeRel'])('an undecided %s makes no triple', (undecided) => {
  const facts = read({ '06-01': 'A {fever|B in:d}? On {March 4|DATE #d}.' }, { undecided });
  expect([say(facts), triplesOf(facts).triples]).toEqual([['fever 2019-03-04 undecided'], []]);
});

test('where the schema has no DocTimeRel, the date says what is planned', () => {
  const schema = { ...THYME, entities: THYME.entities.map((type) => ({ ...type, properties: [] })) };
  const markup = 'A {CT|B in:a}? On {3/4/2019|DATE #a}. An {MRI|B in:b}? On {9/4/2019|DATE #b}.';
  expect(say(read({ '06-01': markup }, { schema, undecided: 'DocTimeRel' }))).toEqual([
    'ct 2019-03-04',
    'mri 2019-09-04 planned',
  ]);
});

test('each date of a list is a row, which does not date what the event holds', () => {
  const days = Array.from({ length: 12 }, (_, i) => dayOf(14 * i));
  const list = days.map((day, i) => `{${day}|DATE #d${i}}`).join(', ');
  const links = days.map((_, i) => `overlap:d${i}`).join(' ');
  const facts = read({
    '06-01': `In {2019|DATE #y}, an {infusion|BO #i in:y ${links}} on ${list}, once with a {rash|B in:i}.`,
    '07-01': 'An {infusion|B in:d} on {1/15/2019|DATE #d}.',
  });
  expect(say(facts.filter(({ event }) => event === 'infusion'))).toEqual(
    days.map((day) => `infusion ${day}${day > '2019-06-01' ? ' planned' : ''}`),
  );
  expect(say(facts.filter(({ event }) => event === 'rash'))).toEqual(['rash 2019']);
});

test('the table has durations, and the first and last day that each value allows', () => {
  const facts = read({
    '06-01': `A {fall|B in:a} in {2016|DATE #a}. A {CT|B in:b} on {3/4/2019 2:30 PM|TIME #b}.
      {Keflex|B begins:c overlap:d} for {7 days|DURATION #d} from {February 2019|DATE #c}.
      A {cough|BO overlap:e} for {3 weeks|DURATION #e}.`,
  });
  expect(tableOf(facts).map((row) => [row.relation, row.date, row.date_min, row.date_max].join(' '))).toEqual([
    'contains-1 2016 2016-01-01 2016-12-31',
    'begins-on 2019-02 2019-02-01 2019-02-28',
    'lasts P7D 2019-02-01 2019-03-06',
    'contains-1 2019-03-04T14:30 2019-03-04 2019-03-04',
    'lasts P3W 2019-05-12 2019-06-01',
  ]);
  expect(lines(facts)).toEqual(['2016', '7 days from 2019-02', '2019-03-04 14:30', '3 weeks as of 2019-06-01']);
});
