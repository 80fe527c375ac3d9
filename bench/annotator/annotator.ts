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

export async function annotate(
  note: OpenNote,
  annotations: Annotations,
  { pointer, share = 1, learn }: ActionOptions = {},
): Promise<Counts> {
  await note.settled();
  const gold = new Gold(annotations, note.context.schema);
  const screen = new Screen(note);
  const hand = pointer ? new PointerHand(screen) : new KeyboardHand(screen);
  const comeBackTo = async (sentence: number): Promise<void> => {
    while (screen.state.place.sentence !== sentence)
      await screen.press('moving', screen.state.place.sentence < sentence ? 'down' : 'up');
  };
  screen.counts.moving++; // opening the view

  for (let left = Math.ceil(share * sentencesThatAre(screen.drawing, 'open').length); left > 0; left--) {
    const { sentence } = screen.state.place;
    for (let fixes = 0; await hand.mend(new Faults(gold, screen.drawing, sentence)); fixes++) {
      if (fixes > MOST_FIXES) throw new Error(`Sentence ${sentence} of ${screen.drawing.name} cannot be mended.`);
      if (!pointer) await comeBackTo(sentence);
    }
    await comeBackTo(sentence);
    await screen.press('accepting', 'enter');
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
