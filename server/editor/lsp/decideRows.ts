// Accepting and rejecting on the patient's page. There is no store of courses: each decision is a few edits to the notes.
import { isDeepStrictEqual } from 'node:util';
import type { Work } from '../../core/annotation/work';
import { Refusal } from '../../core/base/refusal';
import type { Edit } from '../../core/editing/edits';
import { isPending } from '../../core/editing/view';
import type { RowDecision } from '../../protocol';
import type { OpenNote } from '../session/openNote';
import type { PatientPage } from './patientPage';
import type { Workspace } from './workspace';

/** The notes stay open under this name, so that their edits can be undone. */
const VIEW = 'decided';

/** What a decision did to one note. */
interface Change {
  readonly note: OpenNote;
  readonly before: Work;
  readonly after: Work;
}

export function editsOf(
  { view }: OpenNote,
  verdict: RowDecision['verdict'],
  keys: RowDecision['items'][number]['keys'],
): Edit[] {
  const items = keys.flatMap((key) => view.byKey.get(key) ?? []);
  if (verdict === 'accept') return items.some(isPending) ? [{ op: 'accept', keys }] : [];
  return items.map(({ key, confirmed }): Edit => (confirmed ? { op: 'delete', key } : { op: 'reject', keys: [key] }));
}

export class RowDecisions {
  private readonly opened = new Set<string>();
  private readonly steps: Change[][] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly page: PatientPage,
  ) {}

  /** Returns how many notes it changed. It changes none if one of them is locked, or cannot be saved. */
  async decide({ verdict, items }: RowDecision): Promise<number> {
    if (!(await this.workspace.ensureAnnotator())) return 0;
    const notes = new Map(items.map(({ uri }) => [uri, this.open(uri)]));
    const planned: (() => Promise<boolean>)[] = [];
    for (const [uri, note] of notes) {
      const own = items.filter((each) => each.uri === uri);
      const keys = own.flatMap((each) => each.keys);
      const { revision } = own[0];
      if (revision === undefined) await note.settled();
      const edits = await note.asSeen(revision, () => Promise.resolve(editsOf(note, verdict, keys)));
      const lock = note.lock ?? (note.context.contest && { message: 'It is being adjudicated.' });
      if (lock && edits.length > 0)
        throw new Refusal(`Nothing was changed, because of ${note.task?.name}. ${lock.message}`);
      planned.push(() => note.asSeen(revision, () => Promise.resolve(edits.length > 0 && note.edit(...edits))));
    }
    const step: Change[] = [];
    try {
      for (const [i, note] of [...notes.values()].entries()) {
        const before = note.work;
        if (await planned[i]()) step.push({ note, before, after: note.work });
      }
    } catch (error) {
      for (const { note } of step) note.undo();
      throw error;
    }
    if (step.length > 0) this.steps.push(step);
    return step.length;
  }

  /** Returns how many notes it changed. */
  undo(): number {
    // A note's own view may have undone its part already.
    const step = (this.steps.at(-1) ?? []).filter(({ note, before }) => !isDeepStrictEqual(note.work, before));
    const changed = step.find(({ note, after }) => !isDeepStrictEqual(note.work, after));
    if (changed)
      throw new Refusal(
        `${changed.note.task?.name} was edited since. Undo that first, in its sentence or its own view.`,
      );
    for (const { note } of step) note.undo();
    this.steps.pop();
    return step.length;
  }

  close(): void {
    for (const uri of this.opened) this.workspace.closeArcs(uri, VIEW);
  }

  private open(uri: string): OpenNote {
    const session = this.page.sessionOf(uri);
    if (!this.opened.has(uri)) session.showArcs(VIEW);
    this.opened.add(uri);
    return session.note;
  }
}
