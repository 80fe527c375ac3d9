// Which facts of one event cannot both be true. docs/timelines.md gives the rules in words.
import { DAY } from '../time/value';
import type { Evidence, Fact } from './facts';
import { isWithin, mayBeSame } from './phrases';
import { hasHappened } from './standing';

/** A fact names this many, and then says that there are more. A thousand undated notes would each name all the others. */
const MOST_CONFLICTS = 5;
const MORE = 'and more';

/** A fact with what its exact sources have in common. */
interface Told extends Fact {
  readonly exact: readonly Evidence[];
  readonly notes: ReadonlySet<string>;
  /** The days of those notes in order, as milliseconds. A note with no date may have been written at any later time. */
  readonly days: readonly number[];
  readonly found: Set<string>;
}

function toldOf(fact: Fact): Told {
  const exact = fact.sources.filter(({ role }) => role === 'exact');
  const days = exact.map(({ written }) => Number(written?.start ?? Infinity)).sort((a, b) => a - b || 0);
  return { ...fact, exact, notes: new Set(exact.map(({ path }) => path)), days, found: new Set(fact.conflicts) };
}

const lastDayOf = ({ days }: Told): number => days[days.length - 1];
const isFull = ({ found }: Told): boolean => found.size > MOST_CONFLICTS;

function record(fact: Told, conflict: string): void {
  if (!isFull(fact)) fact.found.add(conflict);
}

/** The earlier was written of before the later had passed, and whoever next wrote of either knew of the later. */
function wereToldInTurn(early: Told, late: Told): boolean {
  return early.days[0] < late.end && !early.days.some((day) => day >= late.end && day < late.days[0]);
}

/** When the event first stopped after this start, or first started again after this end. */
function nextTurn(early: Told, affirmed: readonly Told[]): number {
  const turn = affirmed.find((other) => {
    if (other.end <= early.start || !mayBeSame(early.phrase, other.phrase)) return false;
    if (early.relation === 'ends-on') return other.relation === 'begins-on' && other.planned === 'no';
    return other.relation === 'ends-on' ? other.planned === 'no' : other.anchor?.value === early.value;
  });
  return !turn ? Infinity : turn.relation === 'lasts' ? turn.end : turn.start;
}

/** Two dates, or two durations, for what may be one occasion. */
function findOtherDates(affirmed: readonly Told[]): void {
  const whole = affirmed.filter((fact) => hasHappened(fact) && !fact.isPartial);
  for (const [i, early] of whole.entries()) {
    const { relation } = early;
    const limit =
      relation === 'contains-1' ? lastDayOf(early) : relation === 'lasts' ? early.end : nextTurn(early, affirmed);
    for (let j = i + 1; j < whole.length && whole[j].start < limit; j++) {
      const late = whole[j];
      if (late.relation !== relation || (isFull(early) && isFull(late))) continue;
      const differ =
        relation === 'lasts'
          ? late.anchor?.value === early.anchor?.value && late.end - late.start !== early.end - early.start
          : late.start >= early.end && !late.isRestart && !(relation === 'contains-1' && wereToldInTurn(early, late));
      if (!differ || !mayBeSame(early.phrase, late.phrase) || late.exact.some(({ path }) => early.notes.has(path)))
        continue;
      record(early, late.value);
      record(late, early.value);
    }
  }
}

function areOrdered(a: Told, b: Told): boolean {
  return a.exact.some(({ path, earlier, later }) =>
    [...earlier, ...later].some((key) => b.exact.some((other) => other.path === path && other.key === key)),
  );
}

/** What happened within a time for which it is denied. A denial says nothing of the days after it was written. */
function findDenials(affirmed: readonly Told[], denials: readonly Told[]): void {
  const happened = affirmed.filter(({ planned, modality }) => planned === 'no' && modality === 'ACTUAL');
  for (const denial of denials) {
    for (const fact of happened) {
      if (fact.start < denial.start || fact.relation !== denial.relation || (isFull(fact) && isFull(denial))) continue;
      const isDenied = Math.min(fact.end, fact.days[0] + DAY) <= Math.min(denial.end, lastDayOf(denial) + DAY);
      if (!isDenied || !isWithin(denial.phrase, fact.phrase) || areOrdered(denial, fact)) continue;
      record(fact, `negated ${denial.value}`);
      record(denial, `affirmed ${fact.value}`);
    }
  }
}

/** For each of the facts, which are of one event and in order of time, its own conflicts and those with the others. */
export function conflictsAmong(facts: readonly Fact[]): string[][] {
  const all = facts.map(toldOf);
  const patients = all.filter(({ experiencer }) => experiencer === 'PATIENT');
  const affirmed = patients.filter((fact) => hasHappened({ ...fact, planned: 'no' }));
  findOtherDates(affirmed);
  findDenials(
    affirmed,
    patients.filter(
      ({ polarity, modality, planned }) => polarity === 'NEG' && modality === 'ACTUAL' && planned === 'no',
    ),
  );
  return all.map((fact) => [...[...fact.found].sort().slice(0, MOST_CONFLICTS), ...(isFull(fact) ? [MORE] : [])]);
}
