// What the server holds for one editor window: the settings, the folders, their models and the open notes.
import { annotatorNameProblem } from '../../core/anafora/names';
import { Refusal, unlessRefused } from '../../core/base/refusal';
import type { Note } from '../../project/files/note';
import { isWithin } from '../../project/files/noteLabels';
import { termsOf } from '../../project/files/termsFile';
import { earlierWorkOn } from '../../project/patient/earlierNotes';
import { Project } from '../../project/project';
import { loginName, parseSettings, viewerOf, type Settings } from '../../project/settings';
import type { Suggester } from '../../project/suggestions/modelSource';
import type { Surroundings } from '../../project/suggestions/sources';
import type { Viewer } from '../../project/visibility';
import { WatchedProject } from '../../project/watchedProject';
import type { Prompter } from '../review/prompter';
import { PersonalMarks } from '../session/personalMarks';
import { ActiveModels, type ActiveModel } from './activeModels';
import type { Client } from './client';
import { Learning } from './learning';
import { LookAhead } from './lookAhead';
import { isReviewUri, NoteSession, noteUriOf, pathOfUri, type SessionHost } from './noteSession';

/** Files are polled, which works on network drives and needs nothing of the client. */
const POLL_MILLISECONDS = 1000;

export class Workspace implements SessionHost {
  /** Is called when an open note has changed, and at each poll. */
  onChange: () => void = () => undefined;
  settings: Settings;
  readonly marks: PersonalMarks;
  private readonly models: ActiveModels;
  private readonly lookAhead: LookAhead;
  /** By learner. */
  private readonly learnings = new Map<string, Learning>();
  private readonly sessions = new Map<string, NoteSession>();
  /** By a note's URI, where the editor has said which encoding it reads that note in. */
  private readonly encodings = new Map<string, string>();
  /** The name given at the first edit, until the settings have one. */
  private chosenName = '';
  private watched?: { readonly key: string; readonly project: WatchedProject };

  constructor(
    readonly client: Client,
    private roots: readonly string[],
    settings: unknown,
  ) {
    this.settings = parseSettings(settings);
    this.marks = new PersonalMarks(client.marksFolder);
    this.models = new ActiveModels(client);
    this.lookAhead = new LookAhead(
      () => this.project(),
      (path) => this.suggesterOf(path),
    );
    setInterval(() => this.poll(), POLL_MILLISECONDS).unref();
  }

  get folders(): readonly string[] {
    return this.roots;
  }

  changeFolders(added: readonly string[], removed: readonly string[]): void {
    this.roots = [...new Set([...this.roots.filter((root) => !removed.includes(root)), ...added])];
    this.poll();
  }

  /** The innermost folder that holds this path. What lies in none belongs to the first. */
  folderOf(path: string = ''): string | undefined {
    return this.folderHolding(path) ?? this.roots.at(0);
  }

  modelOf(path?: string): ActiveModel {
    return this.models.of(this.folderOf(path), this.settings);
  }

  learningOf(path?: string): Learning | undefined {
    const { liveLearning, blind, pass, encoding } = this.settings;
    if (!liveLearning || blind) return void this.learnings.clear();
    const learner = { folder: this.folderHolding(path ?? ''), annotator: this.annotator, pass, encoding };
    const [key, { suggester }] = [JSON.stringify(learner), this.modelOf(path)];
    const known = this.learnings.get(key);
    if (known?.model === suggester) return known;
    const learning: Learning = new Learning(suggester, learner, (hasLearned) => {
      for (const session of this.sessions.values()) session.hearFrom(learning, hasLearned);
    });
    this.learnings.set(key, learning);
    return learning;
  }

  suggesterOf(path: string): Suggester {
    return this.learningOf(path)?.suggester ?? this.modelOf(path).suggester;
  }

  get annotator(): string {
    return this.viewer.name;
  }

  get viewer(): Viewer {
    return viewerOf(this.settings);
  }

  /** Of all the folders together, as they are now. With `changed`, only those folders are looked at again. */
  project(changed?: readonly string[], afresh: boolean = false): Promise<Project> {
    const { pass, encoding } = this.settings;
    const key = JSON.stringify([this.roots, pass, encoding]);
    if (afresh || this.watched?.key !== key)
      this.watched = { key, project: new WatchedProject(this.roots, { pass, encoding }) };
    return this.watched.project.look(changed);
  }

  /** With this patient's files as they are now. The workspace knows the note's patient and namesakes, unless it lies outside. */
  async projectAround(task: Note): Promise<Project> {
    const known = (await this.project([])).patientOf(task).notes;
    const project = await this.project(known.length > 0 ? known.map(({ folder }) => folder) : undefined);
    return project.patientOf(task).notes.length > 0 ? project : Project.open([task.folder], this.settings);
  }

