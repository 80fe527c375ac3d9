// <note>.<asker>.answers.jsonl: what others answered to one person's questions. Answering takes no annotator's place.
import * as z from 'zod';
import { existsSync } from 'node:fs';
import type { Remark } from '../../core/annotation/work';
import { digest, LIMITS } from '../../storage/files';
import { jsonLines, readJsonLines } from '../../storage/jsonLines';
import { saveFiles } from '../../storage/save';
import { whileLocked } from '../../storage/saveLock';
import { answersPath, type NoteTask, type Task } from '../files/tasks';

const HEADER = { format: 'chronolens-answers', version: 1 } as const;

const header = z.object({
  format: z.literal(HEADER.format),
  version: z.literal(HEADER.version, 'this release reads version 1; a later version needs a later Chronolens'),
});
const record = z.object({
  /** The remark's id, and a digest of its words when it was answered. */
  question: z.string(),
  wording: z.string(),
  by: z.string(),
  at: z.iso.datetime(),
  text: z.string(),
});

type AnswerRecord = z.infer<typeof record>;

export interface Reply extends Pick<AnswerRecord, 'by' | 'at' | 'text'> {
  /** The question has been reworded since. */
  readonly isOutdated: boolean;
}

export type SignedRemark = Remark & { readonly by: string };

function readAnswers(path: string): AnswerRecord[] {
  return existsSync(path) ? readJsonLines(path, header, record).records : [];
}

export function repliesTo(task: Task, remark: SignedRemark): Reply[] {
  return readAnswers(answersPath(task, remark.by))
    .filter(({ question }) => question === remark.id)
    .map(({ by, at, text, wording }) => ({ by, at, text, isOutdated: wording !== digest(remark.text) }));
}

/** It takes the place of this person's earlier answer, and with no text removes that. */
export function saveAnswer(task: NoteTask, remark: SignedRemark, by: string, text: string): void {
  const path = answersPath(task, remark.by);
  whileLocked([path], () => {
    const records = readAnswers(path).filter((each) => each.by !== by || each.question !== remark.id);
    if (text)
      records.push({ question: remark.id, wording: digest(remark.text), by, at: new Date().toISOString(), text });
    const content = records.length > 0 ? jsonLines([HEADER, ...records]) : undefined;
    saveFiles([{ path, content, madeFrom: task.notePath, limit: LIMITS.xmlBytes }]);
  });
}
