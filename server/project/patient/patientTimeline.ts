// A patient's dated events across their notes, for the editor and the command line alike.
import { Refusal } from '../../core/base/refusal';
import { factsOf, type Fact } from '../../core/timeline/facts';
import { statementsOf, type Statement, type ViewedNote } from '../../core/timeline/statements';
import type { Note } from '../files/note';
import type { PassedOver } from '../files/passedOver';
import type { TaskFile } from '../files/tasks';
import { fileFor, filesFor } from '../files/whichFile';
import { Project, type Patient } from '../project';
import type { Suggester } from '../suggestions/modelSource';
import { viewNote } from '../suggestions/viewNote';
import { ANYONE, type Viewer } from '../visibility';

export interface TimelineRequest {
  /** A note is read from the first of these who has a file. With none: from gold, else from its only annotator. */
  readonly annotators: readonly string[];
  /** Who is looking, and whether they asked for others' work by name. Without one, every file may be read. */
  readonly seenBy?: { readonly viewer: Viewer; readonly as: 'work' | 'examples' };
  /** With one, what it suggests is added to what people confirmed. */
  readonly suggester?: Suggester;
  readonly onRead?: (note: ViewedNote, file: TaskFile | undefined) => void;
}

export interface PatientRows {
  readonly rows: Fact[];
  /** How many notes were read. */
  readonly read: number;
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

export async function patientRows(
  project: Project,
  { notes }: Patient,
  request: TimelineRequest,
): Promise<PatientRows> {
  const { annotators, seenBy, onRead } = request;
  const statements: Statement[][] = [];
  const passedOver: PassedOver[] = [];
  const failures = await project.each(notes, async (note) => {
    const files =
      annotators.length > 0
        ? annotators.flatMap((annotator) => fileFor(note, { for: 'result', annotator }) ?? [])
        : onlyFile(note);
    const whyHidden = (file: TaskFile): string | undefined =>
      seenBy && project.whyHidden(seenBy.viewer, note, seenBy.as, file);
    const file = files.find((each) => !whyHidden(each));
    const withheld = request.suggester && project.whyHidden(seenBy?.viewer ?? ANYONE, note, 'suggestions');
    const suggester = withheld ? undefined : request.suggester;
    if (!file && !suggester) {
      const none = `${annotators.length > 0 ? `${annotators[0]} has no` : 'Nobody has'} annotations there.`;
      return passedOver.push({ name: note.label, reason: withheld ?? files.map(whyHidden).at(0) ?? none });
    }
    const viewed = await viewNote(project.read(note, file), suggester);
    onRead?.(viewed, file);
    statements.push(statementsOf(viewed));
  });
  return { rows: factsOf(statements), read: statements.length, passedOver, failures };
}
