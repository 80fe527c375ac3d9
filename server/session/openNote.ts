// The one object that owns an open note. Lenses, keys and views all send it the same edits.
import { NO_ANNOTATIONS, parseEntityKey } from '../annotation/annotations';
import { cutsWord } from '../annotation/checks';
import { countLost, rebase } from '../annotation/overwrite';
import { NO_DECISIONS, type Work } from '../annotation/work';
import { applyEdit, type Edit } from '../editing/edits';
import { NO_PROPOSAL, viewOf, type NoteContext, type NoteView, type Proposal } from '../editing/view';
import { plural } from '../messages/plural';
import type { Settings } from '../project/settings';
import type { NoteTask } from '../project/tasks';
import { fitsText } from '../text/span';
import { loadNote, type LoadedNote, type Lock, type NoteSource } from './loadNote';
import { diskSignature, type NoteStore } from './noteStore';
import { moveThresholds, Suggestions, type Suggester } from './suggestions';

export class OpenNote {
  work!: Work;
  /** A colleague, or gold, whose file is shown in place of the annotator's own. */
  viewing?: string;
  /** Something that the annotator must be told once. Whoever tells them clears it. */
  notice?: string;
  /** The offset at the top of the annotator's view. The text from there on is scored first. */
  lookingAt = 0;
  private loaded!: LoadedNote;
  private suggestions?: Suggestions;
  private cachedView?: NoteView;
  private done: Work[] = [];
  private undone: Work[] = [];

  constructor(
    private source: NoteSource,
    private settings: Settings,
    private readonly suggester: Suggester,
    private readonly onChange: () => void = () => undefined,
  ) {
    this.load();
  }

  get context(): NoteContext {
    return this.loaded.context;
  }

  get task(): NoteTask | undefined {
    return this.loaded.task;
  }

  get annotator(): string {
    return this.loaded.annotator;
  }

  /** Why Anafora would refuse the file that the work started from. */
  get loaderFaults(): readonly string[] {
    return this.loaded.store?.loaderFaults ?? [];
  }

  get pass(): Settings['pass'] {
    return this.settings.pass;
  }

  get lock(): Lock | undefined {
    return this.loaded.lock;
  }

  /** True while suggestions are still to come. */
  get waiting(): boolean {
    return this.suggestions?.waiting ?? false;
  }

  get proposal(): Proposal {
    const proposal = this.suggestions?.proposal ?? NO_PROPOSAL;
    return { ...proposal, thresholds: moveThresholds(proposal.thresholds, this.settings.threshold) };
  }

  get view(): NoteView {
    return (this.cachedView ??= viewOf(this.context, this.work, this.proposal));
  }

  async settled(): Promise<void> {
    await this.suggestions?.settled;
  }

  /** Returns once the edit is on disk, with false if there was nothing to do. */
  edit(edit: Edit): boolean {
    return this.writing((store) => {
      const { thresholds, preannotatedLinks } = this.proposal;
      const linkTypes = new Set(['CONTAINS', ...Object.keys(thresholds), ...preannotatedLinks.map(({ type }) => type)]);
      const next = applyEdit(this.work, edit, {
        ...this.context,
        view: this.view,
        author: { task: (this.task as NoteTask).name, annotator: this.annotator },
        highestId: store.start.document.highestId,
        linkTypes: this.context.withLinks ? [...linkTypes] : [],
        model: this.suggestions?.model,
      });
      if (next === this.work) return false;
      this.done.push(this.commit(store, next));
      this.undone = [];
      return true;
    });
  }

  undo(): boolean {
    return this.travel(this.done, this.undone);
  }

  redo(): boolean {
    return this.travel(this.undone, this.done);
  }

  complete(): void {
    this.writeAndReload((store) => store.setProgress(this.work, 'completed'));
  }

  reopen(): void {
    if (this.lock?.cause !== 'completed') throw new Error(this.lock?.message ?? 'This note is not completed.');
    this.writeAndReload((store) => store.setProgress(this.work, 'inprogress'), 'completed');
  }

