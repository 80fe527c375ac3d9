// Questions and comments.
import type { Remark } from '../../core/annotation/work';
import { itemTitle } from '../../core/editing/wording';
import type { OpenNote } from '../session/openNote';
import { sentenceAt } from '../../core/text/sentences';
import { Dismissed } from './prompter';
import type { ActionContext } from './actionContext';

export interface PlacedRemark {
  readonly by: string;
  readonly text: string;
  readonly sentence: number;
  /** The item that it is about, while that is there. */
  readonly key?: string;
}

function place({ view, context }: OpenNote, { about, start, text }: Remark, by: string): PlacedRemark {
  const item = about && view.byKey.get(about);
  return { by, text, sentence: item?.sentence ?? sentenceAt(context.sentences, start), key: item?.key };
}

/** The adjudicator sees those of both annotators too. */
export function placedRemarks(note: OpenNote): PlacedRemark[] {
  return [
    ...(note.role?.theirRemarks ?? []).map((each) => place(note, each, each.by)),
    ...note.work.decisions.remarks.map((each) => place(note, each, note.annotator)),
  ];
}

/** On the item in focus. With words selected or no item in focus, it is on the sentence. */
export async function remark({ note, cursor, prompter }: ActionContext): Promise<string | void> {
  const item = cursor.selections.some(({ start, end }) => end > start) ? undefined : cursor.item;
  const { text, sentences } = note.context;
  const sentence = sentences.at(cursor.sentence);
  if (!sentence) return;
  const earlier = note.work.decisions.remarks.find((each) => {
    const placed = place(note, each, '');
    return placed.sentence === cursor.sentence && placed.key === item?.key;
  });
  const subject = item ? itemTitle(item, text).replace(/^\w+: /, '') : 'this sentence';
  const typed = await prompter.input(`Your question or comment on ${subject}`, earlier?.text ?? '');
  if (typed === undefined) throw new Dismissed();
  if (
    !note.edit({
      op: 'remark',
      sentence: earlier ?? sentence,
      about: (earlier ?? { about: item?.key }).about,
      text: typed,
    })
  )
    return;
  return typed.trim() ? 'Saved. The adjudicator and the lead will see it.' : 'Removed. U undoes it.';
}
