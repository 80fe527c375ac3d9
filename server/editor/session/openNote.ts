// An open note: its document and its proposals, joined into what is shown. Lenses, keys and views all send it the same edits.
import { isDeepStrictEqual } from 'node:util';
import { entityKey, type EntityKey, type OtherRelation } from '../../core/annotation/annotations';
import { moveThresholds } from '../../core/annotation/candidates';
import type { Pass } from '../../core/annotation/scheme';
import { describeUndrawn } from '../../core/annotation/undrawn';
import type { Work } from '../../core/annotation/work';
import { Refusal } from '../../core/base/refusal';
import { applyEdits, type Edit } from '../../core/editing/edits';
import { followMove, type Move } from '../../core/editing/moves';
import { openSentences, viewOf, type NoteContext, type NoteView, type Proposal } from '../../core/editing/view';
import type { Note } from '../../project/files/note';
import { answersPath, type NoteTask } from '../../project/files/tasks';
import { passOf, stateOf, type NoteState } from '../../project/files/whichFile';
import { Project } from '../../project/project';
import { viewerOf, type Settings } from '../../project/settings';
import type { Suggester } from '../../project/suggestions/modelSource';
import type { Surroundings } from '../../project/suggestions/sources';
import type { SignedRemark } from '../../project/team/answers';
import { ANYONE, type Viewer } from '../../project/visibility';
import type { MovedWork } from '../../project/work/movedWork';
import { stampOf } from '../../storage/files';
import type { LoadedNote, Lock, NoteSource } from './loadNote';
import { NoteDocument, type Opening } from './noteDocument';
import type { Role } from './noteStore';
import { PersonalMarks } from './personalMarks';
import { hasScored, isWaiting, Proposals, type Revision } from './proposals';
import { hasSuggestions, markShown, wasShown } from './shownAnswers';
import { TeamWatch, type Team } from './teamWatch';
const KEPT_MOVES = 16;

export class OpenNote {
  /** Set by whoever moves the focus. */
  sentenceInFocus: () => number = () => 0;
  private readonly document: NoteDocument;
  private readonly proposals: Proposals;
  private readonly views = new Map<Revision, NoteView>();
  /** The revision that the action under way acts on. */
  private seen?: Revision;
  /** What the proposals were started for. */
  private basis?: { readonly context: NoteContext; readonly content: string };
  private surroundings?: Promise<Surroundings>;
  private moves: readonly Move[] = [];
  private readonly notices: string[] = [];
  private answersStamp = '';
  private readonly teamWatch = new TeamWatch();

  constructor(
    source: NoteSource,
    private settings: Settings,
    readonly suggester: Suggester,
    private readonly onChange: () => void = () => undefined,
    historyFolder?: string,
    private readonly marks: PersonalMarks = new PersonalMarks(),
    private readonly surroundingsOf?: (task: Note, annotator: string) => Promise<Surroundings>,
  ) {
    this.document = new NoteDocument(
      { source, settings, historyFolder },
      { changed: () => this.followDocument(), notice: (message) => this.notices.push(message) },
    );
    this.proposals = new Proposals(
      suggester,
      () => this.work,
      () => this.context.sentences.at(this.sentenceInFocus())?.end ?? 0,
      () => this.changed(),
    );
    this.followDocument();
  }

  get context(): NoteContext {
    return this.document.loaded.context;
  }

  get work(): Work {
    return this.document.work;
  }

  get task(): Note | undefined {
    return this.document.loaded.task;
  }

  /** Of this note alone, with the files that it has by now. */
  projectNow(): Project {
    if (!this.task) throw Refusal.from(this.lock ?? { message: 'That is not a note.' });
    return Project.ofNote(this.task.notePath, this.settings);
  }

  /** It refuses while other people's answers are hidden. */
  taskOfAll(): Note {
    const project = this.projectNow();
    const reason = project.whyHidden(viewerOf(this.settings), project.notes[0], 'work');
    if (reason) throw new Refusal(reason);
    return project.notes[0];
  }

