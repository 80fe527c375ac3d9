// Containers with what they hold, placed before, at or after the document time.
import { isContainment } from '../annotation/linkTypes';
import { addTo } from '../base/collections';
import type { NoteContext, NoteView, ShownEntity, ShownLink } from '../editing/view';
import { nameOf } from '../editing/wording';
import { isFiner, periodOf, valueAt } from '../time/value';
import { axisOf, type AxisLine } from './axis';
import { factsOf, type Fact } from './facts';
import { inKnownOrder } from './order';
import { doubtsOf, standingOf } from './standing';
import { statementsOf, type NoteName } from './statements';

export interface TimelineNode {
  readonly key: string;
  readonly label: string;
  readonly kind: 'event' | 'time';
  /** Of the entity and of the link that puts it in its container. */
  readonly confirmed: boolean;
  readonly negated: boolean;
  /** `2014`, `2014-03` or `2014-03-03`, as far as it can be read. */
  readonly date?: string;
  /** In words, why it is not something that happened. */
  readonly doubts: readonly string[];
  /** Whether every event in it has a date. */
  readonly isOnAxis?: boolean;
  readonly children: readonly TimelineNode[];
}

export interface TimelineZone {
  readonly name: 'before' | 'at' | 'after' | 'unplaced';
  readonly containers: readonly TimelineNode[];
  readonly unanchored: readonly TimelineNode[];
}

export interface Timeline {
  readonly documentDate?: string;
  readonly axis: readonly AxisLine[];
  readonly zones: readonly TimelineZone[];
}

type Zone = TimelineZone['name'];

const ZONES: readonly Zone[] = ['before', 'at', 'after', 'unplaced'];
const ZONE_OF: Record<string, Zone | undefined> = {
  BEFORE: 'before',
  OVERLAP: 'at',
  'BEFORE/OVERLAP': 'at',
  AFTER: 'after',
};

/** A container at this depth lists all that it holds side by side. */
const DEEPEST = 16;

function valueOf({ values }: ShownEntity, name: string): string {
  return values.find((value) => value.name === name)?.value ?? '';
}

/** Where most of these events are. */
function commonestZone(entities: readonly ShownEntity[]): Zone {
  const zones = entities.flatMap((entity) => ZONE_OF[valueOf(entity, 'DocTimeRel')] ?? []);
  const count = (zone: Zone): number => zones.filter((other) => other === zone).length;
  return zones.length > 0
    ? [...new Set(zones)].reduce((best, zone) => (count(zone) > count(best) ? zone : best))
    : 'unplaced';
}

/** A week is given as its day that has the document's weekday. */
function plainDate(value: string | undefined, documentDate: string | undefined): string | undefined {
  const period = periodOf(value);
  if (!period) return undefined;
  const isWeek = period.grain === 'week' && period.start.weekday === 1;
  const start = period.start.plus({ days: isWeek ? (periodOf(documentDate)?.start.weekday ?? 1) - 1 : 0 });
  return valueAt(start, isFiner(period.grain, 'month') ? 'day' : period.grain);
}

/** Of one note as it is on screen, with its suggestions. */
export function factsShown(view: NoteView, context: NoteContext, name: NoteName): Fact[] {
  return factsOf([statementsOf({ ...name, context, view, takesSuggestions: true })]);
}

export function timelineOf(view: NoteView, context: NoteContext, name: NoteName = { note: '', path: '' }): Timeline {
  const { text, schema } = context;
  const facts = factsShown(view, context, name);
  const { entities, links, readings } = view;
  const { documentDate } = readings;
  const onAxis = new Set(facts.flatMap(({ sources }) => sources.map(({ key }) => key)));
  const verbs = new Set(
    links.filter(({ ref }) => ref.kind === 'ALINK' && onAxis.has(ref.target)).map(({ ref }) => ref.source),
  );
  const groups = new Map<string, string>();
  const contains = links.filter(({ ref }) => ref.kind === 'TLINK' && isContainment(ref));
  const held = new Map<ShownEntity, ShownLink[]>();
  for (const link of contains) addTo(held, link.source, link);
  const contained = new Set(contains.map(({ target }) => target));

  const drawn = new Set<ShownEntity>();
  // An entity in two containers appears in both, with its contents only the first time. That also ends a cycle.
  const open = (entity: ShownEntity): ShownLink[] => {
    const inner = drawn.has(entity) ? [] : (held.get(entity) ?? []);
    drawn.add(entity);
    return inner;
  };
  const draw = (entity: ShownEntity, members: ShownEntity[], depth: number = 0, via?: ShownLink): TimelineNode => {
    members.push(entity);
    const inner = depth > DEEPEST ? [] : [...open(entity)];
    if (depth === DEEPEST) for (const link of inner) open(link.target).forEach((nested) => inner.push(nested));
    return {
      key: entity.key,
      label: nameOf(entity, text),
      kind: entity.type === 'EVENT' ? 'event' : 'time',
      confirmed: entity.confirmed && (via?.confirmed ?? true),
      negated: valueOf(entity, 'Polarity') === 'NEG',
      // Its zone says whether it is planned.
      doubts: doubtsOf({ ...standingOf([entity], { schema, takesSuggestions: true }), planned: 'no' }),
      children: inner.map((link) => draw(link.target, members, depth + 1, link)),
    };
  };
  const place = (root: ShownEntity): { zone: Zone; node: TimelineNode } => {
    const members: ShownEntity[] = [];
    const node = draw(root, members);
    const byEvents = commonestZone(root.type === 'EVENT' && valueOf(root, 'DocTimeRel') ? [root] : members);
    for (const { key } of members) if (!groups.has(key)) groups.set(key, root.key);
    const value = readings.times.get(root.key)?.value;
    const [period, now] = [periodOf(value), periodOf(documentDate)];
    const side = period && now && (period.end <= now.start ? 'before' : period.start >= now.end ? 'after' : 'at');
    // "March" holds a document time in March, so its events say which part of it is meant.
    const zone = side && (side !== 'at' || isFiner(period.grain, 'week') || byEvents === 'unplaced') ? side : byEvents;
    const isOnAxis = members.every(({ key, type }) => type !== 'EVENT' || onAxis.has(key) || verbs.has(key));
    return { zone, node: { ...node, date: plainDate(value, documentDate), isOnAxis } };
  };

  const sources = entities.filter((entity) => held.has(entity));
  const containers = [...sources.filter((entity) => !contained.has(entity)), ...sources].flatMap((root) =>
    drawn.has(root) ? [] : [place(root)],
  );
  const unanchored = entities.filter((entity) => entity.type === 'EVENT' && !drawn.has(entity)).map(place);
  // Containers with no date follow the dated ones, in text order, unless a link or an anchor places them.
  const byDate = [...containers, ...unanchored]
    .map(({ node }) => node)
    .sort((a, b) => (a.date ?? '9999').localeCompare(b.date ?? '9999'));
  const ordered = inKnownOrder(
    byDate.map(({ key }) => key),
    (key) => groups.get(key) ?? key,
    view,
  );
  const ranks = new Map(ordered.map((key, rank) => [key, rank]));
  const nodes = (placed: typeof containers, name: Zone): TimelineNode[] =>
    placed
      .filter(({ zone }) => zone === name)
      .map(({ node }) => node)
      .sort((a, b) => Number(ranks.get(a.key)) - Number(ranks.get(b.key)));
  return {
    documentDate,
    axis: axisOf(facts, documentDate),
    zones: ZONES.map((name) => ({ name, containers: nodes(containers, name), unanchored: nodes(unanchored, name) })),
  };
}
