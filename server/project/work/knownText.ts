// The first line of a decisions file says which text the offsets were counted in, and in which encoding it was read.
import { unlessRefused } from '../../core/base/refusal';
import type { Access } from '../../storage/access';
import { digest } from '../../storage/files';
import type { Change } from '../../storage/save';
import { decisionsPath, hasDecided, type Task } from '../files/tasks';
import { formatDecisions, readDecisions } from './decisionsFile';
import { headerOf, type NoteText } from './noteText';

type Place = Pick<Task, 'folder' | 'name'>;

/** If so, spans that cut words were meant to. */
export function isKnownText(task: Place, annotator: string, text: string): boolean {
  return unlessRefused(() => readDecisions(decisionsPath(task, annotator)))?.note === digest(text);
}

/** For an Anafora file that is written from outside the editor, and could not be read by itself. */
export function recordOfText(task: Place, annotator: string, note: NoteText, access: Access): Change[] {
  if (hasDecided(task, annotator)) return [];
  const content = formatDecisions({ ...headerOf(note), records: [] });
  return [{ path: decisionsPath(task, annotator), content, access }];
}
