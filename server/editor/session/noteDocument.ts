// An open note's work, kept in step with the disk, and its history. It knows nothing of suggestions.
import { existsSync } from 'node:fs';
import { NO_WORK, type Work } from '../../core/annotation/work';
import { messageOf } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import type { Range } from '../../core/text/span';
import { rulesStamp } from '../../project/files/note';
import type { Settings } from '../../project/settings';
import type { MovedWork } from '../../project/work/movedWork';
import { takeOver } from '../../project/work/renamed';
import { waitUntil } from '../../storage/retry';
import { whileLocked } from '../../storage/saveLock';
import { describeOutcome } from './changedText';
import { History, NO_STEPS, type Direction, type Steps } from './history';
import { keepSteps, keptSteps } from './historyFile';
import { loadNote, type LoadedNote, type Lock, type NoteSource } from './loadNote';
import { NoteStore } from './noteStore';
import { diskSignature } from './ownFiles';
import { findLoss, keep, putBack, type Rescue, type Saved } from './rescue';
import type { RequestedWork } from './shownWork';

export interface Opening extends RequestedWork {
  readonly source: NoteSource;
  readonly settings: Settings;
  /** Where the history is kept between one opening and the next. */
  readonly historyFolder?: string;
}

export interface DocumentListener {
  changed(): void;
  /** Something that the annotator must be told once. */
  notice(message: string): void;
}

const AWAY: Lock = { cause: 'away', message: "The note's folder cannot be reached. Editing goes on when it is back." };
const AWAY_MILLISECONDS = 2000;
const KEEP_HISTORY_MILLISECONDS = 1000;
/** What could not be read is tried again, but for no more than this share of the time. */
const RETRY_SHARE = 0.05;

export class NoteDocument {
  private note!: LoadedNote;
  private current!: Work;
  private history!: History;
  private keeping?: NodeJS.Timeout;
  private away = false;
  private retryAt = 0;
  /** The work that someone else saved over, which Undo brings back while the text stays the same. */
  private overwritten?: { readonly work: Work; readonly saved: Saved; readonly text: string };
  /** Copies that the disk has not taken yet. */
  private unkept: Rescue[] = [];

  constructor(
    private opening: Opening,
    private readonly listener: DocumentListener,
  ) {
    this.take(this.read());
  }

  get loaded(): LoadedNote {
    return this.note;
  }

  get work(): Work {
    return this.current;
  }

  get lock(): Lock | undefined {
    return this.away ? AWAY : this.note.lock;
  }

  /** `change` returns its argument if there is nothing to do. Returns once the result is on disk. */
  edit(change: (work: Work, store: NoteStore) => Work): boolean {
    return this.writing((store) => {
      const next = change(this.current, store);
      if (next === this.current) return false;
      this.history.record(this.commit(store, next));
      return true;
    });
  }

  travel(direction: Direction): boolean {
    if (direction === 'undo' && this.undoDamage()) return true;
    return this.writing((store) => this.history.travel(direction, (work) => this.commit(store, work)));
  }

  complete(skipped: readonly Range[]): void {
    this.writeAndReload((store) => store.complete(this.current, skipped));
  }

  /** The steps of one round of an adjudication mean nothing in the next. */
  nextRound(): void {
    this.writeAndReload((store) => store.nextRound(this.current), undefined, NO_STEPS);
  }

  reopen(): void {
    if (this.lock?.cause !== 'completed') throw Refusal.from(this.lock ?? { message: 'This note is not completed.' });
    this.writeAndReload((store) => store.reopen(this.current), 'completed');
  }

  /** What `resume` would save. */
  toResume(): MovedWork {
    const { moved, lock } = this.note;
    if (moved && lock?.cure === 'resume') return moved;
    throw Refusal.from(moved && lock ? lock : { message: 'The text of this note has not changed.' });
  }

  /** Takes the changed text as the note's own. A completed note with sentences to review again is reopened. */
  resume(): void {
    const moved = this.toResume();
    const write = (store: NoteStore): void => {
      const copies = store.adoptText(moved).join(', ');
      if (moved.lost > 0) this.listener.notice(`${describeOutcome(moved)} The old files are kept as ${copies}.`);
    };
    this.writeAndReload(write, this.note.lock?.cause, NO_STEPS);
    if (moved.reopened.length > 0 && this.lock?.cause === 'completed') this.reopen();
  }

  takeOldWork(): void {
    const { former, task, annotator } = this.note;
    if (!former || !task) throw new Refusal('No work of yours on this text was found under another name.');
    this.writeAndReload(() => takeOver(former, task, annotator), undefined, NO_STEPS);
  }

  /** Opens it again in another way, such as under another name. */
  open(change: Partial<Opening>): void {
    this.close();
    this.opening = { ...this.opening, ...change };
    this.overwritten = undefined;
    this.reload();
  }

  /** A last look at the disk, since what someone else removed is known only to an open note. */
  close(): void {
    this.refresh();
    if (this.keeping) this.keepHistory();
  }

  /** Loads again, and says so, if someone else changed the note or its files. */
  refresh(): boolean {
    const { source } = this.opening;
    if ('text' in source) {
      if (!source.futurePath || !existsSync(source.futurePath)) return false;
      this.opening = { ...this.opening, source: { path: source.futurePath } };
      this.reload();
      return true;
    }
    const signature = this.signature();
    const away = signature === '' && this.note.signature !== '';
    if (away !== this.away) {
      this.away = away;
      this.listener.changed();
    }
    if (away) return false;
    this.unkept = this.unkept.filter((rescue) => !this.tryToKeep(rescue, false));
    if (signature === this.note.signature) return this.followProject() || this.retry();
    const rescue = this.findLoss();
    this.reload();
    if (rescue && !this.tryToKeep(rescue, true)) this.unkept.push(rescue);
    return true;
  }