  /** A note gets the model's suggestions, whatever is wrong with the rest of its project. */
  async surroundingsOf(task: Note, annotator: string): Promise<Surroundings> {
    const earlier =
      task.patient === undefined
        ? undefined
        : this.projectAround(task).then((project) => earlierWorkOn(project, task, annotator));
    return { earlier: await earlier?.catch(() => undefined), terms: unlessRefused(() => termsOf(task.folder)) };
  }

  find(uri: string): NoteSession | undefined {
    return this.sessions.get(noteUriOf(uri));
  }

  isAdjudicating(path: string): boolean {
    return [...this.sessions.values()].some(({ note }) => note.task?.notePath === path && note.context.contest);
  }

  require(uri: string): NoteSession {
    const session = this.find(uri);
    if (!session) throw new Refusal('That note is not open.');
    return session;
  }

  /** `buffer` is the document's text, once the editor has it. */
  open(uri: string, buffer?: string): NoteSession {
    const session =
      this.find(uri) ??
      new NoteSession(
        noteUriOf(uri),
        isReviewUri(uri) ? undefined : buffer,
        this.client,
        this.settingsOf(uri),
        this.modelOf(pathOfUri(noteUriOf(uri))),
        this.learningOf(pathOfUri(noteUriOf(uri))),
        this,
      );
    if (!this.sessions.has(session.uri) && this.client.hasViews)
      void this.lookAhead.prepareAfter(session.note, this.settings);
    this.sessions.set(session.uri, session);
    if (buffer !== undefined) session.show(uri, buffer);
    return session;
  }

  close(uri: string): void {
    this.find(uri)?.hide(uri);
    this.forgetHidden(uri);
  }

  closeArcs(uri: string, view?: string): void {
    this.find(uri)?.hideArcs(view);
    this.forgetHidden(uri);
  }

  configure(values: unknown): void {
    const settings = parseSettings(values);
    if (settings.annotator) this.chosenName = '';
    this.settings = { ...settings, annotator: settings.annotator || this.chosenName };
    for (const { uri, note } of this.sessions.values()) note.configure(this.settingsOf(uri));
    this.poll();
  }

  setEncoding(uri: string, encoding: string): void {
    if (this.encodings.get(noteUriOf(uri)) === encoding) return;
    this.encodings.set(noteUriOf(uri), encoding);
    this.find(uri)?.note.configure(this.settingsOf(uri));
  }

  /** Asks for the annotator's name if there is none yet. False if they would not say. */
  async ensureAnnotator(prompter: Prompter = this.client, afresh: boolean = false): Promise<boolean> {
    if (this.settings.annotator && !afresh) return true;
    const name = this.client.hasViews ? await this.askName(prompter) : loginName();
    if (name === undefined) return false;
    if (!this.client.hasViews)
      this.client.tell('Info', `Annotating as ${name}. The setting chronolens.annotator changes that.`);
    this.configure({ ...this.settings, annotator: name });
    this.chosenName = name;
    this.client.notify('chronolens/annotatorChosen', { name });
    return true;
  }

  poll(): void {
    for (const session of this.sessions.values()) {
      session.note.refresh();
      session.note.refreshTeam();
      session.use(this.modelOf(pathOfUri(session.uri)), this.learningOf(pathOfUri(session.uri)));
    }
    this.onChange();
    this.models.closeAllBut([undefined, ...this.roots].map((root) => this.modelOf(root)));
  }

  restartSuggestions(): void {
    for (const { note } of this.sessions.values()) note.restartSuggestions();
  }

  shutDown(): void {
    for (const { note } of this.sessions.values()) note.close();
    this.models.closeAllBut([]);
  }

  private folderHolding(path: string): string | undefined {
    const holding = this.roots.filter((root) => path !== '' && isWithin(root, path));
    return holding.sort((a, b) => b.length - a.length).at(0);
  }

  private forgetHidden(uri: string): void {
    if (this.find(uri)?.isShown === false) this.sessions.delete(noteUriOf(uri));
  }

  private settingsOf(uri: string): Settings {
    return { ...this.settings, encoding: this.encodings.get(noteUriOf(uri)) ?? this.settings.encoding };
  }

  private async askName(
    prompter: Prompter,
    question: string = 'Your annotator name, as it will appear in Anafora file names',
    value: string = this.annotator,
  ): Promise<string | undefined> {
    const name = (await prompter.input(question, value))?.trim();
    if (name === undefined) return undefined;
    const problem = annotatorNameProblem(name);
    return problem ? this.askName(prompter, problem, name) : name;
  }
}
