// Reads everything about a note from disk, and says why it cannot be edited if it cannot.
import { dirname, resolve } from 'node:path';
import { annotatorNameProblem } from '../../core/anafora/names';
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { Scheme } from '../../core/annotation/scheme';
import { complaintOf, Refusal, type Complaint } from '../../core/base/refusal';
import { contextOf, reviewedSentences, type NoteContext } from '../../core/editing/view';
import { rulesStamp, type Note } from '../../project/files/note';
import type { Task } from '../../project/files/tasks';
import { passOf } from '../../project/files/whichFile';
import { Project } from '../../project/project';
import type { Settings } from '../../project/settings';
import type { MovedWork } from '../../project/work/movedWork';
import { OnText } from '../../project/work/onText';
import { formerTask } from '../../project/work/renamed';
import { adjudicating } from './adjudicating';
import { annotating } from './annotating';
import { describeChange, describeOffer, describeSource } from './changedText';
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
  /** See `NoteText`. */
  readonly isEncodingSettled?: boolean;
  readonly lock?: Lock;
  /** The work as it would lie on the changed text. That is what the store has, and what is shown meanwhile. */
  readonly moved?: MovedWork;
  /** The note under the name that it had when this person annotated it. */
  readonly former?: Task;
  /** What to know before the first edit. */
  readonly notice?: Complaint;
  /** See `diskSignature`. It is taken before reading, so that a change during the read is noticed later. */
  readonly signature?: string;
  /** See `rulesStamp`. */
  readonly rules?: string;
}

/** A file, or the text of a buffer that has none yet. */
export type NoteSource = { readonly path: string } | { readonly text: string; readonly futurePath?: string };

function lockOf(store: NoteStore, text: string, shown: ShownWork, moved: MovedWork | undefined): Lock | undefined {
  const { annotator, adjudicates, isTheirs } = shown;
  const change = moved && describeChange(moved, text);
  if (isTheirs && moved && annotator === GOLD)
    return { cause: 'theirs', message: `This is the gold. ${change} ${describeOffer(moved)}`, cure: 'resume' };
  if (isTheirs) {
    const whose = adjudicates ? `This is ${annotator}'s adjudication` : `These are ${annotator}'s annotations`;
    const stale = change ? ` ${change} Only what is known to lie on its words is shown.` : '';
    return { cause: 'theirs', message: `${whose}, which can be read but not edited.${stale}`, cure: 'ownWork' };
  }
  if (moved)
    return {
      cause: moved.recorded ? 'changed' : 'misaligned',
      message: `${change} Editing is paused. ${describeOffer(moved)}`,
      cure: 'resume',
    };
  if (store.start.own?.progress === 'completed')
    return { cause: 'completed', message: 'This note is completed. Reopen it to edit.', cure: 'reopen' };
  return undefined;
}

function noticeOf(former: Task | undefined, onText: OnText): Complaint | undefined {
  if (former)
    return { message: `You annotated this same text under the name ${former.name}, which is gone.`, cure: 'oldWork' };
  const message = [...onText.moved.values()].flatMap((source) => describeSource(source) ?? []).join(' ');
  return message ? { message } : undefined;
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
    loaded = { ...loaded, context, encoding: note.encoding, isEncodingSettled: note.isSettled, rules };
    if (nameProblem)
      throw new Refusal(`The setting chronolens.annotator is unusable. ${nameProblem}`, { cure: 'chooseName' });
    refuseNamesake(task, pass, annotator);
    const onText = new OnText(task, note.text);
    const decisions = onText.decisions(annotator);
    const role = (adjudicates ? adjudicating : annotating)(task, pass, annotator, decisions, onText);
    const store = new NoteStore(task, note, pass, role, decisions);
    const isTheirs = shown.isTheirs || [GOLD, MACHINE].includes(annotator);
    const moved = onText.moved.get(annotator.normalize());
    const former = isTheirs ? undefined : formerTask(task, annotator, note.text);
    // The annotations are still shown where the schema lets none be written.
    const lock: Lock | undefined =
      pass.problem && !isTheirs
        ? { cause: 'damaged', message: pass.problem }
        : lockOf(store, note.text, { ...shown, isTheirs }, moved);
    const notice = lock ? undefined : noticeOf(former, onText);
    return { ...loaded, context: { ...context, contest: role.contest }, store, lock, moved, former, notice };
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