  private signature(): string | undefined {
    return this.note.files && diskSignature(this.note.files);
  }

  private read(): LoadedNote {
    const began = performance.now();
    const note = loadNote(this.opening.source, this.opening.settings, this.opening);
    this.retryAt = began + (performance.now() - began) / RETRY_SHARE;
    return note;
  }

  private take(note: LoadedNote, steps?: Steps): void {
    this.note = note;
    this.away = false;
    this.current = note.store?.initial ?? NO_WORK;
    const { historyFolder } = this.opening;
    if (this.overwritten?.text !== note.context.text) this.overwritten = undefined;
    if (this.overwritten) steps = { undo: [this.overwritten.work], redo: [] };
    else if (historyFolder && note.store && !note.moved)
      steps ??= keptSteps(historyFolder, note.store, note.context.schema);
    this.history = new History(this.current, steps);
  }

  private reload(note: LoadedNote = this.read(), steps?: Steps): void {
    this.take(note, steps);
    this.listener.changed();
  }

  private keepHistorySoon(): void {
    clearTimeout(this.keeping);
    this.keeping = setTimeout(() => this.keepHistory(), KEEP_HISTORY_MILLISECONDS).unref();
  }

  private keepHistory(): void {
    clearTimeout(this.keeping);
    this.keeping = undefined;
    const { historyFolder } = this.opening;
    const { store, context, moved } = this.note;
    if (historyFolder && store && !moved)
      keepSteps(historyFolder, store, context.schema, this.current, this.history.steps);
  }

  /** The project's files change no annotation, so the history stays. They may hide what is on show. */
  private followProject(): boolean {
    const { task, rules, annotator } = this.note;
    if (!task || rules === undefined || rulesStamp(task.folder) === rules) return false;
    const note = this.read();
    const isSame = note.annotator === annotator && note.store?.role.name === this.note.store?.role.name;
    if (!isSame || !note.store || note.signature !== this.note.signature) {
      this.reload(note);
      return true;
    }
    const { project, context } = note;
    this.note = {
      ...this.note,
      project,
      task: note.task,
      rules: note.rules,
      context: { ...this.note.context, dating: context.dating },
    };
    this.listener.changed();
    return false;
  }

  /** The cause may lie outside the note's own files: in the schema, in permissions, or in the network. */
  private retry(): boolean {
    const { lock } = this.note;
    if (lock?.cause !== 'damaged' || performance.now() < this.retryAt) return false;
    const note = this.read();
    if (note.lock?.message === lock.message) return false;
    this.reload(note);
    return true;
  }

  /** Work that is shown moved was never saved so, and is nothing that could have been lost. */
  private findLoss(): Rescue | undefined {
    const { store, lock, moved, context } = this.note;
    const rescue = store?.saved && !moved && lock?.cause !== 'theirs' ? findLoss(store.saved, store.files) : undefined;
    if (rescue) this.overwritten = { work: this.current, saved: rescue.saved, text: context.text };
    return rescue;
  }

  /** Undo, where what someone else saved cannot even be read. */
  private undoDamage(): boolean {
    if (this.lock?.cause !== 'damaged' || this.refresh()) return false;
    const {
      overwritten,
      note: { files },
    } = this;
    if (!overwritten || !files) return false;
    whileLocked([files.decisions, files.inprogress, files.completed], () => putBack(overwritten.saved, files));
    this.overwritten = undefined;
    this.reload();
    return true;
  }

  private tryToKeep(rescue: Rescue, isFirstTry: boolean): boolean {
    const cause = `Someone else saved this note, which changed or removed ${rescue.loss}.`;
    const undo = `, and ${this.lock?.cause === 'completed' ? 'after Reopen, ' : ''}Undo brings it back`;
    try {
      this.listener.notice(
        `${cause} Your version is kept as ${keep(rescue).join(' and ')}${this.overwritten ? undo : ''}.`,
      );
      return true;
    } catch (error) {
      if (isFirstTry)
        this.listener.notice(`${cause} Leave the note open until your version can be kept. ${messageOf(error)}`);
      return false;
    }
  }

  private writing<T>(write: (store: NoteStore) => T, despite?: Lock['cause']): T {
    const requireUnchanged = (): void => {
      if (this.refresh())
        throw new Refusal(
          'Someone else changed this note or its annotations, so it was reloaded. Your last edit was not made.',
        );
      if (this.lock && this.lock.cause !== despite) throw Refusal.from(this.lock);
    };
    if (this.note.store) waitUntil(() => this.signature() !== '', AWAY_MILLISECONDS);
    requireUnchanged();
    const store = this.note.store as NoteStore;
    return store.exclusively(() => {
      requireUnchanged();
      return write(store);
    });
  }

  /** Returns the work that was replaced. */
  private commit(store: NoteStore, next: Work): Work {
    try {
      store.save(next);
    } catch (error) {
      // The XML may have been saved without the decisions: show what is really on disk.
      if (![this.note.signature, ''].includes(this.signature())) this.reload();
      throw error;
    }
    const previous = this.current;
    this.current = next;
    this.overwritten = undefined;
    this.note = { ...this.note, signature: this.signature() };
    this.keepHistorySoon();
    this.listener.changed();
    return previous;
  }

  private writeAndReload(write: (store: NoteStore) => void, despite?: Lock['cause'], steps?: Steps): void {
    this.writing((store) => {
      try {
        write(store);
      } finally {
        this.overwritten = undefined;
        this.reload(this.read(), steps ?? this.history.steps);
        this.keepHistorySoon();
      }
    }, despite);
  }
}
