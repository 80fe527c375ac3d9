// Where the annotator is in a note: a sentence, an item in it, and whatever they selected themselves.
import {
  isLink,
  isPending,
  sentenceAt,
  sentencesToReview,
  type Item,
  type NoteView,
  type ShownEntity,
} from '../editing/view';
import type { OpenNote } from '../session/openNote';
import { extent, holds, type Range } from '../text/span';

function offsetOf(item: Item): number {
  return extent((isLink(item) ? item.later : item).span).start;
}

export class Cursor {
  /** Made by the annotator since the last move. An empty range is a caret. */
  selections: readonly Range[] = [];
  private place?: { sentence: number; key?: string; offset: number };

  constructor(private readonly note: OpenNote) {}

  /** It starts at the first sentence that still needs review. */
  get sentence(): number {
    return Math.min(
      this.place?.sentence ?? this.unreviewedFrom(0) ?? 0,
      Math.max(0, this.note.context.sentences.length - 1),
    );
  }

  /** When the item in focus has gone, its neighbour in the sentence stands in. */
  get item(): Item | undefined {
    const named = this.place?.key && this.note.view.byKey.get(this.place.key);
    if (named) return named;
    const items = this.itemsHere();
    return items.find((item) => offsetOf(item) >= (this.place?.offset ?? 0)) ?? items.at(-1);
  }

  /** The entity in focus, or the target of the link in focus when that is in this sentence. */
  get entity(): ShownEntity | undefined {
    const { item } = this;
    return item && isLink(item) ? (item.target.sentence === item.sentence ? item.target : item.later) : item;
  }

  itemsHere(): Item[] {
    const { sentence } = this;
    return this.note.view.items.filter((item) => item.sentence === sentence);
  }

  entitiesHere(): ShownEntity[] {
    return this.itemsHere().flatMap((item) => (isLink(item) ? [] : [item]));
  }

  /** Fixes the place, which until the first move follows the review. */
  hold(): void {
    const { sentence, item } = this;
    this.place = { sentence, key: item?.key, offset: item ? offsetOf(item) : 0 };
  }

  focus(key: string | undefined): void {
    const item = key && this.note.view.byKey.get(key);
    if (item) this.place = { sentence: item.sentence, key, offset: offsetOf(item) };
    this.selections = [];
  }

  enterSentence(sentence: number): void {
    this.place = { sentence, offset: 0 };
    this.focus(this.itemsHere().find(isPending)?.key);
  }

  select(selections: readonly Range[]): void {
    const { start, end } = selections[0];
    const { entities } = this.note.view;
    const touched =
      entities.find(({ span }) => span.some((range) => holds(range, start))) ??
      entities.find(({ span }) => span.some((range) => range.start <= end && start <= range.end));
    this.place = {
      sentence:
        touched?.sentence ??
        sentenceAt(this.note.context.sentences, Math.max(0, start - Number(this.atSentenceEnd(start)))),
      key: touched?.key,
      offset: start,
    };
    this.selections = selections;
  }

  step(direction: 1 | -1, wanted: (item: Item) => boolean = () => true): boolean {
    const { items } = this.note.view;
    const { item, sentence } = this;
    const ordered = direction === 1 ? items : items.toReversed();
    const beyond = item
      ? ordered.slice(ordered.indexOf(item) + 1)
      : ordered.filter((other) => direction * (other.sentence - sentence) > 0);
    const found = beyond.find(wanted);
    this.focus(found?.key);
    return found !== undefined;
  }

  stepSentence(direction: 1 | -1): void {
    const stops = this.stops();
    const { sentence } = this;
    this.enterSentence(
      (direction === 1 ? stops.find((i) => i > sentence) : stops.findLast((i) => i < sentence)) ?? sentence,
    );
  }

  /** The next sentence to review, going round to the start if need be. */
  unreviewedFrom(sentence: number): number | undefined {
    const open = this.stops().filter((i) => !this.note.view.reviewed[i]);
    return open.find((i) => i >= sentence) ?? open.at(0);
  }

  stops(): number[] {
    return sentencesToReview(this.note.context, this.note.view);
  }

  /** Goes to the first thing that differs from an earlier view, as after an undo. */
  showChangeFrom(before: NoteView): void {
    const after = this.note.view;
    const state = (item: Item | undefined): string =>
      JSON.stringify(item && [item.confirmed, isLink(item) || item.values.filter(({ confirmed }) => confirmed)]);
    const differs = ({ key }: Item): boolean => state(before.byKey.get(key)) !== state(after.byKey.get(key));
    const sentence = after.reviewed.findIndex((reviewed, i) => reviewed !== before.reviewed[i]);
    const changed = after.items.find(differs) ?? before.items.find(differs);
    if (sentence >= 0) this.enterSentence(sentence);
    else if (changed) this.place = { sentence: changed.sentence, key: changed.key, offset: offsetOf(changed) };
    this.selections = [];
  }

  private atSentenceEnd(offset: number): boolean {
    return this.note.context.sentences.some(({ end }) => end === offset);
  }
}
