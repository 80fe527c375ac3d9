// Going on with a note whose text or name has changed.
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { choiceOf } from '../../core/editing/wording';
import { sentenceAt } from '../../core/text/sentences';
import type { Range } from '../../core/text/span';
import type { MovedWork } from '../../project/work/movedWork';
import { placeOf } from '../../project/work/placing';
import { describeOutcome } from '../session/changedText';
import type { ActionContext } from './actionContext';
import { choose } from './prompter';

/** The question, and the places to look at. There is none where every annotation is known to have its place. */
function questionOf({
  placing,
  kept,
  lost,
  changed,
}: MovedWork): [title: string, places: readonly Range[]] | undefined {
  const words = placing.doubtful.flatMap((range) => placeOf(placing, range) ?? []).sort((a, b) => a.start - b.start);
  const loss = `${lost} of ${plural(kept + lost, 'annotation')} will stay only in the old files.`;
  if (words.length > 0)
    return [
      `Are the ${plural(words.length, 'word')} below still those that were annotated?${lost > 0 ? ` ${loss}` : ''}`,
      words,
    ];
  return lost > 0 ? [`${loss} Resume?`, changed] : undefined;
}

export async function resume({ note, cursor, prompter }: ActionContext): Promise<string | void> {
  const moved = note.toResume();
  const { text, sentences } = note.context;
  const goTo = (place: Range | undefined): void => place && cursor.enterSentence(sentenceAt(sentences, place.start));
  const question = questionOf(moved);
  if (question) {
    const answer = await choose<boolean | Range>(prompter, question[0], [
      { label: 'No, leave the note paused', value: false },
      { label: 'Yes, resume', value: true },
      ...question[1].map((range) => ({ ...choiceOf(range, text), range: undefined, value: range })),
    ]);
    if (answer !== true) return goTo(answer || undefined);
    if (note.context.text !== text)
      throw new Refusal('The note changed again while you were asked, so it stays paused.');
  }
  const hasGold = (): boolean => note.team?.standing.stage === 'gold';
  const hadGold = hasGold();
  note.resume();
  note.refreshTeam();
  goTo(moved.reopened.at(0));
  const withdrawal = hadGold && !hasGold() ? ' The note has no gold until this work is completed again.' : '';
  return describeOutcome(moved) + withdrawal;
}

export function takeOldWork({ note }: ActionContext): string {
  note.takeOldWork();
  return "The work has this note's name now. Colleagues are offered theirs when they open it.";
}
