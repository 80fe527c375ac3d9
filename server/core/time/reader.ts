// Gives each time of a note its value, counted from its anchor.
import { entityKey, isTime, VALUE, type EntityKey } from '../annotation/annotations';
import { isContainment } from '../annotation/linkTypes';
import { DOCUMENT, type Anchor, type Decisions } from '../annotation/work';
import { spanText } from '../text/span';
import { Anchors, type ToldTime } from './anchors';
import { hasThreeNumbers, type DateOrder } from './calendar';
import { readExpression, type Sign, type Wording } from './expression';
import { docTimeOf } from './header';
import { plainWords } from './plainWords';
import { followsSoon, resolve } from './resolve';
import { placeTimes, valueNamed, type Story } from './story';
import { isFiner, NO_VALUE, periodOf, type Period } from './value';

/** What a project says of a note's dates. */
export interface Dating {
  readonly order?: 'month-first' | 'day-first';
  /** From notes.csv, as it is written there. */
  readonly tableDate?: string;
  readonly isTableDoubtful?: boolean;
  /** Why the project's files could not be read. */
  readonly problem?: string;
}

export interface Reading {
  /** The confirmed one, or else `read`. */
  readonly value?: string;
  readonly confirmed: boolean;
  /** What the rules make of its words. */
  readonly read?: string;
  /** Whether its value depends on an anchor, even if none was found. */
  readonly isRelative: boolean;
  readonly anchor?: Anchor;
  /** Whether it lies before, at or after its anchor. That is known even where its date is not. */
  readonly way?: Sign;
}

export interface Readings {
  readonly times: ReadonlyMap<EntityKey, Reading>;
  /** A day. */
  readonly documentDate?: string;
  readonly order: DateOrder;
  /** The dates that are written in another order than the project's. */
  readonly misordered: readonly EntityKey[];
  readonly isTableDateUnread: boolean;
}

/** For words that stand alone, as in a table's cell or a prompt. */
export function readAlone(words: string, order: DateOrder, documentDate?: string): string | undefined {
  const expression = readExpression({ words: plainWords(words), before: '', after: '', timeClass: '' }, order);
  const isOfDocument = expression && 'from' in expression && expression.from === 'document';
  return expression && resolve(expression, { anchor: isOfDocument ? periodOf(documentDate) : undefined });
}

function isMisordered(wording: Wording, order: 'month-first' | 'day-first'): boolean {
  const isDateIn = (each: DateOrder): boolean => readExpression(wording, each)?.kind === 'date';
  return hasThreeNumbers(wording.words) && !isDateIn(order) && isDateIn('doubtful');
}

function dayOf(value: string | undefined): string | undefined {
  const period = periodOf(value);
  return (period && !isFiner('day', period.grain) && period.start.toISODate()) || undefined;
}

/** A value that was confirmed while its year was unknown does not hide the year once the note has a date. */
function sharpens(value: string, vague: string): boolean {
  const fits = value.length === vague.length && [...vague].every((sign, i) => sign === 'X' || sign === value[i]);
  return fits && value !== vague && vague.startsWith('XXXX') && vague !== NO_VALUE;
}

const THIS_VISIT = /^(?:(?:the|this|her|his|their|current) )*(?:present|visit|evaluation|consult|appointment)/;
/** An event of another paragraph that lies further back than this is history, and no day is counted from it. */
const EPISODE = { years: 1 };

class Reader {
  readonly readings = new Map<EntityKey, Reading>();
  documentDate?: string;
  private readonly byKey: ReadonlyMap<EntityKey, ToldTime>;
  private readonly containers = new Map<EntityKey, EntityKey>();
  private readonly anchors: Anchors;

  constructor(
    story: Story,
    times: readonly ToldTime[],
    private readonly chosen: Decisions['anchors'],
  ) {
    this.byKey = new Map(times.map((time) => [time.entity.key, time]));
    this.anchors = new Anchors(story, times);
    for (const { source, target } of story.links.filter(isContainment))
      if (this.byKey.has(source) || !this.containers.has(target)) this.containers.set(target, source);
  }

  read(time: ToldTime): Reading {
    const { key } = time.entity;
    const known = this.readings.get(key);
    if (known) return known;
    const stored = valueNamed(time.entity, VALUE);
    const confirmed = stored?.confirmed ?? false;
    // Anchors that were chosen in a ring find this.
    this.readings.set(key, { value: stored?.value, confirmed, isRelative: true });
    const counted = this.count(time);
    const isKept = stored && !(counted.read && sharpens(counted.read, stored.value));
    const reading = isKept
      ? { ...counted, value: stored.value, confirmed }
      : { ...counted, value: counted.read, confirmed: false };
    this.readings.set(key, reading);
    return reading;
  }

  /** An event has the value of the time that contains it. */
  private valueOf(anchor: Anchor | undefined): string | undefined {
    if (anchor === DOCUMENT) return this.documentDate;
    const passed = new Set<EntityKey>();
    for (let key = anchor; key && !passed.has(key); key = this.containers.get(key)) {
      const time = this.byKey.get(key);
      if (time) return this.read(time).value;
      passed.add(key);
    }
    return undefined;
  }

