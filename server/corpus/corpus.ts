// The notes of a workspace and how far each has come.
import type { Pass } from '../anafora/names';
import { MACHINE } from '../annotation/annotations';
import { reviewedSentences } from '../editing/view';
import { listNotes } from '../project/listing';
import type { Settings } from '../project/settings';
import { stateOf } from '../project/startingPoint';
import type { CorpusEntry } from '../protocol';
import { loadNote } from '../session/loadNote';

/** From file names alone: no note is read. */
export function listCorpus(folders: readonly string[], pass: Pass, annotator: string): CorpusEntry[] {
  return listNotes(...folders).tasks.map((task) => ({
    name: task.name,
    path: task.notePath,
    state: stateOf(task, pass, annotator),
    others: [
      ...new Set(task.files.filter(({ schema }) => schema.startsWith(pass)).map((file) => file.annotator)),
    ].filter((name) => name !== annotator && name !== MACHINE),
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
