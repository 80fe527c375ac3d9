// One person's two files for one note: the Anafora XML and the decisions.
import { existsSync } from 'node:fs';
import type { Contest } from '../../core/adjudication/rulings';
import type { Progress } from '../../core/anafora/names';
import { GOLD } from '../../core/annotation/annotations';
import { countLost } from '../../core/annotation/overwrite';
import type { Pass } from '../../core/annotation/scheme';
import type { Remark, Work } from '../../core/annotation/work';
import { Refusal } from '../../core/base/refusal';
import type { Revised } from '../../core/editing/revised';
import type { Range } from '../../core/text/span';
import type { Note } from '../../project/files/note';
import type { TaskFile } from '../../project/files/tasks';
import { fileOf } from '../../project/files/whichFile';
import { Project } from '../../project/project';
import type { Compared } from '../../project/work/compared';
import { formatDecisions, type DecisionRecord, type DecisionsFile } from '../../project/work/decisionsFile';
import { goldOf, saveGold, whileSettling, withdrawGold } from '../../project/work/gold';
import { saveMovedWork, type MovedWork } from '../../project/work/movedWork';
import { headerOf, type NoteText } from '../../project/work/noteText';
import { OnText } from '../../project/work/onText';
import { standingOf } from '../../project/work/standing';
import type { StartingPoint } from '../../project/work/startingPoint';
import { toRecords } from '../../project/work/storedWork';
import { accessOf } from '../../storage/access';
import { LIMITS } from '../../storage/files';
import { ifPossible } from '../../storage/retry';
import { copyAside, moveAside, renameFile, saveFiles } from '../../storage/save';
import { whileLocked } from '../../storage/saveLock';
import type { OwnFiles } from './ownFiles';
import type { Saved } from './rescue';

/** What differs between annotating and adjudicating. A function that takes a task is given it as it is by then. */
export interface Role {
  /** What its records are listed under. */
  readonly name: string;
  readonly files: OwnFiles;
  readonly start: StartingPoint;
  readonly initial: Work;
  /** Why Anafora would refuse the file that the work started from. */
  readonly loaderFaults: readonly string[];
  readonly revised?: Revised;
  readonly contest?: Contest;
  /** The annotators' files that an adjudication has taken in, with those of this round. */
  readonly compared?: readonly Compared[];
  /** Sentences that count as skipped, whatever is done here. */
  readonly unread?: readonly Range[];
  readonly theirRemarks?: readonly (Remark & { readonly by: string })[];
  xmlOf(work: Work, progress: Progress): string;
  /** Further ones than those of the work itself. */
  records?(work: Work): DecisionRecord[];
  /** Before the first save. It refuses a note that someone else has taken. */
  claim?(task: Note): void;
  /** The role in the round that follows on this work. */
  nextRound?(work: Work, task: Note): Role;
  /** Before completing. It refuses while a completed file has not been compared. */
  requireAllCompared?(task: Note): void;
  /** After completing, the file that becomes gold, if any. */
  goldSource(task: Note): TaskFile | undefined;
  /** Before reopening, the file of which the gold may be a copy. */
  goldCopiedFrom(task: Note): TaskFile | undefined;
}

export class NoteStore {
  readonly files: OwnFiles;
  readonly start: StartingPoint;
  readonly initial: Work;
  private onDisk: Saved | undefined;

  /** Opening writes nothing, since a new file takes one of the task's two slots in Anafora. */
  constructor(
    private readonly task: Note,
    private readonly note: NoteText,
    private readonly pass: Pass,
    readonly role: Role,
    /** As they were read. */
    readonly decisions: DecisionsFile | undefined,
  ) {
    ({ files: this.files, start: this.start, initial: this.initial } = role);
    const { own, document } = this.start;
    if (!own && existsSync(this.files.inprogress))
      throw new Refusal('Your file exists under another spelling, and was not read.', {
        file: this.files.inprogress,
        advice: 'Rename it to exactly that.',
      });
    this.onDisk = own && { path: own.path, xml: document.xml, decisions, access: accessOf(own.path) };
  }

  /** What this store last read or wrote. Undefined while the annotator has no file. */
  get saved(): Saved | undefined {
    return this.onDisk;
  }

  exclusively<T>(save: () => T): T {
    return whileLocked([this.files.decisions, this.files.inprogress, this.files.completed], save);
  }

