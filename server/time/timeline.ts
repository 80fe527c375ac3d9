// Containers with what they hold, placed before, at or after the document time.
import { isContainment } from '../annotation/linkTypes';
import { addTo } from '../base/collections';
import type { NoteView, ShownEntity, ShownLink } from '../editing/view';
import { nameOf } from '../editing/wording';
import { spanText } from '../text/span';
import { DateReader } from './dates';

export interface TimelineNode {
  readonly key: string;
  readonly label: string;
  readonly kind: 'event' | 'time';
  /** Of the entity and of the link that puts it in its container. */
  readonly confirmed: boolean;
  readonly negated: boolean;
  /** `2014`, `2014-03` or `2014-03-03`, as far as it can be read. */
  readonly date?: string;
  readonly children: readonly TimelineNode[];
}

export interface TimelineZone {
  readonly name: 'before' | 'at' | 'after' | 'unplaced';
  readonly containers: readonly TimelineNode[];
  readonly unanchored: readonly TimelineNode[];
}

export interface Timeline {
  readonly documentDate?: string;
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

export function timelineOf({ entities, links }: NoteView, text: string): Timeline {
  const docTime = entities.find(({ type }) => type === 'DOCTIME');
  const dates = new DateReader(text, docTime && spanText(docTime.span, text));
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
      children: inner.map((link) => draw(link.target, members, depth + 1, link)),
    };
  };
  const place = (root: ShownEntity): { zone: Zone; node: TimelineNode } => {
    const members: ShownEntity[] = [];
    const node = draw(root, members);
    const byEvents = commonestZone(root.type === 'EVENT' && valueOf(root, 'DocTimeRel') ? [root] : members);
    const readable = root.type !== 'EVENT' && ['', 'DATE', 'TIME'].includes(valueOf(root, 'Class'));
    const date = readable
      ? dates.read(spanText(root.span, text), byEvents === 'before' || byEvents === 'after' ? byEvents : undefined)
      : undefined;
    const side = date && dates.side(date);
    // "March" holds a document time in March, so its events say which part of it is meant.
    const zone = side && (side !== 'at' || date.length === 10 || byEvents === 'unplaced') ? side : byEvents;
    return { zone, node: { ...node, date } };
  };

  const sources = entities.filter((entity) => held.has(entity));
  const containers = [...sources.filter((entity) => !contained.has(entity)), ...sources].flatMap((root) =>
    drawn.has(root) ? [] : [place(root)],
  );
  const unanchored = entities.filter((entity) => entity.type === 'EVENT' && !drawn.has(entity)).map(place);
  const nodes = (placed: typeof containers, name: Zone): TimelineNode[] =>
    placed.filter(({ zone }) => zone === name).map(({ node }) => node);
  // Containers with no date follow the dated ones, in text order.
  const byDate = (a: TimelineNode, b: TimelineNode): number => (a.date ?? '9999').localeCompare(b.date ?? '9999');
  return {
    documentDate: dates.documentDate,
    zones: ZONES.map((name) => ({
      name,
      containers: nodes(containers, name).sort(byDate),
      unanchored: nodes(unanchored, name),
    })),
  };
}
