// Reads everything about a note from disk, and says why it cannot be edited if it cannot.
import { dirname, resolve } from 'node:path';
import { annotatorNameProblem } from '../../core/anafora/names';
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { misalignment } from '../../core/annotation/checks';
import { Scheme } from '../../core/annotation/scheme';
import { complaintOf, Refusal, type Complaint } from '../../core/base/refusal';
import { contextOf, reviewedSentences, type NoteContext } from '../../core/editing/view';
import { rulesStamp, type Note } from '../../project/files/note';
import { decisionsPath } from '../../project/files/tasks';
import { passOf } from '../../project/files/whichFile';
import { Project } from '../../project/project';
import type { Settings } from '../../project/settings';
import { readDecisions } from '../../project/work/decisionsFile';
import { adjudicating } from './adjudicating';
import { annotating } from './annotating';
import { NoteStore } from './noteStore';
import { adjudicationFiles, diskSignature, ownFiles, refuseNamesake, type OwnFiles } from './ownFiles';
import { workToShow, type RequestedWork, type ShownWork } from './shownWork';

export interface Lock extends Complaint {
  readonly cause: 'damaged' | 'away' | 'changed' | 'misaligned' | 'completed' | 'theirs' | 'unsaved';
}

export interface LoadedNote {
  readonly context: NoteContext;
  /** Whose annotations these are. */
  readonly annotator: string;
  /** Of this note alone. */
  readonly project?: Project;
  readonly task?: Note;
  readonly files?: OwnFiles;
  readonly store?: NoteStore;
  /** The one that the text was read in. */
  readonly encoding?: string;
  readonly lock?: Lock;
  /** See `diskSignature`. It is taken before reading, so that a change during the read is noticed later. */
  readonly signature?: string;
  /** See `rulesStamp`. */
  readonly rules?: string;
}

/** A file, or the text of a buffer that has none yet. */
export type NoteSource = { readonly path: string } | { readonly text: string; readonly futurePath?: string };

function lockOf(store: NoteStore, text: string, { annotator, adjudicates, isTheirs }: ShownWork): Lock | undefined {
  const misaligned = !store.textIsKnown && misalignment(store.initial.annotations, text);
  if (isTheirs)
    return {
      cause: 'theirs',
      message: `${adjudicates ? `This is ${annotator}'s adjudication` : `These are ${annotator}'s annotations`}, which can be read but not edited.`,
      cure: 'ownWork',
    };
  if (store.textChanged)
    return {
      cause: 'changed',
      message:
        'The note has changed since it was annotated, so editing is paused. Restore the text, or run "Resume on Changed Text".',
      cure: 'resume',
    };
  if (misaligned) return { cause: 'misaligned', message: `Editing is paused. ${misaligned}` };
  if (store.start.own?.progress === 'completed')
    return { cause: 'completed', message: 'This note is completed. Reopen it to edit.', cure: 'reopen' };
  return undefined;
}

/** Never throws: what cannot be read comes back as a lock. */
export function loadNote(source: NoteSource, settings: Settings, requested: RequestedWork = {}): LoadedNote {
  const { pass: thymePass } = Scheme.of([], settings.pass);
  let loaded: LoadedNote = { context: contextOf('text' in source ? source.text : '', thymePass), annotator: '' };
  if ('text' in source)
    return { ...loaded, lock: { cause: 'unsaved', message: 'Save the note as a file to annotate it.' } };

  try {
    const rules = rulesStamp(dirname(resolve(source.path)));
    const project = Project.ofNote(source.path, settings);
    const [task] = project.notes;
    const shown = workToShow(project, task, settings, requested);
    const { annotator, adjudicates } = shown;
    const pass = passOf(task, annotator);
    const nameProblem = shown.isTheirs || annotator === GOLD ? undefined : annotatorNameProblem(annotator);
    if (!nameProblem) {
      const files = (adjudicates ? adjudicationFiles : ownFiles)(task, pass, annotator);
      loaded = { ...loaded, project, task, annotator, files, signature: diskSignature(files) };
    }
    const note = project.text(task, loaded.annotator);
    const context = contextOf(note.text, pass, task.dating);
    loaded = { ...loaded, context, encoding: note.encoding, rules };
    if (nameProblem)
      throw new Refusal(`The setting chronolens.annotator is unusable. ${nameProblem}`, { cure: 'chooseName' });
    refuseNamesake(task, pass, annotator);
    const decisions = readDecisions(decisionsPath(task, annotator));
    const role = (adjudicates ? adjudicating : annotating)(task, pass, annotator, decisions, note.text);
    const store = new NoteStore(task, note, pass, role, decisions);
    const isTheirs = shown.isTheirs || [GOLD, MACHINE].includes(annotator);
    // The annotations are still shown where the schema lets none be written.
    const lock: Lock | undefined =
      pass.problem && !isTheirs
        ? { cause: 'damaged', message: pass.problem }
        : lockOf(store, note.text, { ...shown, isTheirs });
    return { ...loaded, context: { ...context, contest: role.contest }, store, lock };
  } catch (error) {
    return { ...loaded, lock: { cause: 'damaged', ...complaintOf(error) } };
  }
}

/** The share of a note's sentences that are reviewed. */
export function reviewedShare(path: string, settings: Settings): number {
  const { context, store } = loadNote({ path }, settings);
  const reviewed = store
    ? reviewedSentences(context, store.initial).filter((_, i) => context.sentences[i].annotated)
    : [];
  return reviewed.filter(Boolean).length / Math.max(1, reviewed.length);
}
