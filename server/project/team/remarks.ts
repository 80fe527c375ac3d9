// Everybody's questions and comments on many notes.
import { GOLD, MACHINE, parseEntityKey, type EntityKey } from '../../core/annotation/annotations';
import { messageOf } from '../../core/base/errors';
import { nameOf } from '../../core/editing/wording';
import { decisionsPath, readDecisions, recordsOf } from '../work/decisionsFile';
import { listNotes } from '../files/listing';
import { readNote } from '../work/noteText';
import { describePassedOver, type PassedOver } from '../files/passedOver';
import type { Settings } from '../settings';
import type { NoteTask } from '../files/tasks';
import { hidesOthers } from '../../editor/session/shownWork';
import type { Range } from '../../core/text/span';

export interface ListedRemark {
  readonly note: string;
  readonly path: string;
  readonly by: string;
  readonly pass: string;
  readonly text: string;
  /** The words of the item or sentence that it is on. */
  readonly words: string;
  readonly offset: number;
  readonly key?: string;
}

export interface RemarkList {
  readonly remarks: readonly ListedRemark[];
  /** Why some could not be read. */
  readonly unread: readonly string[];
}

function wordsOf(about: string | undefined, sentence: Range, text: string): string {
  if (!about) return nameOf({ type: '', span: [sentence] }, text, 80);
  const ends = about.split('|').filter((part) => part.includes('@')) as EntityKey[];
  return ends.map((end) => nameOf(parseEntityKey(end), text)).join(' → ');
}

export function remarksOn(task: NoteTask, encoding: string): ListedRemark[] {
  const people = new Set(task.files.map(({ annotator }) => annotator));
  const names = [...people].filter((name) => ![GOLD, MACHINE].includes(name));
  return names
    .flatMap((by) => {
      const records = recordsOf(readDecisions(decisionsPath(task, by)), 'remark');
      const noteText = records.length > 0 ? readNote(task, encoding, by).text : '';
      return records.map(({ pass, text, about, start, end }) => ({
        note: task.name,
        path: task.notePath,
        by,
        pass,
        text,
        words: wordsOf(about, { start, end }, noteText),
        offset: start,
        key: about,
      }));
    })
    .sort((a, b) => a.offset - b.offset);
}

/** A remark can give an answer away, so where other people's answers are hidden, their remarks are too. */
export function listRemarks(folders: readonly string[], settings: Settings, me: string): RemarkList {
  const unread: PassedOver[] = [];
  const remarks = listNotes(folders, settings.pass).tasks.flatMap((task) => {
    try {
      const all = remarksOn(task, settings.encoding);
      return all.length > 0 && hidesOthers(task, settings) ? all.filter(({ by }) => by === me) : all;
    } catch (error) {
      unread.push({ name: task.name, reason: messageOf(error) });
      return [];
    }
  });
  return { remarks, unread: describePassedOver(unread) };
}
