// Looking at other people's work on a note.
import { adjudicationsOf } from '../project/standing';
import { annotatorsOf } from '../project/whichFile';
import type { Stance } from '../session/stance';
import { sentenceAt } from '../text/sentences';
import { choose, type Option } from './prompter';
import type { Scene } from './scene';

export async function showAnnotationsOf({ note, prompter }: Scene): Promise<void> {
  const task = note.taskOfAll();
  const adjudication = adjudicationsOf(task, task.scheme.pass).at(0);
  const options: Option<Stance>[] = [
    { label: 'My own work', value: { adjudicates: false } },
    ...annotatorsOf(task, task.scheme.pass).map((name) => ({
      label: name,
      description: 'read-only',
      value: { viewing: name },
    })),
    ...(adjudication ? [{ label: `${adjudication.annotator}'s adjudication`, value: { adjudicates: true } }] : []),
  ];
  const { viewing, adjudicates } = await choose(prompter, 'Whose annotations?', options);
  note.open({ viewing, adjudicates });
}

/** An adjudication that is open shows both annotators' work already. */
export function visit({ note, cursor }: Scene, annotator: string, offset: number, key?: string): void {
  const isShown = annotator === note.annotator || note.context.contest?.annotators.includes(annotator);
  if (!isShown) {
    const isMine = annotator === note.me;
    if (!isMine) note.taskOfAll();
    note.open({ viewing: isMine ? undefined : annotator, adjudicates: undefined });
  }
  cursor.enterSentence(sentenceAt(note.context.sentences, offset));
  cursor.focus(key);
}
