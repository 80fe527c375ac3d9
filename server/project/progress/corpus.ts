// The notes of a workspace and how far each has come, as one annotator sees them.
import { randomUUID } from 'node:crypto';
import { memoizeLast } from '../../core/base/memoize';
import type { Note } from '../files/note';
import { groupByReason, type PassedOverGroup } from '../files/passedOver';
import { annotatorsOf, passOf, stateOf, type NoteState } from '../files/whichFile';
import { Project } from '../project';
import { begunPasses, noteStatus, type NoteStatus } from './noteStatus';

export interface CorpusEntry extends NoteStatus {
  /** The one of its `passes` that this annotator works in. The fields below are of that pass. */
  readonly pass: string;
  readonly state: NoteState;
  readonly hasRoom: boolean;
  /** Other people with a file. */
  readonly others: readonly string[];
}

export interface CorpusProgress {
  /** Changes whenever any other field does. */
  readonly edition: string;
  /** Whose `state` the entries give. */
  readonly annotator: string;
  readonly entries: readonly CorpusEntry[];
  readonly problems: readonly string[];
  readonly passedOver: readonly PassedOverGroup[];
}

/** `begun` is a string, so that an entry is kept while its note and the passes in use stay the same. */
const entryOf = memoizeLast((note: Note, annotator: string, begun: string): CorpusEntry => {
  const status = noteStatus(note, new Set(begun.split('\n')));
  const { name } = passOf(note, annotator);
  return {
    ...status,
    pass: name,
    state: stateOf(note, annotator),
    hasRoom: status.passes.some(({ pass, hasRoom }) => pass === name && hasRoom),
    others: annotatorsOf(note, note.scheme.pass).filter((other) => other !== annotator),
  };
});

export const progressOf = memoizeLast((project: Project, annotator: string): CorpusProgress => {
  const begun = [...begunPasses(project.notes)].join('\n');
  return {
    edition: randomUUID(),
    annotator,
    entries: project.notes.map((note) => entryOf(note, annotator, begun)),
    problems: project.problems,
    passedOver: groupByReason(project.passedOver),
  };
});