  /** Undoing everything puts the files back as they were, and takes away those that the edits had created. */
  save(work: Work): void {
    const { own, document } = this.start;
    if (work === this.initial) this.write(own && document.xml, this.decisions);
    else this.write(this.role.xmlOf(work, 'inprogress'), this.decisionsOf(work));
  }

  /** Saves the work on the changed text. Gold that is its copy follows. Returns the paths of the old files' copies. */
  adoptText(moved: MovedWork): string[] {
    const { pass, note, role } = this;
    const copies = saveMovedWork(this.task, moved, note);
    const now = this.noteNow();
    const [source, gold] = [role.goldCopiedFrom(now), fileOf(now, pass, GOLD)];
    const { files, adjudication } = standingOf(now, pass);
    // An annotator's work may equal a gold that was made of two people's.
    const isSource = role.contest !== undefined || (files.length === 1 && !adjudication);
    if (moved.annotator === GOLD || source?.progress !== 'completed' || !gold || !isSource) return copies;
    whileSettling(now, pass, () => {
      const own = goldOf(now, source, note.text, role.compared);
      const { annotations } = new OnText(now, note.text).document(gold);
      const isCopy = countLost(annotations, own.annotations) + countLost(own.annotations, annotations) === 0;
      if (isCopy) saveGold(now, pass, note, own);
    });
    return copies;
  }

  /** Anafora's way: the file says so, and is renamed. The name changes last, when what was skipped is on record. */
  complete(work: Work, skipped: readonly Range[]): void {
    const { pass, note, role } = this;
    role.requireAllCompared?.(this.noteNow());
    const decisions = { ...work.decisions, skipped: [...skipped, ...(role.unread ?? [])] };
    this.write(role.xmlOf(work, 'completed'), this.decisionsOf({ ...work, decisions }));
    this.rename(this.files.inprogress, this.files.completed);
    const now = this.noteNow();
    const source = role.goldSource(now);
    if (source)
      whileSettling(now, pass, () => saveGold(now, pass, note, goldOf(now, source, note.text, role.compared)));
  }

  /** The file of the round that ends is kept beside it. */
  nextRound(work: Work): void {
    const next = this.role.nextRound?.(work, this.noteNow());
    if (!next) return;
    if (this.onDisk) copyAside(this.onDisk.path);
    this.write(next.xmlOf(next.initial, 'inprogress'), this.decisionsOf(next.initial, next));
  }

  /** The name changes before the content, while what was skipped is still on record. */
  reopen(work: Work): void {
    const now = this.noteNow();
    const source = this.role.goldCopiedFrom(now);
    if (source) withdrawGold(now, source, this.note.text);
    this.rename(this.files.completed, this.files.inprogress);
    this.save({ ...work, decisions: { ...work.decisions, skipped: [] } });
  }

  private noteNow(): Note {
    return Project.ofNote(this.task.notePath, { pass: this.task.scheme.pass.name }).notes[0];
  }

  private decisionsOf(work: Work, role: Role = this.role): DecisionsFile {
    const records = [
      ...(this.decisions?.records.filter(({ pass }) => pass !== role.name) ?? []),
      ...toRecords(work, role.name, this.note.text),
      ...(role.records?.(work) ?? []),
    ];
    return { ...headerOf(this.note), records };
  }

  private write(xml: string | undefined, decisions: DecisionsFile | undefined): void {
    const { task, pass, role } = this;
    if (this.onDisk || !role.claim) return this.writeBoth(xml, decisions);
    whileSettling(task, pass, () => {
      role.claim?.(this.noteNow());
      this.writeBoth(xml, decisions);
    });
  }

  /** The XML goes first, and wins where a crash leaves the two apart. */
  private writeBoth(xml: string | undefined, decisions: DecisionsFile | undefined): void {
    const { inprogress: path, note: madeFrom } = this.files;
    saveFiles([
      { path, content: xml, madeFrom, limit: LIMITS.xmlBytes },
      {
        path: this.files.decisions,
        content: decisions && formatDecisions(decisions),
        madeFrom,
        limit: LIMITS.xmlBytes,
      },
    ]);
    const access = this.onDisk?.access ?? ifPossible(() => accessOf(path));
    this.onDisk = xml === undefined ? undefined : { path, xml, decisions, access };
  }

  private rename(from: string, to: string): void {
    if (existsSync(to)) moveAside(to);
    renameFile(from, to);
  }
}
