// From a patient's notes to their facts. The screen and every export show this one function's result.
import { addTo, groupBy } from '../base/collections';
import { conflictsAmong } from './conflicts';
import { isWithin, mayBeSame } from './phrases';
import type { Source, Statement } from './statements';

export interface Evidence extends Source {
  /** It gives the fact's very date, or a vaguer one, or it is a plan that the fact fulfils. */
  readonly role: 'exact' | 'vaguer' | 'plan';
}

/** Its `source` is the mention that gave it its date. */
export interface Fact extends Statement {
  /** The exact ones come first. */
  readonly sources: readonly Evidence[];
}

/** A statement that may tell of several facts is evidence for this many, so that the result grows only as the notes do. */
const MOST_FACTS = 5;

const RELATIONS = ['begins-on', 'lasts', 'contains-1', 'ends-on'];
const PLANS_LAST = ['no', '', 'yes'];
const PART_OF_DAY = /T[A-Z]{2}$/;

const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
const mentionOf = ({ path }: Source, key: string): string => `${path}\n${key}`;

/** The statements that are being gathered into one fact. The first gives its date. */
class Draft {
  private readonly exact: Statement[];
  private readonly others: (readonly [Statement, Evidence['role']])[] = [];
  /** The one that says most. The hip's replacement must not follow the knee's into a plain "replacement". */
  phrase: string;
  private confirmed: boolean;

  constructor(readonly first: Statement) {
    this.exact = [first];
    this.phrase = first.phrase;
    this.confirmed = first.confirmed;
  }

  /** Undefined if the statement cannot be telling of this fact. */
  roleOf(told: Statement): Evidence['role'] | undefined {
    const { first } = this;
    if (told.start > first.start || told.end < first.end || !mayBeSame(told.phrase, this.phrase)) return undefined;
    const isSameDate = told.value === first.value && told.start === first.start && told.end === first.end;
    if (isSameDate && told.planned === first.planned) return 'exact';
    if ((told.confirmed && !this.confirmed) || !(isSameDate || givesWay(told, first))) return undefined;
    if (told.planned === first.planned) return 'vaguer';
    return told.planned === 'yes' && first.planned === 'no' && this.fulfils(told) ? 'plan' : undefined;
  }

  add(told: Statement, role: Evidence['role']): void {
    if (role === 'exact') this.exact.push(told);
    else this.others.push([told, role]);
    if (isWithin(this.phrase, told.phrase)) this.phrase = told.phrase;
    this.confirmed ||= role === 'exact' && told.confirmed;
  }

  /** Only the statements with its very date vouch for it. */
  finish(): Fact {
    const { exact, confirmed } = this;
    const all = [...exact.map((told) => [told, 'exact'] as const), ...this.others];
    return {
      ...this.first,
      isRestart: exact.some(({ isRestart }) => isRestart),
      isPartial: exact.some(({ isPartial }) => isPartial),
      confirmed,
      dateConfirmed: exact.some(({ dateConfirmed }) => dateConfirmed),
      conflicts: all.flatMap(([{ conflicts }]) => conflicts),
      sources: groupBy(all, ([{ source }]) => mentionOf(source, source.key)).map(([[{ source }, role]]) => ({
        ...source,
        role,
      })),
    };
  }

  /** What had been told before a plan was made is another occasion, unless the plan is an old one that was copied forward. */
  private fulfils({ end, source: { path, written } }: Statement): boolean {
    if (written && end <= +written.start) return true;
    return this.exact.every(
      ({ source }) => source.path !== path && !(Number(source.written?.start) < Number(written?.start)),
    );
  }
}

/** Whether a statement adds nothing to a sharper one within its date. */
function givesWay(vague: Statement, sharp: Statement): boolean {
  // "No fever in March" says more than "no fever on March 4", and two relatives may each have had a stroke.
  if (vague.polarity !== 'POS' || vague.experiencer !== 'PATIENT') return false;
  if (vague.relation === 'lasts') return vague.value === sharp.value;
  if (PART_OF_DAY.test(vague.value) && PART_OF_DAY.test(sharp.value)) return false;
  // A note reports only what came before it, and plans only what comes after.
  const { written } = vague.source;
  return !written || (vague.planned === 'yes' ? sharp.end > +written.start : sharp.start < +written.end);
}

/** No two statements of different mentions tie, so the order of the notes cannot matter. */
function sharpestFirst(a: Statement, b: Statement): number {
  const day = ({ source }: Statement): number => Number(source.written?.start ?? 0);
  return (
    PLANS_LAST.indexOf(a.planned) - PLANS_LAST.indexOf(b.planned) ||
    a.end - a.start - (b.end - b.start) ||
    b.value.length - a.value.length ||
    b.phrase.length - a.phrase.length ||
    day(a) - day(b) ||
    compareText(a.source.path, b.source.path) ||
    a.source.earlier.length - b.source.earlier.length ||
    a.source.start - b.source.start
  );
}

