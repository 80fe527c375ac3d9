// Reads everything about a note from disk, and says why it cannot be edited if it cannot.
import { annotatorNameProblem } from '../../core/anafora/names';
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { misalignment } from '../../core/annotation/checks';
import { Scheme, type Pass } from '../../core/annotation/scheme';
import { Refusal, complaintOf, unlessRefused, type Complaint } from '../../core/base/refusal';
import type { NoteContext } from '../../core/editing/view';
import { decisionsPath, readDecisions } from '../../project/work/decisionsFile';
import { NoteFacts, projectSignature } from '../../project/noteFacts';
import { readNote } from '../../project/work/noteText';
import { Schemes } from '../../project/files/projectScheme';
import type { Settings } from '../../project/settings';
import { taskOfNote, type NoteTask } from '../../project/files/tasks';
import { passOf } from '../../project/files/whichFile';
import { sentencesOf } from '../../core/text/sentences';
import type { Dating } from '../../core/time/reader';
import { adjudicating } from './adjudicating';
import { annotating } from './annotating';
import { NoteStore } from './noteStore';
import { adjudicationFiles, diskSignature, ownFiles, refuseNamesake, type OwnFiles } from './ownFiles';
import { isBlindNote, workToShow, type RequestedWork, type ShownWork } from './shownWork';

export interface Lock extends Complaint {
  readonly cause: 'damaged' | 'away' | 'changed' | 'misaligned' | 'completed' | 'theirs' | 'unsaved';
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
  /** See `projectSignature`. */
  readonly project?: string;
  /** The project has it annotated without suggestions. */
  readonly isBlind?: boolean;
  /** An address, or the path of a file. */
  readonly guideline?: string;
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

/** What the project's files say of a note, apart from its dates. Rules that cannot be read are reported with those. */
export function rulesFor(task: NoteTask, adjudicates: boolean): Pick<LoadedNote, 'project' | 'isBlind' | 'guideline'> {
  return {
    project: projectSignature(task.folder),
    isBlind: !adjudicates && isBlindNote(task),
    guideline: unlessRefused(() => new NoteFacts().guidelineOf(task)),
  };
}

export function contextOf(text: string, { schema, withLinks }: Pass, dating: Dating = {}): NoteContext {
  return { text, sentences: sentencesOf(text), schema, withLinks, dating };
}

/** Never throws: what cannot be read comes back as a lock. */
export function loadNote(source: NoteSource, settings: Settings, requested: RequestedWork = {}): LoadedNote {
  const { pass: thymePass } = Scheme.of([], settings.pass);
  let loaded: LoadedNote = { context: contextOf('text' in source ? source.text : '', thymePass), annotator: '' };
  if ('text' in source)
    return { ...loaded, lock: { cause: 'unsaved', message: 'Save the note as a file to annotate it.' } };

  try {
    const task = taskOfNote(source.path, new Schemes(settings.pass));
    const shown = workToShow(task, settings, requested);
    const { annotator, adjudicates } = shown;
    const pass = passOf(task, annotator);
    const nameProblem = shown.isTheirs || annotator === GOLD ? undefined : annotatorNameProblem(annotator);
    if (!nameProblem) {
      const files = (adjudicates ? adjudicationFiles : ownFiles)(task, pass, annotator);
      loaded = { ...loaded, task, annotator, files, signature: diskSignature(files) };
    }
    const note = readNote(task, settings.encoding, loaded.annotator);
    const rules = rulesFor(task, adjudicates);
    const context = contextOf(note.text, pass, new NoteFacts().datingOf(task));
    loaded = { ...loaded, context, encoding: note.encoding, ...rules };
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
