// What one note says of when its events happened, mention by mention.
import { isTime, linkKey, type EntityKey, type ItemKey, type LinkRef } from '../annotation/annotations';
import { PATIENT } from '../annotation/experiencer';
import { baseType, isContainment } from '../annotation/linkTypes';
import { TimeOrder } from '../annotation/order';
import type { Decisions } from '../annotation/work';
import { addTo, groupBy } from '../base/collections';
import type { NoteContext, NoteView, ShownEntity, ShownLink } from '../editing/view';
import { sentenceKeys } from '../text/copies';
import { extent, spanText } from '../text/span';
import { datedEvents, stepsOf, type DatedEvent, type Relation } from '../time/datedEvents';
import { valueNamed } from '../time/story';
import { isDuration, periodOf, type Period } from '../time/value';
import { countFrom, countUpTo, disagrees, runsPast } from './durations';
import { phrasesOf, wordsOf } from './phrases';
import { experiencerOf, hasHappened, standingOf, type Standing } from './standing';

export interface NoteName {
  readonly note: string;
  readonly path: string;
}

export interface ViewedNote extends NoteName {
  readonly context: NoteContext;
  readonly view: NoteView;
  /** Whether a value counts that was suggested, and that nobody confirmed. */
  readonly takesSuggestions: boolean;
  readonly decisions?: Decisions;
  readonly isCompleted?: boolean;
}

/** Where an event is named. */
export interface Source extends NoteName {
  readonly key: EntityKey;
  readonly start: number;
  readonly end: number;
  readonly phrase: string;
  /** The note's own day. */
  readonly written?: Period;
  /** The note's events of the same words that its links put before this one, and after it. */
  readonly earlier: readonly EntityKey[];
  readonly later: readonly EntityKey[];
}

export interface Statement extends Standing {
  /** In lower case, as is `phrase`. */
  readonly event: string;
  readonly phrase: string;
  /** `lasts` is that of an event with a duration, which is then its `value`. */
  readonly relation: Relation | 'lasts';
  readonly value: string;
  /** The date that a duration counts from: the event's start, its end, or the day of a note at which it still goes on. */
  readonly anchor?: { readonly relation: 'begins-on' | 'ends-on' | 'note'; readonly value: string };
  /** The earliest and the latest that the value allows, in milliseconds, with the end exclusive. */
  readonly start: number;
  readonly end: number;
  readonly isRestart: boolean;
  /** Whether the event may go on, or recur, outside this date or duration. */
  readonly isPartial: boolean;
  /** Whether people confirmed the event, the time and every link between them, and no value is only suggested. */
  readonly confirmed: boolean;
  /** Whether a person confirmed the time's value, too. */
  readonly dateConfirmed: boolean;
  /** What contradicts it: another date, or a few words such as `negated 2019-03-04`. */
  readonly conflicts: readonly string[];
  readonly source: Source;
  /** The entities and links that it rests on, from the event to its time. */
  readonly items: readonly ItemKey[];
  /** The same for the statement in a copy of its sentence. */
  readonly wording: string;
}

type Order = Pick<Source, 'earlier' | 'later'>;

const ONGOING = ['OVERLAP', 'BEFORE/OVERLAP'];

/** Without those by which someone else's event would date or contradict the patient's. An ALINK's verb shares its event's standing. */
function tellingLinks({ context: { schema }, view, takesSuggestions }: ViewedNote): ShownLink[] {
  return view.links.filter(({ ref, source, target }) => {
    if (ref.kind === 'ALINK' || isTime(source.type) || isTime(target.type)) return true;
    const [from, to] = [source, target].map((end) => experiencerOf(end, { schema, takesSuggestions }).value);
    if (from === to || from === '' || to === '') return true;
    return from === PATIENT ? isContainment(ref) : to !== PATIENT;
  });
}

/** Also through containers and third events. */
function ordersAmong(events: readonly ShownEntity[], links: readonly LinkRef[], text: string): Map<EntityKey, Order> {
  const orders = new Map(events.map(({ key }) => [key, { earlier: [] as EntityKey[], later: [] as EntityKey[] }]));
  if (!links.some(({ type }) => type === 'BEFORE')) return orders;
  const order = new TimeOrder(links);
  for (const namesakes of groupBy(events, (event) => wordsOf(event, text))) {
    for (const { key } of namesakes.length > 1 ? namesakes : []) {
      const after = order.after(key);
      for (const other of namesakes.filter((each) => after.has(each.key))) {
        orders.get(key)?.later.push(other.key);
        orders.get(other.key)?.earlier.push(key);
      }
    }
  }
  return orders;
}