/** Keeps a mention out of the facts of those that its note puts before or after it, and on the right side of them. */
function keepsOrder(source: Source, placed: ReadonlyMap<string, readonly Draft[]>): (draft: Draft) => boolean {
  const [earlier, later] = [source.earlier, source.later].map((keys) =>
    keys.flatMap((key) => placed.get(mentionOf(source, key)) ?? []),
  );
  const taken = new Set([...earlier, ...later]);
  const from = earlier.reduce((last, { first }) => Math.max(last, first.start), -Infinity);
  const until = later.reduce((soonest, { first }) => Math.min(soonest, first.end), Infinity);
  return (draft) => !taken.has(draft) && draft.first.end > from && draft.first.start < until;
}

/** A restart may be retold as a start, but the first start is never one. `firstOver` is when that had passed. */
function agreeOnRestart(a: Statement, b: Statement, firstOver: number): boolean {
  return a.isRestart === b.isRestart || (a.isRestart ? b : a).start >= firstOver;
}

/** The statements differ only in date, phrase and whether they are plans. */
function gather(statements: readonly Statement[]): Fact[] {
  const drafts: Draft[] = [];
  const placed = new Map<string, Draft[]>();
  const firstOver = statements.reduce(
    (time, { end, planned }) => (planned === 'no' ? Math.min(time, end) : time),
    Infinity,
  );
  for (const told of statements.toSorted(sharpestFirst)) {
    const { source } = told;
    const isInOrder = keepsOrder(source, placed);
    const fits = drafts
      .filter((draft) => draft.roleOf(told) && isInOrder(draft))
      .filter(({ first }) => first.value === told.value || agreeOnRestart(told, first, firstOver))
      .sort((a, b) => a.first.start - b.first.start);
    // One that is told apart from others, by a link or by its words, leaves the remaining facts to them.
    const isOneOfSeveral = source.earlier.length > 0 || fits.some(({ phrase }) => !isWithin(told.phrase, phrase));
    const chosen =
      source.later.length > 0 ? fits.slice(0, 1) : isOneOfSeveral ? fits.slice(-1) : fits.slice(0, MOST_FACTS);
    for (const draft of chosen) draft.add(told, draft.roleOf(told) as Evidence['role']);
    if (chosen.length === 0) {
      chosen.push(new Draft(told));
      drafts.push(chosen[0]);
    }
    for (const draft of chosen) addTo(placed, mentionOf(source, source.key), draft);
  }
  return drafts.map((draft) => draft.finish());
}

function inOrder(a: Fact, b: Fact): number {
  return (
    a.start - b.start ||
    a.end - b.end ||
    RELATIONS.indexOf(a.relation) - RELATIONS.indexOf(b.relation) ||
    compareText(a.phrase, b.phrase) ||
    compareText(a.source.path, b.source.path) ||
    a.source.start - b.source.start ||
    compareText(kindOf(a), kindOf(b))
  );
}

/** What must be the same for two statements to be of one event. */
export function kindOf({ event, polarity, modality, experiencer }: Statement): string {
  return JSON.stringify([event, polarity, modality, experiencer]);
}

/**
 * Takes each note's `statementsOf`, and gives the facts in order of time. test/timeline/promises.test.js tries each promise.
 *
 * 1. The order of the notes does not matter.
 * 2. Nothing is invented: some note states each fact, with that very date and standing.
 * 3. Nothing is lost: each statement is evidence for a fact whose date lies within its own.
 * 4. What is planned, denied, hypothetical, someone else's or undecided stays so, and never dates what happened. A plan that
 *    was kept is evidence for what happened. One that slipped remains a plan.
 * 5. One occasion is one fact, with the sharpest date that it was given, however often it is retold.
 * 6. Two occasions are two facts, if their dates differ, or a link orders them, or one came after the other was written of.
 * 7. Facts that contradict each other all stay, and each names its conflict. A story that is told truly has none.
 * 8. What people confirmed never gives way to what is only suggested.
 * 9. The result grows only as the statements do.
 */
export function factsOf(notes: readonly (readonly Statement[])[]): Fact[] {
  return groupBy(notes.flat(), ({ event }) => event)
    .flatMap((statements) => {
      const facts = groupBy(statements, (told) => kindOf(told) + told.relation)
        .flatMap(gather)
        .sort(inOrder);
      const conflicts = conflictsAmong(facts);
      return facts.map((fact, i) => ({ ...fact, conflicts: conflicts[i] }));
    })
    .sort(inOrder);
}
