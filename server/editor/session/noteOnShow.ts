// What an open note is to the person at the keyboard: whose work it shows, in which state, and what they may see.
import type { OtherRelation } from '../../core/annotation/annotations';
import type { Pass } from '../../core/annotation/scheme';
import { describeUndrawn } from '../../core/annotation/undrawn';
import type { Work } from '../../core/annotation/work';
import { Refusal } from '../../core/base/refusal';
import type { NoteContext } from '../../core/editing/view';
import type { Note } from '../../project/files/note';
import { passOf, stateOf, type NoteState } from '../../project/files/whichFile';
import { Project } from '../../project/project';
import { viewerOf, type Settings } from '../../project/settings';
import type { SignedRemark } from '../../project/team/answers';
import { ANYONE, type Viewer } from '../../project/visibility';
import type { LoadedNote, Lock } from './loadNote';
import { NoteDocument, type Opening } from './noteDocument';
import type { Role } from './noteStore';
import type { PersonalMarks } from './personalMarks';
import { markShown, wasShown } from './shownAnswers';
import { TeamWatch, type Team } from './teamWatch';

export abstract class NoteOnShow {
  protected readonly document: NoteDocument;
  protected settings: Settings;
  private readonly notices: string[] = [];
  private readonly teamWatch = new TeamWatch();

  constructor(
    opening: Opening,
    private readonly marks: PersonalMarks,
  ) {
    this.settings = opening.settings;
    this.document = new NoteDocument(opening, {
      changed: () => this.followDocument(),
      notice: (message) => this.notices.push(message),
    });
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

  /** Apart from `refresh`, since it lists the note's folder. */
  refreshTeam(): void {
    if (this.teamWatch.lookAgain(this.document.loaded)) this.changed();
  }

  /** From now on, nothing that this person does on the note counts as blind. */
  recordShown(): void {
    markShown(this.marks, this.context.text);
  }

  /** What the annotator must be told, once. */
  takeNotices(): string[] {
    return this.notices.splice(0);
  }

  protected abstract followDocument(): void;

  protected abstract changed(): void;
}