class StatementReader {
  private readonly dated: Map<EntityKey, DatedEvent[]>;
  private readonly phrases: Map<EntityKey, string>;
  private readonly orders: Map<EntityKey, Order>;
  private readonly events: ShownEntity[];
  /** By entity, the links that it is an end of. */
  private readonly links = new Map<ShownEntity, ShownLink[]>();
  private readonly now?: Period;
  private sentenceKeys?: string[];

  constructor(private readonly note: ViewedNote) {
    const { context, view } = note;
    const { entities, readings } = view;
    const links = tellingLinks(note);
    const refs = links.map(({ ref }) => ref);
    this.dated = datedEvents({ ...context, entities, links: refs }, readings);
    this.phrases = phrasesOf(view, context.text);
    // A verb such as "began" speaks only through its ALINK.
    const verbs = new Set(links.filter(({ ref }) => ref.kind === 'ALINK').map(({ source }) => source));
    this.events = entities.filter((event) => !isTime(event.type) && !verbs.has(event));
    const withDates = this.events.filter(({ key }) => this.dated.has(key));
    this.orders = ordersAmong(withDates, refs, context.text);
    for (const link of links) for (const end of [link.source, link.target]) addTo(this.links, end, link);
    this.now = periodOf(readings.documentDate);
  }

  read(): Statement[] {
    return this.events.flatMap((event) => {
      const dates = this.datesOf(event).map((dated) => this.dateOf(event, dated));
      const told = dates.map((date) => {
        const more = outOfTurn(date, dates);
        return more.length > 0 ? { ...date, conflicts: [...date.conflicts, ...more] } : date;
      });
      return [...told, ...this.durationOf(event, dates)];
    });
  }

  private datesOf({ key }: ShownEntity): DatedEvent[] {
    return this.dated.get(key) ?? [];
  }

  private dateOf(event: ShownEntity, dated: DatedEvent): Statement {
    const { relation, value, period, time, isPartial = false } = dated;
    const [about, tense] = this.about(event, stepsOf(dated));
    const { now } = this;
    const isAhead = now !== undefined && period.start >= now.end;
    // In "on warfarin until June" the event is present, and its end is still to come.
    const isStillToEnd =
      dated.link?.type === 'ENDS-ON' && ONGOING.includes(tense) && (now === undefined || period.end > now.end);
    const isImpossible = isAhead && tense === 'BEFORE';
    return Object.assign(about, {
      relation,
      value,
      start: +period.start,
      end: +period.end,
      isPartial,
      wording: this.wordingOf(event, relation, time),
      planned: isImpossible ? '' : isAhead || isStillToEnd ? 'yes' : about.planned,
      dateConfirmed: this.note.view.readings.times.get(time)?.confirmed ?? false,
      conflicts: [
        ...(isImpossible ? ['later than its note'] : []),
        ...this.outOfOrder(event, period),
        ...this.otherDatesOfVerb(event, dated),
      ],
    });
  }

  private wordingOf({ span, sentence }: ShownEntity, relation: string, time: EntityKey): string {
    const { context, view } = this.note;
    const { text, sentences } = context;
    this.sentenceKeys ??= sentenceKeys(text, sentences);
    const place = text.slice(sentences[sentence].start, extent(span).start).replace(/\s/g, '').length;
    const words = spanText((view.byKey.get(time) as ShownEntity).span, text);
    return [this.sentenceKeys[sentence], place, relation, words].join('\n');
  }

  /** One verb starts or stops an event once, so two dates that each contain that verb cannot both be true. */
  private otherDatesOfVerb(event: ShownEntity, dated: DatedEvent): string[] {
    const { link, relation, period, isPartial } = dated;
    if (link?.kind !== 'ALINK' || relation === 'contains-1' || isPartial) return [];
    return this.datesOf(event)
      .filter((other) => other.link === link && !other.isPartial)
      .filter((other) => other.period.end <= period.start || period.end <= other.period.start)
      .map(({ value }) => value);
  }

  /** The BEFORE links of the event that this date of it contradicts. */
  private outOfOrder(event: ShownEntity, { start, end }: Period): string[] {
    return (this.links.get(event) ?? []).flatMap(({ ref, source, target }) => {
      if (ref.type !== 'BEFORE') return [];
      const other =
        source === event
          ? this.datesOf(target).find(({ period }) => period.end <= start)
          : this.datesOf(source).find(({ period }) => period.start >= end);
      return other ? [`${source === event ? 'before' : 'after'} ${other.value}`] : [];
    });
  }

