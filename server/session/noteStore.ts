// One annotator's two files for one note: the Anafora XML and the decisions.
import { existsSync } from 'node:fs';
import { loaderFaults } from '../anafora/loaderFaults';
import type { Progress } from '../anafora/names';
import { writeAnafora } from '../anafora/write';
import type { Pass } from '../annotation/scheme';
import type { Work } from '../annotation/work';
import { Refusal } from '../base/refusal';
import { formatDecisions, readDecisions, type DecisionsFile } from '../project/decisionsFile';
import type { NoteText } from '../project/noteText';
import { startingPoint, type StartingPoint } from '../project/startingPoint';
import { annotationsToSave, toRecords, workOf } from '../project/storedWork';
import type { NoteTask } from '../project/tasks';
import { accessOf } from '../storage/access';
import { digest, LIMITS } from '../storage/files';
import { ifPossible } from '../storage/patience';
import { moveAside, renameFile, saveFiles } from '../storage/save';
import { whileLocked } from '../storage/saveLock';
import { ownFiles, type OwnFiles } from './ownFiles';
import type { Saved } from './rescue';

export class NoteStore {
  readonly files: OwnFiles;
  readonly start: StartingPoint;
  readonly initial: Work;
  /** The note's text is not the one that the decisions were made on. */
  readonly textChanged: boolean;
  /** It is, so spans that cut words were meant to. */
  readonly textIsKnown: boolean;
  readonly loaderFaults: readonly string[];
  /** As they were read. */
  readonly decisions: DecisionsFile | undefined;
  private readonly textDigest: string;
  private onDisk: Saved | undefined;

  /** Opening writes nothing, since a new file takes one of the task's two slots in Anafora. */
  constructor(
    task: NoteTask,
    private readonly note: NoteText,
    private readonly pass: Pass,
    annotator: string,
  ) {
    this.files = ownFiles(task, pass, annotator);
    this.start = startingPoint(task, pass, annotator);
    this.decisions = readDecisions(this.files.decisions);
    this.textDigest = digest(note.text);
    this.textIsKnown = this.decisions?.note === this.textDigest;
    this.textChanged = this.decisions !== undefined && !this.textIsKnown;
    const { own, entityPass, document } = this.start;
    if (!own && existsSync(this.files.inprogress))
      throw new Refusal('Your file exists under another spelling, and was not read.', {
        file: this.files.inprogress,
        advice: 'Rename it to exactly that.',
      });

    const work = workOf(document, this.decisions, own ?? { pass, annotator, progress: 'inprogress' });
    // What was left unconfirmed in their own entity pass still is.
    const { annotations, decisions } =
      !own && entityPass?.annotator === annotator ? workOf(document, this.decisions, entityPass) : work;
    this.initial = { annotations, decisions: { ...work.decisions, guesses: decisions.guesses } };
    this.onDisk = own && { path: own.path, xml: document.xml, decisions: this.decisions, access: accessOf(own.path) };
    this.loaderFaults = loaderFaults(document, task.name, pass.schema);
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
    if (work === this.initial) this.write(this.files.inprogress, own && document.xml, this.decisions);
    else this.write(this.files.inprogress, this.xmlOf(work, 'inprogress'), this.decisionsOf(work));
  }

  /** Takes the text as it is now for the note's own. */
  adoptText(work: Work): void {
    const content = formatDecisions(this.decisionsOf(work));
    const { own } = this.start;
    const xml = own ? [{ path: own.path, content: this.xmlOf(work, own.progress) }] : [];
    saveFiles([...xml, { path: this.files.decisions, content }]);
  }

  /** Anafora's way: the file says so, and is renamed. The name changes last, when what was skipped is on record. */
  complete(work: Work): void {
    this.write(this.files.inprogress, this.xmlOf(work, 'completed'), this.decisionsOf(work));
    this.rename(this.files.inprogress, this.files.completed);
  }

  /** The name changes first, while what was skipped is still on record. */
  reopen(work: Work): void {
    this.rename(this.files.completed, this.files.inprogress);
    this.save({ ...work, decisions: { ...work.decisions, skipped: [] } });
  }

  private xmlOf(work: Work, progress: Progress): string {
    return writeAnafora(this.start.document, annotationsToSave(work, progress), { schema: this.pass.schema, progress });
  }

  private decisionsOf(work: Work): DecisionsFile {
    const otherPasses = this.decisions?.records.filter(({ pass }) => pass !== this.pass.name) ?? [];
    const records = [...otherPasses, ...toRecords(work, this.pass.name, this.note.text)];
    return { note: this.textDigest, encoding: this.note.encoding, records };
  }

  /** The XML goes first, and wins where a crash leaves the two apart. */
  private write(path: string, xml: string | undefined, decisions: DecisionsFile | undefined): void {
    saveFiles([
      { path, content: xml, limit: LIMITS.xmlBytes },
      { path: this.files.decisions, content: decisions && formatDecisions(decisions), limit: LIMITS.xmlBytes },
    ]);
    let access = this.onDisk?.access;
    if (xml !== undefined) ifPossible(() => (access ??= accessOf(path)));
    this.onDisk = xml === undefined ? undefined : { path, xml, decisions, access };
  }

  private rename(from: string, to: string): void {
    if (existsSync(to)) moveAside(to);
    renameFile(from, to);
  }
}
