// Reads a patient's notes for a timeline or a history, for the editor and the command line alike.
import { LRUCache } from 'lru-cache';
import { Refusal } from '../../core/base/refusal';
import { EarlierWork } from '../../core/editing/earlierWork';
import { readNote, type ReadNote } from '../../core/history/history';
import type { Terms } from '../../core/history/terms';
import type { ViewedNote } from '../../core/timeline/statements';
import { stampOf } from '../../storage/files';
import type { Note } from '../files/note';
import type { PassedOver } from '../files/passedOver';
import { decisionsPath, type TaskFile } from '../files/tasks';
import { fileFor, filesFor } from '../files/whichFile';
import { Project, type Patient } from '../project';
import type { Suggester } from '../suggestions/modelSource';
import { viewNote } from '../suggestions/viewNote';
import { ANYONE, type Viewer } from '../visibility';
import { handOn, inWrittenOrder } from './earlierNotes';

const NOTHING: ReadNote = { statements: [], mentions: [], undated: [], sentenceKeys: [] };

/** Notes as they were last read, for one set of terms and one model. */
export class ReadNotes extends LRUCache<string, { stamp: string; read: ReadNote }> {
  constructor() {
    super({ max: 20_000 });
  }
}

export interface PatientRequest {
  /** A note is read from the first of these who has a file. With none: from gold, else from its only annotator. */
  readonly annotators: readonly string[];
  /** Who is looking, and whether they asked for others' work by name. Without one, every file may be read. */
  readonly seenBy?: { readonly viewer: Viewer; readonly as: 'work' | 'examples' };
  /** With one, what it suggests is added to what people confirmed. */
  readonly suggester?: Suggester;
  /** With them, a note that names none is not looked into. */
  readonly terms?: Terms;
  /** Whether a note with no file is read for its terms, even without suggestions. */
  readonly readsUnbegun?: boolean;
  readonly known?: ReadNotes;
  /** A note as an editor has it open, which then counts in place of the first annotator's file. */
  readonly onScreen?: (note: Note) => ViewedNote | undefined;
  readonly signal?: AbortSignal;
  /** Is told of each note that had to be read, with all so far. */
  readonly onRead?: (note: ViewedNote, file: TaskFile | undefined, notes: readonly ReadNote[]) => void;
}

export interface ReadPatient {
  /** In the order in which they were written. */
  readonly notes: ReadNote[];
  /** By path, whose work it is where that is not the first annotator's. */
  readonly ofOthers: ReadonlyMap<string, string>;
  /** The notes that had nothing to read, or nothing that may be shown. */
  readonly passedOver: PassedOver[];
  readonly failures: PassedOver[];
}

/** Where people may differ, taking one of them would pass their view off as the project's. */
function onlyFile(note: Note): TaskFile[] {
  const files = filesFor(note, { for: 'labels' });
  const names = [...new Set(files.map(({ annotator }) => annotator))];
  if (names.length < 2) return files;
  throw new Refusal(
    `${note.label} is left out: it has no gold, and ${names.join(' and ')} each annotated it. Adjudicate it, or choose one with --annotator.`,
  );
}

function stampOfWork(note: Note, file: TaskFile | undefined): string {
  const paths = [note.notePath, ...(file ? [file.path, decisionsPath(note, file.annotator)] : [])];
  return JSON.stringify([paths.map(stampOf), note.label, note.dating, note.scheme.pass.name]);
}

export async function readPatient(project: Project, patient: Patient, request: PatientRequest): Promise<ReadPatient> {
  const { annotators, seenBy, terms, known, signal } = request;
  const [notes, passedOver] = [[] as ReadNote[], [] as PassedOver[]];
  const ofOthers = new Map<string, string>();
  const earlier = new EarlierWork();
  /** Read only once a later note is to get suggestions. */
  const toHandOn: [Note, TaskFile][] = [];

  const view = async (note: Note, file?: TaskFile, suggester?: Suggester): Promise<ViewedNote | undefined> => {
    if (terms?.find(project.text(note, file?.annotator).text).length === 0) return undefined;
    if (suggester) for (const work of toHandOn.splice(0)) handOn(project, earlier, ...work);
    return viewNote(project.read(note, file), suggester, { terms, earlier });
  };
  const take = async (note: Note): Promise<unknown> => {
    const files =
      annotators.length > 0
        ? annotators.flatMap((annotator) => fileFor(note, { for: 'result', annotator }) ?? [])
        : onlyFile(note);
    const whyHidden = (file: TaskFile): string | undefined =>
      seenBy && project.whyHidden(seenBy.viewer, note, seenBy.as, file);
    const file = files.find((each) => !whyHidden(each));
    const withheld = request.suggester && project.whyHidden(seenBy?.viewer ?? ANYONE, note, 'suggestions');
    const suggester = withheld ? undefined : request.suggester;
    if (!file && !suggester && !request.readsUnbegun) {
      const none = `${annotators.length > 0 ? `${annotators[0]} has no` : 'Nobody has'} annotations there.`;
      return passedOver.push({ name: note.label, reason: withheld ?? files.map(whyHidden).at(0) ?? none });
    }
    const stamp = known ? stampOfWork(note, file) + String(suggester !== undefined) : '';
    const isOwn = !file || file.annotator === annotators[0];
    const [shown, last] = [isOwn ? request.onScreen?.(note) : undefined, known?.get(note.notePath)];
    const isKnown = !shown && last?.stamp === stamp;
    const viewed = isKnown ? undefined : (shown ?? (await view(note, file, suggester)));
    const read = viewed ? readNote(viewed, terms) : isKnown ? last.read : NOTHING;
    if (!shown) known?.set(note.notePath, { stamp, read });
    if (!isOwn) ofOthers.set(note.notePath, file.annotator);
    notes.push(read);
    if (file && (!seenBy || isOwn)) toHandOn.push([note, file]);
    if (viewed) request.onRead?.(viewed, file, notes);
  };
  const failures = await project.each(inWrittenOrder(project, patient.notes), take, { signal });
  return { notes, ofOthers, passedOver, failures };
}
