// What the server holds for one editor window: the settings, the model and the open notes.
import { annotatorNameProblem } from '../anafora/names';
import { loginName, parseSettings, type Settings } from '../project/settings';
import { ActiveModel } from './activeModel';
import type { Client } from './client';
import { LookAhead } from './lookAhead';
import { isReviewUri, NoteSession, noteUriOf } from './noteSession';

/** Files are polled, which works on network drives and needs nothing of the client. */
const POLL_MILLISECONDS = 1000;

export class Project {
  settings: Settings;
  readonly model: ActiveModel;
  private readonly lookAhead: LookAhead;
  private readonly sessions = new Map<string, NoteSession>();
  /** By a note's URI, where the editor has said which encoding it reads that note in. */
  private readonly encodings = new Map<string, string>();
  /** The name given at the first edit, until the settings have one. */
  private chosenName = '';

  constructor(
    readonly client: Client,
    readonly folders: readonly string[],
    settings: unknown,
  ) {
    this.settings = parseSettings(settings);
    this.model = new ActiveModel(client, folders[0]);
    this.model.choose(this.settings);
    this.lookAhead = new LookAhead(folders, this.model);
    setInterval(() => this.poll(), POLL_MILLISECONDS).unref();
  }

  get annotator(): string {
    return this.settings.annotator || loginName();
  }

  find(uri: string): NoteSession | undefined {
    return this.sessions.get(noteUriOf(uri));
  }

  require(uri: string): NoteSession {
    const session = this.find(uri);
    if (!session) throw new Error('That note is not open.');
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
        this.model,
      );
    if (!this.sessions.has(session.uri) && this.client.hasViews)
      void this.lookAhead.prepareAfter(session.note, this.settings);
    this.sessions.set(session.uri, session);
    if (buffer !== undefined) session.show(uri, buffer);
    return session;
  }

  close(uri: string): void {
    const session = this.find(uri);
    session?.hide(uri);
    if (session && !session.isShown) this.sessions.delete(session.uri);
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
  async ensureAnnotator(): Promise<boolean> {
    if (this.settings.annotator) return true;
    const name = this.client.hasViews ? await this.askName() : loginName();
    if (name === undefined) return false;
    if (!this.client.hasViews)
      this.client.tell('Info', `Annotating as ${name}. The setting chronolens.annotator changes that.`);
    this.configure({ ...this.settings, annotator: name });
    this.chosenName = name;
    this.client.notify('chronolens/annotatorChosen', { name });
    return true;
  }

  poll(): void {
    const newModel = this.model.choose(this.settings);
    for (const { note } of this.sessions.values()) {
      note.refresh();
      if (newModel) note.restartSuggestions();
    }
  }

  private settingsOf(uri: string): Settings {
    return { ...this.settings, encoding: this.encodings.get(noteUriOf(uri)) ?? this.settings.encoding };
  }

  private async askName(
    question: string = 'Your annotator name, as it will appear in Anafora file names',
    value: string = loginName(),
  ): Promise<string | undefined> {
    const name = (await this.client.input(question, value))?.trim();
    if (name === undefined) return undefined;
    const problem = annotatorNameProblem(name);
    return problem ? this.askName(problem, name) : name;
  }
}
