// Where the annotator is in a note: a sentence, an item in it, and whatever they selected themselves.
import { firstOpenFrom, itemBeyond, sentenceBeyond, type Heading } from '../../core/editing/navigation';
import {
  isLink,
  isPending,
  rangeOf,
  sentencesToReview,
  type Item,
  type NoteView,
  type ShownEntity,
} from '../../core/editing/view';
import { sentenceAt } from '../../core/text/sentences';
import type { Place } from '../../protocol';
import type { OpenNote } from '../session/openNote';
import { holds, type Range } from '../../core/text/span';

export class Cursor {
  /** Made by the annotator since the last move. An empty range is a caret. */
  selections: readonly Range[] = [];
  /** Without a key or an offset, no item is in focus. */
  private place?: { sentence: number; key?: string; offset?: number };

  constructor(private readonly note: OpenNote) {
    note.sentenceInFocus = () => this.sentence;
  }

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
    if (this.place && this.place.offset === undefined) return undefined;
    const items = this.itemsHere();
    return items.find((item) => rangeOf(item).start >= (this.place?.offset ?? 0)) ?? items.at(-1);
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
    const { sentence, item, place } = this;
    this.place = { sentence, key: item?.key, offset: item ? rangeOf(item).start : (place ?? { offset: 0 }).offset };
  }

  focus(key: string | undefined): void {
    const item = key && this.note.view.byKey.get(key);
    if (item) this.place = { sentence: item.sentence, key, offset: rangeOf(item).start };
    this.selections = [];
  }

  /** False if the item is gone. */
  moveTo({ sentence, key, selections = [] }: Place): boolean {
    const isThere = key === undefined || this.note.view.byKey.has(key);
    this.place = { sentence };
    this.focus(key);
    this.selections = selections;
    return isThere;
  }

  enterSentence(sentence: number): void {
    this.place = { sentence, offset: 0 };
    this.focus(this.itemsHere().find(isPending)?.key);
  }

  /** On words that are not marked, no item is in focus: a neighbour must not take an action that was aimed at them. */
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
      offset: touched && start,
    };
    this.selections = selections;
  }

  step(heading: Heading, wanted?: (item: Item) => boolean): boolean {
    const caret = this.item ? undefined : this.selections.at(0)?.start;
    const isBeyond = (item: Item): boolean => caret === undefined || heading * (rangeOf(item).start - caret) > 0;
    const found = itemBeyond(this.note.view.items.filter(isBeyond), this.item ?? this.sentence, heading, wanted);
    this.focus(found?.key);
    return found !== undefined;
  }

  stepSentence(heading: Heading): void {
    this.enterSentence(sentenceBeyond(this.stops(), this.sentence, heading));
  }

  /** The next sentence to review. */
  unreviewedFrom(sentence: number): number | undefined {
    const open = this.stops().filter((i) => !this.note.view.reviewed[i]);
    return firstOpenFrom(open, sentence);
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
    else if (changed) this.place = { sentence: changed.sentence, key: changed.key, offset: rangeOf(changed).start };
    this.selections = [];
  }

  private atSentenceEnd(offset: number): boolean {
    return this.note.context.sentences.some(({ end }) => end === offset);
  }
}
