// Actions on the note as a whole.
import { plural } from '../../core/base/plural';
import { isPending, openSentences } from '../../core/editing/view';
import { itemTitle, nameOf } from '../../core/editing/wording';
import type { ActionContext } from './actionContext';
import { placedProblems } from './problems';
import { choose, type Option } from './prompter';
import { whyNoRoom } from './teamNotices';

/** Goes to something that is left, and may return a line about it. */
type Visit = () => string | void;

/** A row for each thing that is left. Problems come first, since nothing else in the list would lead to them. */
function leftOver({ note, cursor }: ActionContext): Option<Visit>[] {
  const { text, sentences } = note.context;
  const view = note.latestView;
  const pending = view.items.filter(isPending);
  const withPending = new Set(pending.map(({ sentence }) => sentence));
  const places = [
    ...pending.map((item) => ({
      sentence: item.sentence,
      key: item.key,
      label: itemTitle(item, text).replace(/^Confirmed/, 'Values undecided'),
    })),
    ...openSentences(note.context, view)
      .filter((sentence) => !withPending.has(sentence))
      .map((sentence) => ({
        sentence,
        key: undefined,
        label: `Not reviewed: ${nameOf({ type: '', span: [sentences[sentence]] }, text)}`,
      })),
  ];
  const problems = placedProblems(note).map(({ message, keys }) => ({
    label: `Problem: ${message}`,
    value(): string {
      cursor.focus(keys.at(0));
      return message;
    },
  }));
  const undone = places
    .sort((a, b) => a.sentence - b.sentence)
    .map(({ sentence, key, label }) => ({
      label,
      value(): void {
        cursor.enterSentence(sentence);
        cursor.focus(key);
      },
    }));
  return [...problems, ...undone];
}

/** A completed note counts as having nothing missing, so anything left open is shown first. */
export async function complete(ctx: ActionContext): Promise<string | void> {
  const { note, cursor, prompter } = ctx;
  note.refreshTeam();
  const noRoom = whyNoRoom(note);
  const goesOn =
    !noRoom ||
    (await choose(prompter, noRoom, [
      { label: 'Leave it uncompleted', value: false },
      {
        label: 'Complete it anyway',
        description: 'an adjudicator is then asked to compare your work too',
        value: true,
      },
    ]));
  if (!goesOn) return;
  const view = note.latestView;
  const counts: [count: number, noun: string][] = [
    [cursor.stops().filter((i) => !view.reviewed[i]).length, 'unreviewed sentence'],
    [view.items.filter(isPending).length, 'undecided item'],
    [placedProblems(note).length, 'problem'],
  ];
  const open = counts.filter(([count]) => count > 0).map(([count, noun]) => plural(count, noun));
  if (note.waiting) open.push('suggestions still to come');
  if (open.length > 0) {
    const left = leftOver(ctx);
    const goBack = await choose<Visit | undefined>(
      prompter,
      `This note has ${new Intl.ListFormat('en').format(open)}`,
      [
        { label: 'Keep working', description: left.at(0)?.label, value: () => left.at(0)?.value() },
        {
          label: 'Mark completed anyway',
          description: 'suggestions are left out, undecided values stay empty, and skipped sentences teach nothing',
          value: undefined,
        },
        ...left,
      ],
    );
    if (goBack) return goBack();
  }
  const before = note.team?.standing.stage;
  note.complete();
  const isGold = note.team?.standing.stage === 'gold' && before !== 'gold';
  return isGold ? 'Marked completed. It needs one annotator, so this is its gold.' : 'Marked completed.';
}

export function travel({ note, cursor }: ActionContext, direction: 'undo' | 'redo'): string | void {
  const before = note.view;
  if (!note[direction]()) return `Nothing to ${direction}.`;
  cursor.showChangeFrom(before);
}
