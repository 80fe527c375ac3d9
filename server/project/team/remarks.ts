// Everybody's questions and comments on many notes.
import { GOLD, MACHINE, parseEntityKey, type EntityKey } from '../../core/annotation/annotations';
import { nameOf } from '../../core/editing/wording';
import type { Range } from '../../core/text/span';
import type { Note } from '../files/note';
import { describePassedOver } from '../files/passedOver';
import { decisionsPath } from '../files/tasks';
import { Project } from '../project';
import type { Viewer } from '../visibility';
import { readDecisions, recordsOf } from '../work/decisionsFile';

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

export function remarksOn(project: Project, task: Note): ListedRemark[] {
  const people = new Set(task.files.map(({ annotator }) => annotator));
  const names = [...people].filter((name) => ![GOLD, MACHINE].includes(name));
  return names
    .flatMap((by) => {
      const records = recordsOf(readDecisions(decisionsPath(task, by)), 'remark');
      const noteText = records.length > 0 ? project.text(task, by).text : '';
      return records.map(({ pass, text, about, start, end }) => ({
        note: task.label,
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
export async function listRemarks(project: Project, viewer: Viewer): Promise<RemarkList> {
  const remarks: ListedRemark[] = [];
  const unread = await project.each(project.notes, (note) =>
    remarks.push(
      ...remarksOn(project, note).filter(({ by }) => by === viewer.name || project.maySee(viewer, note, 'questions')),
    ),
  );
  return { remarks, unread: describePassedOver(unread) };
}