  /** Takes the changed text as the note's own. Offsets stay as they are. */
  resume(): void {
    if (this.lock?.cause !== 'changed') throw new Error('The text of this note has not changed.');
    const { annotations, decisions } = this.work;
    const { text } = this.context;
    const marked = [...annotations.entities, ...decisions.rejectedEntities.map(({ entity }) => parseEntityKey(entity))];
    if (marked.some(({ span }) => !fitsText(span, text) || cutsWord(span, text))) {
      throw new Error('The change moved words that were annotated, so the offsets no longer fit. Restore the text.');
    }
    this.writeAndReload((store) => store.saveDecisions(this.work), 'changed');
  }

  configure(settings: Settings): void {
    const old = this.settings;
    this.settings = settings;
    if ((['annotator', 'pass', 'encoding'] as const).some((name) => old[name] !== settings[name])) return this.reload();
    if (old.blind !== settings.blind) this.restartSuggestions();
    this.changed();
  }

  /** Loads again, and says so, if someone else changed the note or its files. */
  refresh(): boolean {
    if (this.loaded.signature === this.signature()) return false;
    const before = this.work;
    this.reload();
    // Anafora saves without looking, so it can write an old copy over newer work.
    const lost = this.loaded.store ? countLost(before.annotations, this.work.annotations) : 0;
    if (lost > 0) {
      this.done = [{ ...before, annotations: rebase(before.annotations, this.work.annotations) }];
      this.notice = `Someone else saved this note, which changed or removed ${plural(lost, 'annotation')}. Undo brings your version back.`;
    }
    return true;
  }

  reload(source: NoteSource = this.source): void {
    this.source = source;
    this.load();
    this.changed();
  }

  /** For a new model, or a change of mode. */
  restartSuggestions(): void {
    this.suggestions?.stop();
    const wanted = !this.settings.blind && (!this.lock || this.lock.cause === 'unsaved');
    this.suggestions = wanted
      ? new Suggestions(
          this.context,
          this.loaded.store?.start,
          this.suggester,
          () => this.changed(),
          () => this.lookingAt,
        )
      : undefined;
    this.suggestions?.follow(this.work);
    this.changed();
  }

  close(): void {
    this.suggestions?.stop();
  }

  private load(): void {
    const before = this.loaded as LoadedNote | undefined;
    this.loaded = loadNote(this.source, this.settings, this.viewing);
    this.work = this.loaded.store?.initial ?? { annotations: NO_ANNOTATIONS, decisions: NO_DECISIONS };
    [this.done, this.undone] = [[], []];
    // Keeping the proposal lets a click that was made on it still land, as after the first edit asks for a name.
    const basis = ({ context, lock, store }: LoadedNote): string =>
      JSON.stringify([context, lock, store?.start.suggested, store?.start.entitiesSettled]);
    if (before && basis(before) === basis(this.loaded)) this.suggestions?.follow(this.work);
    else this.restartSuggestions();
  }

  private signature(): string | undefined {
    return this.task && diskSignature(this.task, this.settings.pass, this.annotator);
  }

  private writing<T>(write: (store: NoteStore) => T, despite?: Lock['cause']): T {
    const requireUnchanged = (): void => {
      if (this.refresh())
        throw new Error(
          'Someone else changed this note or its annotations, so it was reloaded. Your last edit was not made.',
        );
    };
    requireUnchanged();
    if (this.lock && this.lock.cause !== despite) throw new Error(this.lock.message);
    const store = this.loaded.store as NoteStore;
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
      if (this.loaded.signature !== this.signature()) this.reload();
      throw error;
    }
    const previous = this.work;
    this.work = next;
    this.loaded = { ...this.loaded, signature: this.signature() };
    this.suggestions?.follow(next);
    this.changed();
    return previous;
  }

  private travel(from: Work[], to: Work[]): boolean {
    return this.writing((store) => {
      const next = from.at(-1);
      if (!next) return false;
      to.push(this.commit(store, next));
      from.pop();
      return true;
    });
  }

  private writeAndReload(write: (store: NoteStore) => void, despite?: Lock['cause']): void {
    this.writing((store) => {
      try {
        write(store);
      } finally {
        this.reload();
      }
    }, despite);
  }

  private changed(): void {
    this.cachedView = undefined;
    this.onChange();
  }
}
