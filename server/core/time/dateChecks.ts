// What a note's dates contradict, and why some cannot be read.
import {
  entityKey,
  resolveLinks,
  VALUE,
  type Annotations,
  type Entity,
  type EntityKey,
} from '../annotation/annotations';
import { findProblems, namer, problem, type Problem } from '../annotation/checks';
import type { Work } from '../annotation/work';
import { memoizeLast } from '../base/memoize';
import { plural } from '../base/plural';
import { fitsText, type Range } from '../text/span';
import { datedEvents, type DatedEvent, type Relation } from './datedEvents';
import type { Dating } from './dating';
import { readTimes, type Readings } from './reader';
import type { Marked, Story } from './story';
import { periodOf, type Period } from './value';

const SET_ORDER = 'Set dateOrder in chronolens.json to day-first or month-first.';
const TABLE_DATE_UNREAD =
  "The note's date in notes.csv cannot be read. Write it as 2019-03-04, or set dateOrder in chronolens.json.";

function rivalMessage({ isUsed }: NonNullable<Readings['rivalDate']>): string {
  return isUsed
    ? "The note's confirmed DOCTIME differs from its date in notes.csv, which is not used. Correct one of them."
    : "The note's header has another date than notes.csv, whose date is used. Correct the table, or reject the DOCTIME.";
}

/** For commands whose results hold dates. */
export function datingWarnings({ order = 'month-first' }: Dating, readings: Readings): string[] {
  const { misordered, ambiguous, isTableDateUnread, rivalDate, outdated, dated } = readings;
  return [
    misordered.length > 0 &&
      `${plural(misordered.length, 'date')} cannot be read ${order}, so some have no value. ${SET_ORDER}`,
    ambiguous.length > 0 &&
      `${plural(ambiguous.length, 'date')} could be in either order, and the note's header or notes.csv has the day first. ${SET_ORDER}`,
    isTableDateUnread && TABLE_DATE_UNREAD,
    rivalDate && rivalMessage(rivalDate),
    outdated.length > 0 &&
      `${plural(outdated.length, 'value is', 'values are')} no longer confirmed, since the note's date or dateOrder has changed.`,
    dated.unsure.length > 0 &&
      `${plural(dated.unsure.length, 'confirmed value differs', 'confirmed values differ')} from what the note's date and dateOrder give. The check command lists them.`,
  ].filter((warning) => typeof warning === 'string');
}

export interface DatedText {
  readonly text: string;
  readonly sentences: readonly Range[];
  readonly dating: Dating;
}

const marked = memoizeLast((entity: Entity): Marked => {
  const values = Object.entries(entity.properties).flatMap(([name, value]) =>
    value ? [{ name, value, confirmed: true }] : [],
  );
  return { type: entity.type, span: entity.span, key: entityKey(entity), confirmed: true, values };
});

/** What a person confirmed, with nothing suggested. */
export function storyOf({ text, sentences }: DatedText, annotations: Annotations): Story {
  const entities = annotations.entities.filter(({ span }) => fitsText(span, text)).map((entity) => marked(entity));
  return { text, sentences, entities, links: resolveLinks(annotations).map(({ ref }) => ref) };
}

/** The DocTimeRels that each relation allows, for a date before the document's and for one after it. */
const ALLOWED: Record<Relation, readonly [before: string[], after: string[]]> = {
  'contains-1': [['BEFORE'], ['AFTER']],
  'begins-on': [['BEFORE/OVERLAP', 'BEFORE', 'OVERLAP'], ['AFTER']],
  'ends-on': [['BEFORE'], ['OVERLAP', 'BEFORE/OVERLAP', 'AFTER']],
};
const SAID: Record<Relation, string> = { 'contains-1': 'lies in', 'begins-on': 'begins on', 'ends-on': 'ends on' };
const RELATIONS = new Set(Object.values(ALLOWED).flat(2));

class DateChecks {
  private readonly readings: Readings;
  private readonly dated: Map<EntityKey, DatedEvent[]>;
  private readonly byKey: ReadonlyMap<EntityKey, Entity>;
  private readonly name: (entity: Entity) => string;

  constructor(
    private readonly note: DatedText,
    private readonly work: Work,
    private readonly quote: boolean,
  ) {
    const story = storyOf(note, work.annotations);
    this.readings = readTimes(story, note.dating, work.decisions);
    this.dated = datedEvents(story, this.readings);
    this.byKey = new Map(work.annotations.entities.map((entity) => [entityKey(entity), entity]));
    this.name = namer(note.text, quote);
  }

