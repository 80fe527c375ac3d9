// What a click or a drag asks for.
import type { Drawing, DrawnEntity, Place } from '../../server/protocol';
import { extent, type Range } from '../../server/core/text/span';
import type { Input } from './controller';
import { isEntity, placeIn, placeOf } from './items';
import type { Hit } from './layout/hits';
import { selecting } from './moves';

export interface Modifiers {
  /** Shift: take the whole run of events, up to where the drag ends. */
  readonly run?: boolean;
  /** Ctrl or Cmd: add to the selection. */
  readonly adds?: boolean;
}

function select(drawing: Drawing, place: Place, range: Range, { adds }: Modifiers): { place: Place } {
  return { place: selecting(drawing, adds ? [...(place.selections ?? []), range] : [range]) };
}

export function click(drawing: Drawing, place: Place, hit: Hit, modifiers: Modifiers = {}): { place: Place } {
  const item = hit.link ?? hit.entity;
  if (hit.on === 'word' || (hit.entity && modifiers.adds)) return select(drawing, place, hit.word, modifiers);
  return { place: item ? placeOf(item) : placeIn(drawing, hit.sentence) };
}

export function doubleClick(drawing: Drawing, hit: Hit): Input | undefined {
  return hit.on === 'word' ? { action: { name: 'markSelection' }, at: selecting(drawing, [hit.word]) } : undefined;
}

export function rightClick({ link, entity }: Hit): Input | undefined {
  const item = link ?? entity;
  return item && { action: { name: 'reject' }, at: placeOf(item) };
}

function resize(entity: DrawnEntity, { on, range = 0 }: Hit, { word }: Hit): Input | undefined {
  const old = entity.span[range];
  const next = on === 'start' ? { start: word.start, end: old.end } : { start: old.start, end: word.end };
  if (next.start >= next.end || (next.start === old.start && next.end === old.end)) return undefined;
  return { action: { name: 'resize', span: entity.span.with(range, next) }, at: placeOf(entity) };
}

function link(drawing: Drawing, source: DrawnEntity, to: Hit, { run }: Modifiers): Input | undefined {
  const at = placeOf(source);
  if (to.on === 'beyond' || run) {
    const { start, end } = extent([source.span[0], to.entity?.span[0] ?? to.word]);
    const targets = drawing.items
      .filter(isEntity)
      .filter(
        (entity) => entity !== source && !entity.isTime && start <= entity.span[0].start && entity.span[0].start < end,
      )
      .map(({ key }) => key);
    return targets.length > 0 ? { action: { name: 'containAll', targets }, at } : undefined;
  }
  if (to.entity)
    return to.entity.key === source.key ? undefined : { action: { name: 'linkTo', target: to.entity.key }, at };
  const isWord = to.on === 'word' && /[\p{L}\p{N}]/u.test(drawing.text.slice(to.word.start, to.word.end));
  return isWord ? { action: { name: 'linkTo', target: to.word }, at } : undefined;
}

/** Undefined where letting go would do nothing. */
export function drag(drawing: Drawing, place: Place, from: Hit, to: Hit, modifiers: Modifiers = {}): Input | undefined {
  if (from.link) {
    const source = to.entity?.key;
    const isOther = source !== undefined && source !== from.link.source && source !== from.link.target;
    return isOther ? { action: { name: 'linkFrom', source }, at: placeOf(from.link) } : undefined;
  }
  if (from.entity && (from.on === 'start' || from.on === 'end')) return resize(from.entity, from, to);
  if (from.entity && drawing.withLinks && !modifiers.adds) return link(drawing, from.entity, to, modifiers);
  return select(drawing, place, extent([from.word, to.word]), modifiers);
}
