// An open note with what shows it: the note itself, its text review view, and its arc view.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { haveSameItems } from '../../core/base/collections';
import { Refusal } from '../../core/base/refusal';
import { isPending } from '../../core/editing/view';
import type { Note } from '../../project/files/note';
import { describePassedOver } from '../../project/files/passedOver';
import type { Settings } from '../../project/settings';
import { forwardTo } from '../../project/suggestions/modelSource';
import type { Surroundings } from '../../project/suggestions/sources';
import { REVIEW_SCHEME, type Drawing, type NoteSummary } from '../../protocol';
import { ArcSession } from '../review/arcSession';
import { entityPassNotice } from '../review/entityPass';
import { projectNotice } from '../review/notices';
import { Reviewer, type NamePrompt } from '../review/reviewer';
import type { NoteSource } from '../session/loadNote';
import { OpenNote } from '../session/openNote';
import type { PersonalMarks } from '../session/personalMarks';
import type { ActiveModel } from './activeModels';
import type { Client } from './client';
import { diagnostics } from './diagnostics';
import { Layout } from './layout';
import type { Learning } from './learning';
import { focusOf, marksOf } from './marks';
import type { Surface } from './surface';

export function isReviewUri(uri: string): boolean {
  return uri.startsWith(`${REVIEW_SCHEME}:`);
}

export function noteUriOf(uri: string): string {
  return isReviewUri(uri) ? decodeURIComponent(new URL(uri).search.slice(1)) : uri;
}

export function pathOfUri(uri: string): string | undefined {
  return uri.startsWith('file:') ? fileURLToPath(uri) : undefined;
}

function sourceOf(uri: string, buffer?: string): NoteSource {
  const path = pathOfUri(uri);
  return path && (existsSync(path) || buffer === undefined) ? { path } : { text: buffer ?? '', futurePath: path };
}

function outOfStep({ encoding }: OpenNote): string {
  return `The editor does not show the text that is on disk. Run "Revert File", or "Reopen with Encoding" and choose ${encoding}.`;
}

/** What a note needs of its workspace. */
export interface SessionHost {
  readonly marks: PersonalMarks;
  readonly ensureAnnotator: NamePrompt;
  surroundingsOf(task: Note, annotator: string): Promise<Surroundings>;
  onChange(): void;
}

export class NoteSession {
  readonly note: OpenNote;
  readonly reviewer: Reviewer;
  readonly arcSession: ArcSession;
  /** The names of the arc views and excerpts that show it. */
  private readonly arcViews = new Set<string>();
  /** The text of each open document, by URI. */
  private readonly buffers = new Map<string, string>();
  private readonly layouts = new Map<string, { layout: Layout; fits: boolean }>();
  private text?: string;
  private textVersion = 0;
  private reported?: string;
  private reportedUnread?: string;
  private reportedChange?: string;
  private reportedTeam?: string;
  private hintedSentence?: number;
  /** What live learning was last told of. */
  private taught?: readonly unknown[];
  private scheduled?: NodeJS.Immediate;

  constructor(
    readonly uri: string,
    buffer: string | undefined,
    private readonly client: Client,
    settings: Settings,
    private model: ActiveModel,
    private learning: Learning | undefined,
    private readonly host: SessionHost,
  ) {
    const suggester = forwardTo(() => this.learning?.suggester ?? this.model.suggester);
    this.note = new OpenNote(
      sourceOf(uri, buffer),
      settings,
      suggester,
      () => this.schedule(),
      client.historyFolder,
      host.marks,
      (task, annotator) => host.surroundingsOf(task, annotator),
    );
    this.reviewer = new Reviewer(this.note, client, (prompter, afresh) => host.ensureAnnotator(prompter, afresh));
    this.arcSession = new ArcSession(this.note, this.reviewer);
  }

  private get hasArcs(): boolean {
    return this.arcViews.size > 0;
  }

  get isShown(): boolean {
    return this.buffers.size > 0 || this.hasArcs;
  }

  use(model: ActiveModel, learning: Learning | undefined): void {
    const old = { model: this.model, learning: this.learning };
    [this.model, this.learning] = [model, learning];
    if (model !== old.model) this.note.restartSuggestions();
    else if (learning !== old.learning) this.hearFrom(learning, true);
  }

  hearFrom(learning: Learning | undefined, hasLearned: boolean): void {
    if (learning !== this.learning) return;
    if (hasLearned) void this.note.followLearning();
    this.schedule();
  }

  show(uri: string, buffer: string): void {
    const changed = this.buffers.has(uri);
    this.buffers.set(uri, buffer);
    this.layouts.delete(uri);
    if (changed && uri === this.uri && this.note.lock?.cause === 'unsaved')
      this.note.open({ source: sourceOf(uri, buffer) });
    else this.note.refresh();
    this.schedule();
  }

  hide(uri: string): void {
    this.buffers.delete(uri);
    this.layouts.delete(uri);
    void this.client.connection.sendDiagnostics({ uri, diagnostics: [] });
    this.closeIfHidden();
  }

  showArcs(view: string = ''): Drawing {
    this.arcViews.add(view);
    this.arcSession.dismiss();
    this.note.refresh();
    this.schedule();
    return this.arcSession.draw();
  }

  hideArcs(view: string = ''): void {
    this.arcViews.delete(view);
    this.arcSession.dismiss();
    this.closeIfHidden();
  }

  private closeIfHidden(): void {
    if (this.isShown) return this.schedule();
    this.teach();
    this.note.close();
    this.tellNotices();
    clearImmediate(this.scheduled);
  }

  reviewText(): string {
    return Layout.ofReview(this.note.context.text, this.note.context.sentences).text();
  }

