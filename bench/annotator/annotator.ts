// An annotator who knows the gold, and reaches it through the arc view, a sentence at a time.
import type { Annotations } from '../../server/core/annotation/annotations';
import type { OpenNote } from '../../server/editor/session/openNote';
import { nextOpen, sentencesThatAre } from '../../src/arcs/items';
import { Faults } from './faults';
import { Gold } from './gold';
import { chooseRow, KeyboardHand } from './keyboard';
import { PointerHand } from './pointer';
import { Screen, type Counts } from './screen';

const MOST_FIXES = 500;

export interface ActionOptions {
  readonly pointer?: boolean;
  /** Of the sentences. The note is completed if that is all of them. */
  readonly share?: number;
  /** Learns from the note's files. The annotator waits for it after each sentence. */
  readonly learn?: () => Promise<unknown>;
}

export function totalOf(counts: Counts): number {
  return Object.values(counts).reduce((a, b) => a + b);
}

async function comeTo(screen: Screen, sentence: number): Promise<void> {
  while (screen.state.place.sentence !== sentence)
    await screen.press('moving', screen.state.place.sentence < sentence ? 'down' : 'up');
}

/** Mends and accepts the sentence in focus. */
async function finishSentence(screen: Screen, hand: PointerHand | KeyboardHand, gold: Gold): Promise<void> {
  const { sentence } = screen.state.place;
  for (let fixes = 0; await hand.mend(new Faults(gold, screen.drawing, sentence)); fixes++) {
    if (fixes > MOST_FIXES) throw new Error(`Sentence ${sentence} of ${screen.drawing.name} cannot be mended.`);
    if (hand instanceof KeyboardHand) await comeTo(screen, sentence);
  }
  await comeTo(screen, sentence);
  await screen.press('accepting', 'enter');
}

/** The actions with the pointer for one sentence, once it is in focus. */
export async function mendSentence(note: OpenNote, annotations: Annotations, sentence: number): Promise<number> {
  const screen = new Screen(note);
  await comeTo(screen, sentence);
  const toArrive = totalOf(screen.counts);
  await finishSentence(screen, new PointerHand(screen), new Gold(annotations, note.context.schema));
  return totalOf(screen.counts) - toArrive;
}

export async function annotate(
  note: OpenNote,
  annotations: Annotations,
  { pointer, share = 1, learn }: ActionOptions = {},
): Promise<Counts> {
  await note.settled();
  const gold = new Gold(annotations, note.context.schema);
  const screen = new Screen(note);
  const hand = pointer ? new PointerHand(screen) : new KeyboardHand(screen);
  screen.counts.moving++; // opening the view
  if (screen.drawing.sentences.some(({ copy }) => copy === 'same')) await screen.press('accepting', 'shift+enter');

  for (let left = Math.ceil(share * sentencesThatAre(screen.drawing, 'open').length); left > 0; left--) {
    await finishSentence(screen, hand, gold);
    if (nextOpen(screen.drawing, 0) === undefined) break;
    if (!learn) continue;
    await learn();
    await note.followLearning();
    await screen.look();
  }
  if (share < 1) return screen.counts;
  await screen.press('accepting', 'shift+c');
  // Real gold has its problems.
  if (screen.state.choosing) await chooseRow(screen, 'accepting', ({ label }) => label.includes('anyway'));
  return screen.counts;
}