  private periodAt(anchor: Anchor | undefined): Period | undefined {
    return periodOf(this.valueOf(anchor));
  }

  private count(time: ToldTime): Omit<Reading, 'value' | 'confirmed'> {
    const { expression } = time;
    if (!expression || expression.kind === 'fixed') return { read: expression?.value, isRelative: false };
    if (expression.kind === 'date' && expression.date.year !== undefined) {
      const near = this.periodAt(DOCUMENT);
      const setting = near
        ? { anchor: near, side: time.side }
        : { anchor: this.periodAt(this.anchors.inStory(time)?.entity.key) };
      return { read: resolve(expression, setting), isRelative: false };
    }
    const anchor = this.chosen[time.entity.key] ?? this.findAnchor(time);
    if (expression.kind === 'same') {
      const value = this.valueOf(anchor);
      return { read: value?.startsWith('P') ? undefined : value, isRelative: true, anchor, way: 0 };
    }
    const read = resolve(expression, { anchor: this.periodAt(anchor), side: anchor === DOCUMENT ? time.side : 1 });
    const way = expression.kind === 'offset' ? expression.way : undefined;
    return { read, isRelative: true, anchor, way };
  }

  private findAnchor(time: ToldTime): Anchor | undefined {
    const { expression } = time;
    if (!expression || expression.kind === 'fixed') return undefined;
    const { from } = expression;
    if (expression.kind === 'clock') return this.anchors.dayOf(time)?.entity.key;
    if (from === 'story') return this.anchors.inStory(time)?.entity.key;
    if (from === 'document') return this.storyYear(time) ?? DOCUMENT;
    const found = this.anchors.ofEvent(time, from.event);
    if (!found)
      return expression.kind === 'offset' && expression.way === -1 && THIS_VISIT.test(from.event)
        ? DOCUMENT
        : undefined;
    const [then, now] = [this.periodAt(found.entity.key), this.periodAt(DOCUMENT)];
    const isHistory = found.paragraph !== time.paragraph && then && now && then.end.plus(EPISODE) < now.start;
    return isHistory ? undefined : found.entity.key;
  }

  /** A month and day take their year from the paragraph's last date, if they come soon after it. */
  private storyYear(time: ToldTime): EntityKey | undefined {
    const { expression, side, paragraph } = time;
    if (expression?.kind !== 'date' || expression.way || expression.years !== undefined) return undefined;
    let last = this.anchors.inStory(time);
    for (let steps = 0; last && !this.periodAt(last.entity.key) && steps < 8; steps++)
      last = this.anchors.inStory(last);
    const anchor = last?.paragraph === paragraph ? this.periodAt(last.entity.key) : undefined;
    if (!last || !anchor || !followsSoon(expression.date, anchor)) return undefined;
    const [value, now] = [resolve(expression, { anchor, side: 1 }), this.periodAt(DOCUMENT)];
    const period = periodOf(value);
    const isOnWrongSide =
      period && now && (side === -1 ? period.start >= now.end : side === 1 && period.end <= now.start);
    return isOnWrongSide || value === resolve(expression, { anchor: now, side }) ? undefined : last.entity.key;
  }
}

/** The document's date is its DOCTIME's, else that of notes.csv, else that of a header which nobody rejected. */
export function readTimes(
  story: Story,
  dating: Dating,
  { anchors, rejectedEntities }: Pick<Decisions, 'anchors' | 'rejectedEntities'>,
): Readings {
  const placed = story.entities.some(({ type }) => isTime(type)) ? placeTimes(story) : [];
  const misordered = placed.filter(({ wording }) => isMisordered(wording, dating.order ?? 'month-first'));
  const order = dating.order ?? (misordered.length > 0 || dating.problem ? 'doubtful' : 'month-first');
  const times = placed.map((time) => ({ ...time, expression: readExpression(time.wording, order) }));
  const reader = new Reader(story, times, anchors);

  const docTime = times.find(({ entity }) => entity.type === 'DOCTIME');
  const fromHeader = (): string | undefined => {
    const header = docTime ? undefined : docTimeOf(story.text);
    const isRejected = header && rejectedEntities.some(({ entity }) => entity === entityKey(header));
    return header && !isRejected ? readAlone(spanText(header.span, story.text), order) : undefined;
  };
  const [marked, inTable] = [
    dayOf(docTime && reader.read(docTime).value),
    dayOf(readAlone(dating.tableDate ?? '', dating.isTableDoubtful ? 'doubtful' : order)),
  ];
  reader.documentDate = marked ?? inTable ?? dayOf(fromHeader());
  for (const time of times) reader.read(time);
  return {
    times: reader.readings,
    documentDate: reader.documentDate,
    order,
    misordered: misordered.map(({ entity }) => entity.key),
    isTableDateUnread: dating.tableDate !== undefined && !marked && !inTable,
  };
}
