// An open note: its document and its proposals, joined into what is shown. Lenses, keys and views all send it the same edits.
import { isDeepStrictEqual } from 'node:util';
import { highestIds } from '../../core/anafora/read';
import { entityKey, type EntityKey } from '../../core/annotation/annotations';
import { moveThresholds } from '../../core/annotation/candidates';
import { applyEdits, type Edit } from '../../core/editing/edits';
import { followMove, type Move } from '../../core/editing/moves';
import { openSentences, viewOf, type NoteContext, type NoteView, type Proposal } from '../../core/editing/view';
import type { Note } from '../../project/files/note';
import { answersPath, type NoteTask } from '../../project/files/tasks';
import type { Settings } from '../../project/settings';
import type { Suggester } from '../../project/suggestions/modelSource';
import type { Surroundings } from '../../project/suggestions/sources';
import type { MovedWork } from '../../project/work/movedWork';
import { stampOf } from '../../storage/files';
import type { NoteSource } from './loadNote';
import type { Opening } from './noteDocument';
import { NoteOnShow } from './noteOnShow';
import { PersonalMarks } from './personalMarks';
import { hasScored, isWaiting, Proposals, type Revision } from './proposals';
import { hasSuggestions } from './shownAnswers';

const KEPT_MOVES = 16;

export class OpenNote extends NoteOnShow {
  /** Set by whoever moves the focus. */
  sentenceInFocus: () => number = () => 0;
  private readonly proposals: Proposals;
  private readonly views = new Map<Revision, NoteView>();
  /** The revision that the action under way acts on. */
  private seen?: Revision;
  /** What the proposals were started for. */
  private basis?: { readonly context: NoteContext; readonly content: string };
  private surroundings?: Promise<Surroundings>;
  private moves: readonly Move[] = [];
  private answersStamp = '';

  constructor(
    source: NoteSource,
    settings: Settings,
    readonly suggester: Suggester,
    private readonly onChange: () => void = () => undefined,
    historyFolder?: string,
    marks: PersonalMarks = new PersonalMarks(),
    private readonly surroundingsOf?: (task: Note, annotator: string) => Promise<Surroundings>,
  ) {
    super({ source, settings, historyFolder }, marks);
    this.proposals = new Proposals(
      suggester,
      () => this.work,
      () => this.context.sentences.at(this.sentenceInFocus())?.end ?? 0,
      () => this.changed(),
    );
    this.followDocument();
  }

  get revision(): Revision {
    return this.seen ?? this.proposals.current;
  }

  /** True while suggestions are still to come. */
  get waiting(): boolean {
    return isWaiting(this.proposals.current, this.work);
  }

  get proposal(): Proposal {
    return this.revision.proposal;
  }

  get view(): NoteView {
    return this.viewAt(this.revision);
  }

  /** Unlike `view`, it has the suggestions that came during or just before the action under way. */
  get latestView(): NoteView {
    return this.viewAt(this.proposals.current);
  }

  async settled(): Promise<void> {
    await this.proposals.settled;
  }

  /** Runs an action on the revision that was on screen, or else on the current one, whatever arrives meanwhile. */
  async asSeen<T>(revision: number | undefined, action: () => Promise<T>): Promise<T> {
    const seen = revision === undefined ? this.proposals.current : this.proposals.revision(revision);
    this.seen = seen;
    try {
      return await action();
    } finally {
      this.seen = undefined;
      if (seen !== this.proposals.current) this.changed();
    }
  }

  /** Reads the note as it is at that revision. */
  readAt<T>(revision: number, read: () => T): T {
    const { seen } = this;
    this.seen = this.proposals.revision(revision);
    try {
      return read();
    } finally {
      this.seen = seen;
    }
  }

  /** Takes the edits as one step. Returns once that is on disk, with false if there was nothing to do. */
  edit(...edits: Edit[]): boolean {
    const moves = edits.flatMap((edit) =>
      edit.op === 'changeEntity' ? [{ from: edit.key as EntityKey, to: entityKey(edit.to) }] : [],
    );
    this.moves = [...this.moves, ...moves].slice(-KEPT_MOVES);
    return this.document.edit((work, store) => {
      const proposal = this.withSettings(this.proposal);
      const { thresholds, givenLinks } = proposal;
      const linkTypes = new Set(['CONTAINS', ...Object.keys(thresholds), ...givenLinks.map(({ type }) => type)]);
      return applyEdits(work, edits, {
        ...this.context,
        view: this.view,
        author: { task: (this.task as NoteTask).name, annotator: this.annotator },
        highestId: highestIds(store.start.document),
        linkTypes: this.context.withLinks ? [...linkTypes] : [],
        proposal,
        isBlind: this.countsAsBlind,
        revised: store.role.revised,
        now: new Date().toISOString(),
      });
    });
  }

