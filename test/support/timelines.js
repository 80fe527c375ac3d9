// Notes as the timeline reads them, and made-up histories told over several of them.
import fc from 'fast-check';
import Papa from 'papaparse';
import { parseMarkup } from '../../server/core/annotation/markup';
import { THYME } from '../../server/core/annotation/schema';
import { NO_DECISIONS } from '../../server/core/annotation/work';
import { contextOf, NO_PROPOSAL, viewOf } from '../../server/core/editing/view';
import { statementsOf } from '../../server/core/timeline/statements';
import { CSV_HEADER, csvRows } from '../../server/core/timeline/tables';

/** Every label is confirmed. An event that is followed by "?" has lost the value that `undecided` names. */
export function noteOf(name, date, markup, { undecided, schema = THYME } = {}) {
  const { text, annotations } = parseMarkup(markup, name);
  const entities = annotations.entities.map((entity) =>
    text[entity.span[0].end] === '?' ? { ...entity, properties: { ...entity.properties, [undecided]: '' } } : entity,
  );
  const context = contextOf(text, { schema, withLinks: true }, { tableDate: date });
  const view = viewOf(context, { annotations: { ...annotations, entities }, decisions: NO_DECISIONS }, NO_PROPOSAL);
  return statementsOf({ note: name, path: name, context, view, takesSuggestions: false });
}

export const tableOf = (facts) =>
  Papa.parse(CSV_HEADER + csvRows('p', facts), { header: true, skipEmptyLines: true }).data;

/** Days count from the start of 2019. */
export const dayOf = (day) => new Date(Date.UTC(2019, 0, 1 + day)).toISOString().slice(0, 10);

const EVENTS = [
  ['', 'colectomy'],
  ['', 'CT'],
  ['hip ', 'replacement'],
  ['knee ', 'replacement'],
];
const DRUGS = ['FOLFOX', 'warfarin'];
const PHASES = { start: 'initiates', restart: 'reinitiates', stop: 'terminates' };
const ASIDES = { neg: 'B neg', hyp: 'B hyp', fam: 'B fam', other: 'B other', undecided: 'B' };

const step = fc.record({
  gap: fc.integer({ min: 4, max: 40 }),
  what: fc.nat(EVENTS.length + DRUGS.length - 1),
  /** Whether it was planned in the note before, and by how many days the plan was off. */
  slip: fc.option(fc.integer({ min: -1, max: 9 })),
  /** Earlier steps that this one's note tells again, and to how many characters of their date. */
  recaps: fc.array(fc.tuple(fc.nat(), fc.constantFrom(10, 7, 4)), { maxLength: 3 }),
  aside: fc.option(fc.constantFrom(...Object.keys(ASIDES))),
  /** The days of a cough that has gone on until the note. */
  cough: fc.option(fc.integer({ min: 2, max: 20 }), { freq: 2 }),
});

function sentence({ what, phase }, date, tags, mark = '') {
  const id = sentence.count++;
  const time = `{${date.length === 7 ? `${date.slice(5)}/${date.slice(0, 4)}` : date}|DATE #d${id}}`;
  if (!phase) return `A ${EVENTS[what][0]}{${EVENTS[what][1]}|${tags} in:d${id}}${mark} on ${time}.`;
  const drug = `{${DRUGS[what - EVENTS.length]}|${tags} #e${id}}${mark}`;
  return `${drug} to {${phase}|${tags[0]} asp ${PHASES[phase]}:e${id} in:d${id}} on ${time}.`;
}
sentence.count = 0;

/**
 * Each step happens, and is told on the next day. `truth` has what happened, as `[phrase, relation, day]`, and `courses` each
 * drug's start with its stop. An aside tells of the same event three days later, as something that did not happen to the patient.
 */
function tell(steps) {
  let day = 0;
  const last = new Map();
  const happenings = steps.map((each) => {
    const before = last.get(each.what);
    const phase = each.what >= EVENTS.length && (!before ? 'start' : before.phase === 'stop' ? 'restart' : 'stop');
    const phrase = (EVENTS[each.what]?.join('') ?? DRUGS[each.what - EVENTS.length]).toLowerCase();
    const happening = { ...each, phase, phrase, before, day: (day += each.gap + 1) };
    last.set(each.what, happening);
    return happening;
  });
  const notes = happenings.flatMap((each, i) => {
    const next = happenings[i + 1];
    const sentences = [
      sentence(each, dayOf(each.day), 'B'),
      ...each.recaps.map(([n, length]) => {
        const earlier = happenings[n % (i + 1)];
        const phase = earlier.phase === 'restart' && n % 3 > 0 ? 'start' : earlier.phase;
        return sentence({ ...earlier, phase }, dayOf(earlier.day).slice(0, length), 'B');
      }),
      next && next.slip !== null ? sentence(next, dayOf(Math.max(each.day + 2, next.day - next.slip)), 'A') : '',
      each.cough ? `A {cough|BO overlap:c} for {${each.cough} days|DURATION #c}.` : '',
    ];
    const note = noteOf(`n${i}`, dayOf(each.day + 1), sentences.join('\n'));
    if (!each.aside) return [note];
    const aside = sentence(each, dayOf(each.day + 3), ASIDES[each.aside], each.aside === 'undecided' ? '?' : '');
    return [note, noteOf(`aside${i}`, dayOf(each.day + 4), aside, { undecided: 'Polarity' })];
  });
  const relationOf = ({ phase }) => (!phase ? 'contains-1' : phase === 'stop' ? 'ends-on' : 'begins-on');
  return {
    notes,
    truth: happenings.map((each) => [each.phrase, relationOf(each), dayOf(each.day)]),
    courses: happenings
      .filter(({ phase }) => phase === 'stop')
      .map(({ phrase, before, day }) => `${phrase} ${dayOf(before.day)} to ${dayOf(day)}`),
  };
}

/** True stories, with plans that slip, recaps, restarts and repeats. `shuffled` has the same notes in another order. */
export function stories(count) {
  return fc
    .sample(fc.array(step, { minLength: 1, maxLength: 10, size: 'max' }), { numRuns: count, seed: 1 })
    .map((steps, seed) => {
      const story = tell(steps);
      const all = fc.shuffledSubarray(story.notes, { minLength: story.notes.length });
      return { ...story, shuffled: fc.sample(all, { numRuns: 1, seed })[0] };
    });
}

/** Notes that say anything of one event within a few weeks, and so overlap and contradict each other. Some have no date. */
export function muddles(count) {
  const claim = fc.record({
    what: fc.constantFrom(2, 3, 4),
    phase: fc.constantFrom(...Object.keys(PHASES)),
    day: fc.integer({ min: 27, max: 34 }),
    length: fc.constantFrom(10, 10, 7, 4),
    tags: fc.constantFrom('B', 'B', 'B', 'A', 'O', 'B neg', 'B fam', 'B hedge'),
    mark: fc.constantFrom('', '', '', '?'),
  });
  const note = fc.tuple(fc.option(fc.integer({ min: 25, max: 45 })), fc.array(claim, { minLength: 1, maxLength: 4 }));
  const say = ({ what, phase, day, length, tags, mark }) =>
    sentence({ what, phase: what === 4 && phase }, dayOf(day).slice(0, length), tags, mark);
  return fc.sample(fc.array(note, { minLength: 2, maxLength: 8 }), { numRuns: count, seed: 2 }).map((told) => {
    const notes = told.map(([day, claims], i) =>
      noteOf(`n${i}`, day === null ? undefined : dayOf(day), claims.map(say).join('\n'), { undecided: 'DocTimeRel' }),
    );
    return { notes, shuffled: notes.toReversed() };
  });
}
