// One annotator's two files for one note: the Anafora XML and the decisions.
import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { loaderFaults } from '../anafora/loaderFaults';
import type { Pass, Progress } from '../anafora/names';
import { writeAnafora } from '../anafora/write';
import type { Schema } from '../annotation/schema';
import type { Work } from '../annotation/work';
import {
  decisionsPath,
  formatDecisions,
  fromRecords,
  readDecisions,
  toRecords,
  type DecisionsFile,
} from '../project/decisionsFile';
import { digest, fileError, keepAside, saveFile } from '../storage/files';
import { whileLocked } from '../storage/saveLock';
import { startingPoint, type StartingPoint } from '../project/startingPoint';
import { taskFile, type NoteTask } from '../project/tasks';

function xmlPath(task: NoteTask, pass: Pass, annotator: string, progress: Progress): string {
  return taskFile(task, { schema: pass, annotator, progress }).path;
}

/** Changes whenever the note or one of this annotator's files does. */
export function diskSignature(task: NoteTask, pass: Pass, annotator: string): string {
  const paths = [
    task.notePath,
    decisionsPath(task, annotator),
    xmlPath(task, pass, annotator, 'inprogress'),
    xmlPath(task, pass, annotator, 'completed'),
  ];
  return paths
    .map((path) => {
      try {
        const { ino, size, mtimeNs } = statSync(path, { bigint: true });
        return `${ino}:${size}:${mtimeNs}`;
      } catch {
        return '';
      }
    })
    .join();
}

export class NoteStore {
  readonly start: StartingPoint;
  readonly initial: Work;
  /** The note's text is not the one that the decisions were made on. */
  readonly textChanged: boolean;
  /** It is, so spans that cut words were meant to. */
  readonly textIsKnown: boolean;
  readonly loaderFaults: readonly string[];
  private readonly decisions: DecisionsFile | undefined;
  private readonly textDigest: string;

  /** Opening writes nothing, since a new file takes one of the task's two slots in Anafora. */
  constructor(
    private readonly task: NoteTask,
    text: string,
    private readonly pass: Pass,
    private readonly annotator: string,
    private readonly schema: Schema,
  ) {
    this.start = startingPoint(task, pass, annotator);
    this.decisions = readDecisions(decisionsPath(task, annotator));
    this.textDigest = digest(text);
    this.textChanged = this.decisions !== undefined && this.decisions.note !== this.textDigest;
    const { annotations } = this.start.document;
    const { own, entityPass } = this.start;
    const decisions = fromRecords(
      this.decisions,
      own ?? { schema: pass, annotator, progress: 'inprogress' },
      annotations,
    );
    // What was left unconfirmed in their own entity pass still is.
    const { unconfirmed } =
      entityPass?.annotator === annotator ? fromRecords(this.decisions, entityPass, annotations) : decisions;
    this.initial = { annotations, decisions: { ...decisions, unconfirmed } };
    this.textIsKnown = this.decisions?.note === this.textDigest;
    this.loaderFaults = loaderFaults(this.start.document, task.name, schema);
  }

  exclusively<T>(save: () => T): T {
    return whileLocked(
      [decisionsPath(this.task, this.annotator), this.path('inprogress'), this.path('completed')],
      save,
    );
  }

  /** The XML goes first. Undoing everything takes away the files that the edits had created. */
  save(work: Work): void {
    const { own, document } = this.start;
    const untouched = work === this.initial;
    if (untouched && !own) rmSync(this.path('inprogress'), { force: true });
    else
      saveFile(
        this.path('inprogress'),
        writeAnafora(document, work.annotations, { schema: this.schema, progress: own ? undefined : 'inprogress' }),
      );
    if (untouched && !this.decisions) rmSync(decisionsPath(this.task, this.annotator), { force: true });
    else this.saveDecisions(work);
  }

  saveDecisions(work: Work): void {
    const otherPass = this.decisions?.records.filter(({ pass }) => pass !== this.pass) ?? [];
    saveFile(
      decisionsPath(this.task, this.annotator),
      formatDecisions({ note: this.textDigest, records: [...otherPass, ...toRecords(work, this.pass)] }),
    );
  }

  /** Anafora's way to complete or reopen: the file says so, and is renamed. */
  setProgress(work: Work, progress: Progress): void {
    const from = this.path(progress === 'completed' ? 'inprogress' : 'completed');
    saveFile(from, writeAnafora(this.start.document, work.annotations, { schema: this.schema, progress }));
    this.saveDecisions(work);
    try {
      if (existsSync(this.path(progress))) keepAside(this.path(progress));
      renameSync(from, this.path(progress));
    } catch (error) {
      throw fileError('rename', from, error);
    }
  }

  private path(progress: Progress): string {
    return xmlPath(this.task, this.pass, this.annotator, progress);
  }
}
