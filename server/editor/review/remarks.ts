// Questions and comments, and their answers.
import type { Remark } from '../../core/annotation/work';
import { Refusal, unlessRefused } from '../../core/base/refusal';
import { itemTitle } from '../../core/editing/wording';
import { sentenceAt } from '../../core/text/sentences';
import type { Note } from '../../project/files/note';
import { repliesTo, saveAnswer, type Reply, type SignedRemark } from '../../project/team/answers';
import { accessToQuestion, remarksBy, wordsOfRemark } from '../../project/team/remarks';
import type { QuestionName } from '../../protocol';
import type { OpenNote } from '../session/openNote';
import { GONE, type ActionContext } from './actionContext';
import { choose, Dismissed } from './prompter';

export interface PlacedRemark {
  readonly id: string;
  readonly by: string;
  readonly text: string;
  readonly sentence: number;
  /** The item that it is about, while that is there. */
  readonly key?: string;
  readonly answers: readonly Reply[];
  /** It is someone else's. */
  readonly mayAnswer: boolean;
}

function placeOf({ view, context }: OpenNote, { about, start }: Remark): Pick<PlacedRemark, 'sentence' | 'key'> {
  const item = about && view.byKey.get(about);
  return { sentence: item?.sentence ?? sentenceAt(context.sentences, start), key: item?.key };
}

/** A damaged file of answers is reported to the asker, and in the list of questions. */
export function placedRemarks(note: OpenNote): PlacedRemark[] {
  const { task, me } = note;
  return note.remarks.map((remark) => {
    const { id, by, text } = remark;
    const answers = (task && unlessRefused(() => repliesTo(task, remark))) ?? [];
    return { id, by, text, ...placeOf(note, remark), answers, mayAnswer: by !== me };
  });
}

/** On the item in focus. With words selected or no item in focus, it is on the sentence. */
export async function remark({ note, cursor, prompter }: ActionContext): Promise<string | void> {
  const item = cursor.selections.some(({ start, end }) => end > start) ? undefined : cursor.item;
  const { text, sentences } = note.context;
  const sentence = sentences.at(cursor.sentence);
  if (!sentence) return;
  const earlier = note.work.decisions.remarks.find((each) => {
    const placed = placeOf(note, each);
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
  return typed.trim() ? 'Saved. You will be told when it is answered.' : 'Removed. U undoes it.';
}

/** It need not be on show, since a lead must be able to answer those who annotate blind. */
async function questionNamed({ note, prompter }: ActionContext, { by, id }: QuestionName): Promise<SignedRemark> {
  const project = note.projectNow();
  const [task] = project.notes;
  const access = accessToQuestion(project, { name: note.me, isBlind: note.isBlindByChoice }, task, by);
  const question =
    access === 'none' ? undefined : remarksBy(task, by, () => note.context.text).find((remark) => remark.id === id);
  if (!question)
    throw new Refusal(
      access === 'none' ? 'That question is hidden from you, since it could give an answer away.' : GONE,
    );
  if (access === 'sealed' && note.countsAsBlind) {
    const reads = await choose(prompter, 'This note is annotated blind, and a question can give an answer away', [
      { label: 'Leave it unread', value: false },
      { label: 'Read it', description: 'any work of yours on this note will not count as blind', value: true },
    ]);
    if (!reads) throw new Dismissed();
  }
  note.recordShown();
  return question;
}

async function questionInFocus({ note, cursor, prompter }: ActionContext): Promise<SignedRemark> {
  const here = note.remarks.filter(
    (remark) => remark.by !== note.me && placeOf(note, remark).sentence === cursor.sentence,
  );
  if (here.length === 0)
    throw new Refusal('Nobody else has a question on this sentence. "Show Questions and Comments" lists them all.');
  const options = here.map((remark) => ({ label: remark.text, description: remark.by, value: remark }));
  return here.length === 1 ? here[0] : choose(prompter, 'Which question?', options);
}

export async function answer(ctx: ActionContext, named?: QuestionName): Promise<string> {
  const { note, cursor, prompter } = ctx;
  const question = await (named ? questionNamed(ctx, named) : questionInFocus(ctx));
  const { by, text, about } = question;
  const task = note.task as Note;
  cursor.moveTo(placeOf(note, question));
  const earlier = repliesTo(task, question).find((reply) => reply.by === note.me);
  const title = `${by} asks, on “${wordsOfRemark(about, question, note.context.text)}”: ${text}`;
  const typed = (await prompter.input(title, earlier?.text ?? ''))?.trim();
  if (typed === undefined || (!typed && !earlier)) throw new Dismissed();
  saveAnswer(task, question, note.me, typed);
  note.refresh();
  return typed ? `Saved. ${by} will be told.` : 'Your answer is removed.';
}
