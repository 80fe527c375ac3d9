// The notes of a workspace and how far each has come.
import { reviewedSentences } from '../editing/view';
import { listNotes } from '../project/listing';
import type { Settings } from '../project/settings';
import { annotatorsOf, stateOf, type NoteState } from '../project/whichFile';
import { loadNote } from '../session/loadNote';

export interface CorpusEntry {
  readonly name: string;
  readonly path: string;
  readonly state: NoteState;
  /** Other people with a file for this pass. */
  readonly others: readonly string[];
}

/** From file names alone: no note is read. */
export function listCorpus(folders: readonly string[], pass: string, annotator: string): CorpusEntry[] {
  return listNotes(folders, pass).tasks.map((task) => ({
    name: task.name,
    path: task.notePath,
    state: stateOf(task, annotator),
    others: annotatorsOf(task, task.scheme.pass).filter((name) => name !== annotator),
  }));
}

/** The share of a note's sentences that are reviewed. */
export function reviewedShare(path: string, settings: Settings): number {
  const { context, store } = loadNote({ path }, settings);
  const reviewed = store
    ? reviewedSentences(context, store.initial).filter((_, i) => context.sentences[i].annotated)
    : [];
  return reviewed.filter(Boolean).length / Math.max(1, reviewed.length);
}
