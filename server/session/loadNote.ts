// Reads everything about a note from disk, and says why it cannot be edited if it cannot.
import { annotatorNameProblem, RELATION_PASS } from '../anafora/names';
import { GOLD, MACHINE } from '../annotation/annotations';
import { misalignment } from '../annotation/checks';
import { THYME } from '../annotation/schema';
import { messageOf } from '../base/errors';
import type { NoteContext } from '../editing/view';
import { readNote } from '../project/noteText';
import { schemaFor } from '../project/projectSchema';
import { loginName, type Settings } from '../project/settings';
import { fileOf } from '../project/startingPoint';
import { taskOfNote, type NoteTask } from '../project/tasks';
import { sentencesOf } from '../text/sentences';
import { NoteStore } from './noteStore';
import { diskSignature, ownFiles, refuseNamesake, type OwnFiles } from './ownFiles';

export interface Lock {
  readonly cause: 'damaged' | 'away' | 'changed' | 'misaligned' | 'completed' | 'theirs' | 'unsaved';
  readonly message: string;
}

export interface LoadedNote {
  readonly context: NoteContext;
  /** Whose annotations these are. */
  readonly annotator: string;
  readonly task?: NoteTask;
  readonly files?: OwnFiles;
  readonly store?: NoteStore;
  /** The one that the text was read in. */
  readonly encoding?: string;
  readonly lock?: Lock;
  /** See `diskSignature`. It is taken before reading, so that a change during the read is noticed later. */
  readonly signature?: string;
}

/** A file, or the text of a buffer that has none yet. */
export type NoteSource = { readonly path: string } | { readonly text: string; readonly futurePath?: string };

function lockOf(store: NoteStore, text: string, annotator: string, theirs: boolean): Lock | undefined {
  const misaligned = !store.textIsKnown && misalignment(store.initial.annotations, text);
  if (theirs)
    return { cause: 'theirs', message: `These are ${annotator}'s annotations, which can be read but not edited.` };
  if (store.textChanged)
    return {
      cause: 'changed',
      message:
        'The note has changed since it was annotated, so editing is paused. Restore the text, or run "Resume on Changed Text".',
    };
  if (misaligned) return { cause: 'misaligned', message: `Editing is paused. ${misaligned}` };
  if (store.start.own?.progress === 'completed')
    return { cause: 'completed', message: 'This note is completed. Reopen it to edit.' };
  return undefined;
}

/** Until a name is set, the login name's own file is shown, or else gold. */
function annotatorFor(task: NoteTask, { annotator, pass, blind }: Settings): string {
  if (annotator) return annotator;
  return !blind && !fileOf(task, pass, loginName()) && fileOf(task, pass, GOLD) ? GOLD : loginName();
}

/** Never throws: what cannot be read comes back as a lock. `viewing` names a colleague whose file to show. */
export function loadNote(source: NoteSource, settings: Settings, viewing?: string): LoadedNote {
  const { pass, encoding } = settings;
  const contextOf = (text: string): NoteContext => ({
    text,
    sentences: sentencesOf(text),
    schema: THYME,
    withLinks: pass === RELATION_PASS,
  });
  if ('text' in source)
    return {
      context: contextOf(source.text),
      annotator: '',
      lock: { cause: 'unsaved', message: 'Save the note as a file to annotate it.' },
    };

  let loaded: LoadedNote = { context: contextOf(''), annotator: '' };
  try {
    const task = taskOfNote(source.path);
    const annotator = viewing ?? annotatorFor(task, settings);
    const nameProblem = annotator === viewing || annotator === GOLD ? undefined : annotatorNameProblem(annotator);
    if (!nameProblem) {
      const files = ownFiles(task, pass, annotator);
      loaded = { ...loaded, task, annotator, files, signature: diskSignature(files) };
    }
    const note = readNote(task, encoding, loaded.annotator);
    loaded = { ...loaded, context: contextOf(note.text), encoding: note.encoding };
    if (nameProblem) throw new Error(`The setting chronolens.annotator is unusable. ${nameProblem}`);
    refuseNamesake(task, pass, annotator);
    const context = { ...loaded.context, schema: schemaFor(task.folder) };
    const store = new NoteStore(task, note, pass, annotator, context.schema);
    return {
      ...loaded,
      context,
      store,
      lock: lockOf(store, context.text, annotator, viewing !== undefined || [GOLD, MACHINE].includes(annotator)),
    };
  } catch (error) {
    return { ...loaded, lock: { cause: 'damaged', message: messageOf(error) } };
  }
}
