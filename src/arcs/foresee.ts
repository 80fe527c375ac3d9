// Draws the commonest actions ahead of their save. The server's reply then takes the place of the guess.
import type { Action, Drawing, DrawnEntity, DrawnItem, DrawnLink, Place } from '../../server/protocol';
import { extent, type Span } from '../../server/core/text/span';
import { entityAt, isLink, isPending, itemOf, itemsIn, linkBetween, nextOpen, placeIn, placeOf } from './items';

export interface Foresight {
  readonly drawing: Drawing;
  readonly place: Place;
  /** The keys of what is drawn as not yet saved. */
  readonly unsaved: readonly string[];
}

const DOC_TIME_RELS = new Map<Action['name'], string>([
  ['before', 'BEFORE'],
  ['overlap', 'OVERLAP'],
  ['after', 'AFTER'],
  ['beforeOverlap', 'BEFORE/OVERLAP'],
]);
const MARKS = new Map<Action['name'], string>([
  ['markEvent', 'EVENT'],
  ['markSelection', 'EVENT'],
  ['markTime', 'TIMEX3'],
]);
const NEW = 'new';

function confirmed(item: DrawnItem): DrawnItem {
  if (isLink(item)) return { ...item, confirmed: true, score: undefined };
  return {
    ...item,
    confirmed: true,
    pending: false,
    values: item.values.map((value) => ({ ...value, confirmed: true })),
  };
}

function replacing(drawing: Drawing, place: Place, changed: readonly DrawnItem[]): Foresight {
  const byKey = new Map(changed.map((item) => [item.key, item]));
  const items = drawing.items.map((item) => byKey.get(item.key) ?? item);
  return { drawing: { ...drawing, items }, place, unsaved: [...byKey.keys()] };
}

function adding(drawing: Drawing, item: DrawnItem): Foresight {
  return { drawing: { ...drawing, items: [...drawing.items, item] }, place: placeOf(item), unsaved: [item.key] };
}

function acceptSentence(before: Drawing, place: Place): Foresight {
  const sentences = before.sentences.map((each, i) =>
    i === place.sentence ? { ...each, state: 'reviewed' as const } : each,
  );
  const { drawing, unsaved } = replacing(
    { ...before, sentences },
    place,
    itemsIn(before, place.sentence).map(confirmed),
  );
  const next = nextOpen(drawing, place.sentence + 1);
  return { drawing, unsaved, place: next === undefined ? place : placeIn(drawing, next) };
}

function decide(before: Drawing, item: DrawnItem, isAccepted: boolean): Foresight {
  const goesWith = (other: DrawnItem): boolean =>
    other === item || (isLink(other) && [other.source, other.target].includes(item.key));
  const here = itemsIn(before, item.sentence);
  const later = here.slice(here.indexOf(item) + 1).filter((other) => isAccepted || !goesWith(other));
  const last = here.findLast((other) => isAccepted || !goesWith(other));
  const place = { sentence: item.sentence, key: (later.find(isPending) ?? later.at(0) ?? last)?.key };
  if (isAccepted) return replacing(before, place, [confirmed(item)]);
  return { drawing: { ...before, items: before.items.filter((other) => !goesWith(other)) }, place, unsaved: [] };
}

function withValue({ menus }: Drawing, entity: DrawnEntity, name: string, value: string): DrawnEntity {
  const chosen = menus[entity.type]?.flat().find((each) => each.name === name && each.value === value);
  if (!chosen) return entity;
  const own = chosen.isDefault ? [] : [{ ...chosen, confirmed: true }];
  const others = entity.values.filter((each) => each.name !== name);
  return { ...entity, confirmed: true, values: name === 'DocTimeRel' ? [...own, ...others] : [...others, ...own] };
}

function newEntity(type: string, span: Span, sentence: number): DrawnEntity {
  return { key: NEW, type, span, sentence, isTime: type === 'TIMEX3', confirmed: true, pending: true, values: [] };
}

function newLink(source: DrawnItem, target: DrawnItem): DrawnLink {
  const ends = { source: source.key, target: target.key, sentence: Math.max(source.sentence, target.sentence) };
  return { ...ends, key: NEW, type: 'CONTAINS', words: 'contains', confirmed: true };
}

/** An action whose outcome the page cannot tell only marks the item in focus. */
export function foresee(action: Action, drawing: Drawing, place: Place): Foresight {
  const unchanged = { drawing, place, unsaved: place.key ? [place.key] : [] };
  if (drawing.lock || !drawing.annotator) return { ...unchanged, unsaved: [] };
  // One ruling can settle others, which only the server knows.
  if (drawing.between) return unchanged;
  const [item, entity] = [itemOf(drawing, place.key), entityAt(drawing, place)];
  const [time, marked] = [DOC_TIME_RELS.get(action.name), MARKS.get(action.name)];
  if (place.selections?.length && (time ?? marked)) {
    const added = newEntity(marked ?? 'EVENT', [extent(place.selections)], place.sentence);
    return adding(drawing, time ? withValue(drawing, added, 'DocTimeRel', time) : added);
  }
  if (action.name === 'acceptSentence') return acceptSentence(drawing, place);
  if (!item || !entity) return unchanged;
  if (time) return replacing(drawing, place, [withValue(drawing, entity, 'DocTimeRel', time)]);
  switch (action.name) {
    case 'accept':
    case 'reject':
      return decide(drawing, item, action.name === 'accept');
    case 'setValue':
      return replacing(drawing, place, [withValue(drawing, entity, action.property, action.value)]);
    case 'resize':
      return replacing(drawing, place, [{ ...entity, span: action.span, confirmed: true }]);
    case 'linkTo': {
      const target = typeof action.target === 'string' ? itemOf(drawing, action.target) : undefined;
      if (!target || linkBetween(drawing, entity.key, target.key)) return unchanged;
      return adding(drawing, newLink(entity, target));
    }
    default:
      return unchanged;
  }
}