  /** For what is asked from this note about others, whose answers would give its own away while it is annotated blind. */
  get viewer(): Viewer {
    const isAtWork = !this.showsOthers && this.state !== 'completed';
    return { name: this.me, isBlind: this.isBlindByChoice || (this.isBlindByRule && isAtWork) };
  }

  /** A colleague's work, gold or an adjudication. */
  get showsOthers(): boolean {
    return this.context.contest !== undefined || this.lock?.cause === 'theirs';
  }

  get team(): Team | undefined {
    return this.teamWatch.of(this.document.loaded);
  }

  get role(): Role | undefined {
    return this.document.loaded.store?.role;
  }

  get annotator(): string {
    return this.document.loaded.annotator;
  }

  /** Who is at the keyboard, whoever's work is shown. */
  get me(): string {
    return viewerOf(this.settings).name;
  }

  get pass(): Pass | undefined {
    return this.task && passOf(this.task, this.annotator);
  }

  /** False while the login name stands in for one. */
  get hasName(): boolean {
    return this.settings.annotator !== '' || this.lock?.cause === 'theirs';
  }

  get isBlind(): boolean {
    return this.isBlindByChoice || this.isBlindByRule;
  }

  get countsAsBlind(): boolean {
    return this.isBlind && !wasShown(this.marks, this.context.text, this.work, this.document.loaded.store?.decisions);
  }

  /** Those of the work on show. An adjudicator sees the annotators' too. */
  get remarks(): SignedRemark[] {
    const own = this.work.decisions.remarks.map((remark) => ({ ...remark, by: this.annotator }));
    return [...(this.role?.theirRemarks ?? []), ...own];
  }

  get isBlindByChoice(): boolean {
    return this.settings.blind;
  }

  get isBlindByRule(): boolean {
    const { project, task, context } = this.document.loaded;
    return task !== undefined && !context.contest && !project?.maySee(ANYONE, task, 'suggestions');
  }

  get guideline(): string | undefined {
    return this.task?.guideline;
  }

  /** As it was read from disk. */
  get loaded(): LoadedNote {
    return this.document.loaded;
  }

  get encoding(): string | undefined {
    return this.document.loaded.encoding;
  }

  get state(): NoteState {
    const { task, store } = this.document.loaded;
    if (!task) return 'new';
    if (store?.saved && !store.start.own) return 'inprogress';
    return this.context.contest ? (store?.start.own?.progress ?? 'new') : stateOf(task, this.annotator);
  }

  /** Why Anafora would refuse the file that the work started from. */
  get loaderFaults(): readonly string[] {
    return this.role?.loaderFaults ?? [];
  }

  /** Those of the file that the work started from. */
  get otherRelations(): readonly OtherRelation[] {
    return this.role?.start.document.otherRelations ?? [];
  }

  get undrawn(): string | undefined {
    return describeUndrawn(this.otherRelations, this.work.annotations, this.context.text);
  }

  get lock(): Lock | undefined {
    return this.document.lock;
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
        highestId: store.start.document.highestId,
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

  /** Apart from `refresh`, since it lists the note's folder. */
  refreshTeam(): void {
    if (this.teamWatch.lookAgain(this.document.loaded)) this.changed();
  }

  /** From now on, nothing that this person does on the note counts as blind. */
  recordShown(): void {
    markShown(this.marks, this.context.text);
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

  /** What the annotator must be told, once. */
  takeNotices(): string[] {
    return this.notices.splice(0);
  }

  close(): void {
    this.document.close();
    this.proposals.stop();
  }

  /** Keeping the proposal over a reload lets a click that was made on it still land, as after the first edit asks for a name. */
  private followDocument(): void {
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

  private changed(): void {
    const suggests = hasSuggestions(this.proposals.current.proposal);
    if (suggests || (this.showsOthers && this.annotator !== this.me) || this.context.contest) this.recordShown();
    this.views.clear();
    this.onChange();
  }
}
