// The notes of a workspace and how far each has come, as one annotator sees them.
import { reviewedSentences } from '../../core/editing/view';
import { listNotes } from '../files/listing';
import { labelsOf } from '../files/noteLabels';
import type { Settings } from '../settings';
import type { NoteTask } from '../files/tasks';
import { annotatorsOf, passOf, stateOf, type NoteState } from '../files/whichFile';
import { loadNote } from '../../editor/session/loadNote';
import { LenientFacts } from '../lenientFacts';
import { begunPasses, noteStatus, type NoteStatus } from './noteStatus';

export interface CorpusEntry extends NoteStatus {
  /** The one of its `passes` that this annotator works in. The fields below are of that pass. */
  readonly pass: string;
  readonly state: NoteState;
  readonly hasRoom: boolean;
  /** Other people with a file. */
  readonly others: readonly string[];
}

export function entryOf(task: NoteTask, status: NoteStatus, annotator: string): CorpusEntry {
  const { name } = passOf(task, annotator);
  return {
    ...status,
    pass: name,
    state: stateOf(task, annotator),
    hasRoom: status.passes.some(({ pass, hasRoom }) => pass === name && hasRoom),
    others: annotatorsOf(task, task.scheme.pass).filter((other) => other !== annotator),
  };
}

/** From file names and the project's two files: no note is read. */
export function listCorpus(folders: readonly string[], pass: string, annotator: string): CorpusEntry[] {
  const { tasks } = listNotes(folders, pass);
  const [labels, begun, facts] = [labelsOf(tasks, folders), begunPasses(tasks), new LenientFacts(folders)];
  return tasks.map((task, i) => entryOf(task, noteStatus(task, labels[i], begun, facts), annotator));
}

/** The share of a note's sentences that are reviewed. */
export function reviewedShare(path: string, settings: Settings): number {
  const { context, store } = loadNote({ path }, settings);
  const reviewed = store
    ? reviewedSentences(context, store.initial).filter((_, i) => context.sentences[i].annotated)
    : [];
  return reviewed.filter(Boolean).length / Math.max(1, reviewed.length);
}