  /** It runs from the event's start, or up to its end, or up to the note if the event has gone on until then. */
  private durationOf(event: ShownEntity, dates: readonly Statement[]): Statement[] {
    const { times, documentDate } = this.note.view.readings;
    const [length] = (this.links.get(event) ?? []).flatMap((link) => {
      const time = link.source === event ? link.target : link.source;
      const { value = '', confirmed = false } = times.get(time.key) ?? {};
      const isLength = isDuration(value) && valueNamed(time, 'Class')?.value !== 'SET';
      return isLength && ['OVERLAP', 'CONTAINS'].includes(baseType(link.ref.type))
        ? [{ value, time: time.key, dateConfirmed: confirmed, confirmed: link.confirmed && time.confirmed }]
        : [];
    });
    if (!length) return [];
    const [own, tense] = this.about(event, []);
    const realFirst = [...dates.filter(hasHappened), ...dates];
    const [begins, ends] = ['begins-on', 'ends-on'].map((name) => realFirst.find(({ relation }) => relation === name));
    const bound = begins ?? ends;
    const value = bound?.value ?? (tense === 'BEFORE/OVERLAP' ? documentDate : undefined);
    const stretch = (begins ? countFrom : countUpTo)(value, length.value);
    const isAtOdds = begins && ends && disagrees(begins, ends, length.value);
    if (!value || !stretch || (begins && ends && !isAtOdds)) return [];
    // "Started yesterday, for seven days" has yet to last that long.
    const isUnfinished = begins && (this.now ? runsPast(begins, length.value, +this.now.end) : tense === 'OVERLAP');
    const about = bound ?? own;
    return [
      {
        ...about,
        ...stretch,
        relation: 'lasts',
        wording: this.wordingOf(event, 'lasts', length.time),
        value: length.value,
        anchor: { relation: begins ? 'begins-on' : ends ? 'ends-on' : 'note', value },
        planned: isUnfinished ? 'yes' : about.planned,
        isPartial: tense !== 'BEFORE',
        confirmed: length.confirmed && about.confirmed,
        dateConfirmed: length.dateConfirmed && (bound?.dateConfirmed ?? true),
        conflicts: isAtOdds ? [`ends ${ends.value}`] : [],
      },
    ];
  }

  /** All that does not depend on the date, but only on the way to it. */
  private about(
    event: ShownEntity,
    steps: readonly DatedEvent[],
  ): [
    about: Standing & Pick<Statement, 'event' | 'phrase' | 'isRestart' | 'confirmed' | 'source' | 'items'>,
    tense: string,
  ] {
    const { note, path, context, view, takesSuggestions } = this.note;
    const phase = steps.find(({ link }) => link?.kind === 'ALINK');
    const speakers = phase?.from ? [view.byKey.get(phase.from.event.key) as ShownEntity, event] : [event];
    const { polarity, modality, experiencer, planned, tense, isSuggested } = standingOf(speakers, {
      schema: context.schema,
      takesSuggestions,
    });
    const { key, span } = event;
    const items = [
      ...new Set([key, ...steps.flatMap((step) => [step.event.key, ...(step.link ? [linkKey(step.link)] : [])])]),
    ];
    const phrase = this.phrases.get(key) ?? '';
    const order = this.orders.get(key) ?? { earlier: [], later: [] };
    const about = {
      polarity,
      modality,
      experiencer,
      planned,
      event: wordsOf(event, context.text),
      phrase,
      isRestart: phase?.link?.type === 'REINITIATES',
      confirmed: !isSuggested && items.every((each) => view.byKey.get(each)?.confirmed),
      items,
      source: { note, path, key, ...extent(span), phrase, written: this.now, ...order },
    };
    return [about, tense];
  }
}

/** `dates` are all those of one mention, which cannot end before it first begins. */
function outOfTurn(date: Statement, dates: readonly Statement[]): string[] {
  if (date.relation === 'contains-1' || date.isRestart) return [];
  const alike = dates.filter(({ planned, polarity }) => planned === date.planned && polarity === date.polarity);
  const starts = alike.filter(({ relation, isRestart }) => relation === 'begins-on' && !isRestart);
  const early = alike.filter(
    ({ relation, end }) => relation === 'ends-on' && starts.every(({ start }) => end <= start),
  );
  if (starts.length === 0 || early.length === 0) return [];
  if (date.relation === 'begins-on') return [`ends ${early[0].value}`];
  return early.includes(date) ? [`begins ${starts[0].value}`] : [];
}

/** It keeps no hold on the note's view, so that thousands of notes can be read in turn. */
export function statementsOf(note: ViewedNote): Statement[] {
  return new StatementReader(note).read();
}