  undo(): boolean {
    return this.document.travel('undo');
  }

  redo(): boolean {
    return this.document.travel('redo');
  }

  /** The sentences that are still open are recorded as skipped. */
  complete(): void {
    const { context } = this;
    const open = context.contest ? [] : openSentences(context, this.latestView);
    this.document.complete(open.map((i) => context.sentences[i]));
  }

  nextRound(): void {
    this.document.nextRound();
  }

  reopen(): void {
    this.document.reopen();
  }

  toResume(): MovedWork {
    return this.document.toResume();
  }

  takeOldWork(): void {
    this.document.takeOldWork();
  }

  resume(): void {
    this.document.resume();
  }

  refresh(): boolean {
    const isReloaded = this.document.refresh();
    const { task, answersStamp: before } = this;
    this.answersStamp = task ? this.remarks.map(({ by }) => stampOf(answersPath(task, by))).join('') : '';
    if (this.answersStamp !== before) this.changed();
    return isReloaded;
  }

  /** With another source, or to show someone else's file. */
  open(change: Partial<Pick<Opening, 'source' | 'viewing' | 'adjudicates'>>): void {
    this.document.open({ ...change, settings: this.settings });
  }

  configure(settings: Settings): void {
    const old = this.settings;
    this.settings = settings;
    const ownWork =
      old.pass !== settings.pass || old.annotator !== settings.annotator ? { adjudicates: undefined } : {};
    if ((['annotator', 'pass', 'encoding'] as const).some((name) => old[name] !== settings[name]))
      this.document.open({ settings, ...ownWork });
    else if (settings.blind && this.showsOthers) this.open({ viewing: undefined, adjudicates: undefined });
    // Labels that were carried from earlier notes are one person's. A first name is given in the middle of an edit.
    const isAnother = old.annotator !== '' && old.annotator !== settings.annotator;
    if (old.blind !== settings.blind || isAnother) this.restartSuggestions();
    this.changed();
  }

  lookAt(offset: number): void {
    this.proposals.lookAt(offset);
  }

  followLearning(): Promise<void> {
    return this.proposals.followLearning();
  }

  /** For a new model, or a change of mode. */
  restartSuggestions(): void {
    const { context, store, lock, task, annotator } = this.document.loaded;
    const suggests = !this.isBlind && !context.contest && (!lock || lock.cause === 'unsaved');
    this.surroundings = suggests && task ? this.surroundingsOf?.(task, annotator) : undefined;
    if (suggests) this.proposals.start(context, store?.start, this.surroundings);
    else this.proposals.stop();
    this.changed();
  }

  /** True if an earlier note was corrected since its labels were carried here, which they now are again. */
  async renewCopies(): Promise<boolean> {
    const { context, task, annotator } = this.document.loaded;
    const both = await Promise.all([this.surroundings, task && this.surroundingsOf?.(task, annotator)]);
    const [then, now] = both.map((around) => around?.earlier?.carriedTo(context));
    if (!this.surroundings || isDeepStrictEqual(then, now)) return false;
    this.restartSuggestions();
    return true;
  }

  close(): void {
    this.document.close();
    this.proposals.stop();
  }

  /** Keeping the proposal over a reload lets a click that was made on it still land, as after the first edit asks for a name. */
  protected followDocument(): void {
    const { context, lock, store } = this.document.loaded;
    const before = this.basis;
    if (before?.context !== context)
      this.basis = {
        context,
        content: JSON.stringify([
          context,
          lock,
          this.isBlindByRule,
          store?.start.suggested,
          store?.start.entitiesSettled,
        ]),
      };
    if (before?.content !== this.basis?.content) return this.restartSuggestions();
    this.proposals.follow();
    this.changed();
  }

  private withSettings(proposal: Proposal): Proposal {
    const { threshold } = this.settings;
    return {
      ...proposal,
      thresholds: moveThresholds(proposal.thresholds, threshold),
      hasOwnThresholds: threshold !== null,
    };
  }

  private viewAt(revision: Revision): NoteView {
    let view = this.views.get(revision);
    if (!view) {
      const moves = this.moves.filter(({ to }) => !hasScored(revision, to));
      view = viewOf(this.context, this.work, moves.reduce(followMove, this.withSettings(revision.proposal)));
      this.views.set(revision, view);
    }
    return view;
  }

  protected changed(): void {
    const suggests = hasSuggestions(this.proposals.current.proposal);
    if (suggests || (this.showsOthers && this.annotator !== this.me) || this.context.contest) this.recordShown();
    this.views.clear();
    this.onChange();
  }
}