  /** Undefined while the document's text is not the file's, since marks would fall on the wrong words. */
  surface(uri: string): Surface | undefined {
    const { text, sentences, contest } = this.note.context;
    if (text !== this.text) {
      this.layouts.clear();
      this.text = text;
      this.textVersion++;
    }
    const buffer = this.buffers.get(uri);
    if (buffer === undefined) return undefined;
    let known = this.layouts.get(uri);
    if (!known) {
      const layout = isReviewUri(uri)
        ? Layout.ofReview(text, sentences)
        : Layout.ofNote(text, buffer.startsWith('\uFEFF'));
      this.layouts.set(uri, (known = { layout, fits: layout.fits(buffer) }));
    }
    return known.fits
      ? { uri, text, contest, view: this.note.view, layout: known.layout, sentence: this.reviewer.cursor.sentence }
      : undefined;
  }

  requireSurface(uri: string): Surface {
    const surface = this.surface(uri);
    if (!surface) throw Refusal.from(this.note.lock ?? { message: outOfStep(this.note) });
    return surface;
  }

  async focus(key: string): Promise<void> {
    this.arcSession.dismiss();
    await this.reviewer.act({ name: 'focus', key });
    this.sendFocus(true);
  }

  sendFocus(moveCaret: boolean): void {
    const { cursor } = this.reviewer;
    for (const uri of this.buffers.keys()) {
      const surface = this.surface(uri);
      this.client.notify(
        'chronolens/focus',
        surface ? focusOf(surface, this.note.context, cursor, moveCaret) : { uri, source: [], target: [], title: '' },
      );
    }
    // The entities of the sentence in focus are numbered by hints.
    if (this.hintedSentence !== cursor.sentence && [...this.buffers.keys()].some(isReviewUri))
      this.client.refreshHints();
    this.hintedSentence = cursor.sentence;
  }

  private schedule(): void {
    this.scheduled ??= setImmediate(() => {
      this.scheduled = undefined;
      this.publish();
    });
  }

  /** Not before the note has its own suggestions, which must not wait. */
  private teach(): void {
    const { note, learning, taught } = this;
    const now = [learning, note.work, note.state];
    if (!note.task || (taught ? haveSameItems(taught, now) : note.revision.status.state !== 'ready')) return;
    this.taught = now;
    learning?.follow(note.task.notePath, taught !== undefined && !taught.includes(note.work));
  }

  private publish(): void {
    const { note, client } = this;
    this.teach();
    this.host.onChange();
    // The reply to an action reaches only the view that asked.
    const drawing = this.arcViews.size > 1 ? this.arcSession.draw() : this.hasArcs && this.arcSession.drawIfChanged();
    if (drawing) client.notify('chronolens/drawing', { uri: this.uri, drawing });
    const uris = [...this.buffers.keys()];
    // With both documents open, the Problems panel would list everything twice.
    const listed = uris.find(isReviewUri) ?? this.uri;
    for (const uri of uris) {
      const surface = this.surface(uri);
      client.notify('chronolens/marks', surface ? marksOf(surface, note.context) : { uri, entities: [], reviewed: [] });
      const problems = uri === listed ? diagnostics(surface ?? this.blank(uri), note) : [];
      void client.connection.sendDiagnostics({
        uri,
        diagnostics: surface ? problems : problems.filter(({ code }) => code === note.lock?.cause),
      });
    }
    this.sendFocus(false);
    client.notify('chronolens/summary', this.summary());
    client.refreshHints();
    client.refreshLenses();

    const fault = note.lock && ['damaged', 'changed', 'misaligned'].includes(note.lock.cause) ? note.lock : undefined;
    if (fault && fault.message !== this.reported && !this.hasArcs)
      client.complain(fault.cause === 'damaged' ? 'Error' : 'Warning', fault, this.uri);
    this.reported = fault?.message;
    const notice = entityPassNotice(note);
    if (notice && note.role?.revised?.digest !== this.reportedChange && !this.hasArcs) {
      this.reportedChange = note.role?.revised?.digest;
      client.complain('Warning', notice, this.uri);
    }
    const news = projectNotice(note);
    if (news && news.message !== this.reportedTeam && !this.hasArcs) client.complain('Warning', news, this.uri);
    this.reportedTeam = news?.message;
    this.tellNotices();
  }

  private tellNotices(): void {
    for (const notice of this.note.takeNotices()) this.client.tell('Warning', notice);
    const unread = describePassedOver(this.note.task?.unread ?? []).join(' ');
    if (unread && unread !== this.reportedUnread) this.client.tell('Warning', unread);
    this.reportedUnread = unread;
  }

  private blank(uri: string): Surface {
    return { uri, text: this.note.context.text, view: this.note.view, layout: Layout.ofNote(''), sentence: 0 };
  }

  private summary(): NoteSummary {
    const { note } = this;
    const stops = this.reviewer.cursor.stops();
    const fits = !this.buffers.has(this.uri) || this.surface(this.uri);
    return {
      uri: this.uri,
      annotator: note.annotator,
      state: note.state,
      sentences: stops.length,
      reviewed: stops.filter((i) => note.view.reviewed[i]).length,
      pending: note.context.contest ? note.view.disputes.size : note.view.items.filter(isPending).length,
      waiting: note.waiting,
      model: this.model.folder,
      revision: note.revision.number,
      learning: this.learning?.state,
      failure: 'message' in note.revision.status ? note.revision.status.message : undefined,
      lock: note.lock?.message ?? (fits ? undefined : outOfStep(note)),
      encoding: note.loaded.isEncodingSettled ? new TextDecoder(note.encoding).encoding : undefined,
      textVersion: this.textVersion,
    };
  }
}