  unread(): Problem[] {
    const { order = 'month-first', problem: unreadable } = this.note.dating;
    const { rivalDate, ambiguous } = this.readings;
    const docTime = rivalDate && this.byKey.get(rivalDate.key);
    const either = `could be in either order, and the note's header or notes.csv has the day first. ${SET_ORDER}`;
    return [
      ...(unreadable ? [problem('no-dates', 'warning', `Some dates have no value. ${unreadable}`, [])] : []),
      ...(this.readings.isTableDateUnread ? [problem('no-dates', 'warning', TABLE_DATE_UNREAD, [])] : []),
      ...(rivalDate ? [problem('two-dates', 'warning', rivalMessage(rivalDate), docTime ? [docTime] : [])] : []),
      ...ambiguous
        .map((key) => this.entity(key))
        .map((time) => problem('date-order', 'warning', `${this.name(time)} ${either}`, [time])),
      ...this.readings.misordered
        .map((key) => this.entity(key))
        .filter(({ properties }) => !this.note.dating.order || !properties[VALUE])
        .map((time) => {
          const advice = this.note.dating.order
            ? 'as dateOrder in chronolens.json says. Type its value'
            : "so this note's ambiguous dates have no value. Set dateOrder in chronolens.json to day-first or month-first";
          return problem('date-order', 'warning', `${this.name(time)} cannot be read ${order}, ${advice}.`, [time]);
        }),
    ];
  }

  /** The first cure is the value that the time has by now, and the second the one that it had. */
  outdated(): Problem[] {
    const { outdated, dated, times } = this.readings;
    const found = (key: EntityKey, fault: string): Problem => {
      const time = this.entity(key);
      const allowed = [times.get(key)?.read, time.properties[VALUE]].filter((value) => value !== undefined);
      return { ...problem('outdated-value', 'warning', `The value of ${this.name(time)} ${fault}.`, [time]), allowed };
    };
    return [
      ...outdated.map((key) => found(key, "is no longer confirmed, since the note's date or dateOrder has changed")),
      ...dated.unsure.map((key) =>
        found(key, "differs from what the note's date and dateOrder give. Correct it, or set it again if it is right"),
      ),
    ];
  }

  docTimeRels(): Problem[] {
    const now = periodOf(this.readings.documentDate);
    if (!now) return [];
    return [...this.dated.values()].flatMap((dates) =>
      dates.flatMap((dated) => this.docTimeRel(dated, now)).slice(0, 1),
    );
  }

  befores(): Problem[] {
    const bounding = (key: EntityKey): DatedEvent[] => this.dated.get(key) ?? [];
    return resolveLinks(this.work.annotations).flatMap((resolved) => {
      const { ref, source, target } = resolved;
      if (ref.type !== 'BEFORE') return [];
      // If A is before B, every date of A is before every date of B, whatever their relations.
      for (const first of bounding(ref.source)) {
        const second = bounding(ref.target).find(({ period }) => period.end <= first.period.start);
        if (!second) continue;
        const message = `${this.name(source)} BEFORE ${this.name(target)}, but ${this.time(first)} is after ${this.time(second)}.`;
        return [problem('before-dates', 'warning', message, [], [resolved])];
      }
      return [];
    });
  }

  private docTimeRel(dated: DatedEvent, now: Period): Problem[] {
    const event = this.entity(dated.event.key);
    const { DocTimeRel: given = '' } = event.properties;
    const side = dated.period.end <= now.start ? 0 : dated.period.start >= now.end ? 1 : undefined;
    if (side === undefined || dated.isPartial || !RELATIONS.has(given) || ALLOWED[dated.relation][side].includes(given))
      return [];
    const where = `${SAID[dated.relation]} ${this.time(dated)}, which is ${side ? 'after' : 'before'} the document time`;
    const message = `${this.name(event)} is ${given}, but ${where}.`;
    return [{ ...problem('doctimerel-date', 'warning', message, [event]), allowed: ALLOWED[dated.relation][side] }];
  }

  private entity(key: EntityKey): Entity {
    return this.byKey.get(key) as Entity;
  }

  /** A date is as private as the words that it was read from. */
  private time({ time, value }: DatedEvent): string {
    return `${this.name(this.entity(time))}${this.quote ? ` (${value})` : ''}`;
  }
}

const problemsIn = memoizeLast((note: DatedText, work: Work, quote: boolean): Problem[] => {
  const dates = new DateChecks(note, work, quote);
  return [
    ...findProblems(work.annotations, note.text, quote),
    ...dates.unread(),
    ...dates.outdated(),
    ...dates.docTimeRels(),
    ...dates.befores(),
  ];
});

/** Every problem of some work. Messages quote the note only where `quote` is set. */
export function problemsOf(note: DatedText, work: Work, quote: boolean = false): Problem[] {
  return problemsIn(note, work, quote);
}
