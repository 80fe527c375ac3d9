// The keys that move the focus or the selection. They need no answer from the server.
import { itemBeyond, sentenceBeyond, type Heading } from '../../server/core/editing/navigation';
import type { Action, Drawing, DrawnItem, Place } from '../../server/protocol';
import { extent, firstEndingAfter, overlaps, type Range } from '../../server/core/text/span';
import { LINE_END, wordsOf } from '../../server/core/text/words';
import { entityAt, isEntity, itemOf, itemsIn, placeIn, placeOf, sentencesThatAre, waitsIn } from './items';

type Move = (drawing: Drawing, place: Place) => Place;

/** No word is farther from the next than this. */
const REACH = 400;

function step(heading: Heading): Move {
  return (drawing, place) => {
    const found = itemBeyond(drawing.items, itemOf(drawing, place.key) ?? place.sentence, heading);
    return found ? placeOf(found) : place;
  };
}

function stepSentence(heading: Heading): Move {
  return (drawing, { sentence }) =>
    placeIn(drawing, sentenceBeyond(sentencesThatAre(drawing, 'open', 'reviewed'), sentence, heading));
}

/** Goes round to the start if need be. */
function seek(wanted: (item: DrawnItem) => boolean): Move {
  return (drawing, place) => {
    const found =
      itemBeyond(drawing.items, itemOf(drawing, place.key) ?? place.sentence, 1, wanted) ?? drawing.items.find(wanted);
    return found ? placeOf(found) : place;
  };
}

const nextProblem: Move = (drawing, place) => {
  const keys = new Set(drawing.problems.flatMap((problem) => problem.keys));
  return seek(({ key }) => keys.has(key))(drawing, place);
};

export const NEXT_REMARK = 'shift+f8';

const nextRemark: Move = ({ remarks }, place) => {
  const ordered = remarks.toSorted((a, b) => a.sentence - b.sentence);
  const next = ordered.find(({ sentence }) => sentence > place.sentence) ?? ordered.at(0);
  return next ? { sentence: next.sentence, key: next.key } : place;
};

function wordsWithin({ text }: Drawing, start: number, end: number): Range[] {
  return wordsOf(text, { start: Math.max(0, start), end }).flatMap((word) =>
    word.text === LINE_END ? [] : [{ start: word.start, end: word.end }],
  );
}

function wordBeside(drawing: Drawing, { start, end }: Range, heading: Heading): Range | undefined {
  return heading === 1
    ? wordsWithin(drawing, end, end + REACH).at(0)
    : wordsWithin(drawing, start - REACH, start).at(-1);
}

export function selecting({ sentences }: Drawing, selections: readonly Range[]): Place {
  const sentence = firstEndingAfter(sentences, selections[selections.length - 1].start);
  return { sentence: Math.min(sentence, sentences.length - 1), selections };
}

/** Changes the last selection. With none, it starts from the entity in focus or from the sentence's start. */
function reselect(change: (drawing: Drawing, range: Range) => Range | undefined): Move {
  return (drawing, place) => {
    const { selections = [] } = place;
    const start = drawing.sentences.at(place.sentence)?.start ?? 0;
    const next = change(
      drawing,
      selections.at(-1) ?? extent(entityAt(drawing, place)?.span ?? [{ start, end: start }]),
    );
    if (!next || next.start < 0 || next.start >= next.end || next.end > drawing.text.length) return place;
    return selecting(drawing, [...selections.slice(0, -1), next]);
  };
}

function stepWord(heading: Heading): Move {
  return (drawing, place) => {
    const next = reselect((_, range) => wordBeside(drawing, range, heading))(drawing, place);
    const [word, ...others] = next.selections ?? [];
    const entity =
      word && drawing.items.filter(isEntity).find(({ span }) => span.some((range) => overlaps(range, word)));
    return entity && others.length === 0 ? placeOf(entity) : next;
  };
}

const extendRight = reselect((drawing, range) => {
  const word = wordBeside(drawing, range, 1);
  return word && { start: range.start, end: word.end };
});

const extendLeft = reselect((drawing, range) => {
  const lastButOne = wordsWithin(drawing, range.start, range.end).at(-2);
  if (lastButOne) return { start: range.start, end: lastButOne.end };
  const word = wordBeside(drawing, range, -1);
  return word && { start: word.start, end: range.end };
});

const nudge = (edge: keyof Range, by: number): Move => reselect((_, range) => ({ ...range, [edge]: range[edge] + by }));

const BY_ACTION = new Map<Action['name'], Move>([
  ['next', step(1)],
  ['previous', step(-1)],
  ['nextPending', (drawing, place) => seek(waitsIn(drawing))(drawing, place)],
  ['nextSentence', stepSentence(1)],
  ['previousSentence', stepSentence(-1)],
]);

export const MOVING_KEYS: ReadonlyMap<string, Move> = new Map<string, Move>([
  ['down', stepSentence(1)],
  ['up', stepSentence(-1)],
  ['right', stepWord(1)],
  ['left', stepWord(-1)],
  ['shift+right', extendRight],
  ['shift+left', extendLeft],
  ['alt+right', nudge('end', 1)],
  ['alt+left', nudge('end', -1)],
  ['alt+shift+right', nudge('start', 1)],
  ['alt+shift+left', nudge('start', -1)],
  ['space', (_, { selections = [], ...place }) => ({ ...place, selections: [...selections, ...selections.slice(-1)] })],
  ['escape', (drawing, place) => (place.selections?.length ? placeIn(drawing, place.sentence) : place)],
  ['f8', nextProblem],
  [NEXT_REMARK, nextRemark],
]);

/** Undefined for an action that does more than move. */
export function placeAfter(action: Action, drawing: Drawing, place: Place): Place | undefined {
  if (action.name !== 'jump' && action.name !== 'focus') return BY_ACTION.get(action.name)?.(drawing, place);
  const item =
    action.name === 'jump'
      ? itemsIn(drawing, place.sentence).filter(isEntity)[action.number - 1]
      : itemOf(drawing, action.key);
  return item ? placeOf(item) : place;
}
