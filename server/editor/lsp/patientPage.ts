// The patient whose page is open: it reads their notes, and follows each change to them.
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { GOLD } from '../../core/annotation/annotations';
import { haveSameItems } from '../../core/base/collections';
import { messageOf } from '../../core/base/errors';
import { complaintOf } from '../../core/base/refusal';
import { historyOf, namedFacts, type ReadNote } from '../../core/history/history';
import type { Terms } from '../../core/history/terms';
import { axisOf } from '../../core/timeline/axis';
import type { ViewedNote } from '../../core/timeline/statements';
import type { Note } from '../../project/files/note';
import { describePassedOver } from '../../project/files/passedOver';
import { termsOf } from '../../project/files/termsFile';
import { ReadNotes, readPatient, type PatientRequest, type ReadPatient } from '../../project/patient/readPatient';
import type { Patient, Project } from '../../project/project';
import { forwardTo } from '../../project/suggestions/modelSource';
import type { Viewer } from '../../project/visibility';
import type { HistoryPage } from '../../protocol';
import { eventRows, historyRows } from '../review/historyRows';
import { markShown } from '../session/shownAnswers';
import { pathOfUri, type NoteSession } from './noteSession';
import type { Workspace } from './workspace';

/** In milliseconds: how often first rows are sent while scoring, and how long changes are gathered. */
const [PROGRESS_EVERY, PAUSE] = [400, 30];

/** It outlasts a page, so that a patient who was scored opens at once. */
let kept: { basis: unknown[]; notes: ReadNotes } | undefined;

/** One's own work, else gold, as far as it may be seen. */
export function ownWork({ annotator, viewer }: Workspace): Pick<PatientRequest, 'annotators' | 'seenBy'> {
  return { annotators: [annotator, GOLD], seenBy: { viewer, as: 'examples' } };
}

export class PatientPage {
  /** As it was last read in full. */
  last?: ReadPatient & { readonly patient: Patient; readonly terms?: Terms };
  private reading = new AbortController();
  private timer?: NodeJS.Timeout;
  private sent = '';
  private isReading = false;
  private viewer?: Viewer;

  /** `task` is any note of the patient. */
  constructor(
    private readonly workspace: Workspace,
    readonly task: Note,
  ) {}

  /** Returns at once. What has not changed is not read again. */
  follow(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.isReading && isDeepStrictEqual(this.viewer, this.workspace.viewer)) this.follow();
      else void this.refresh();
    }, PAUSE);
  }

  /** Begins again at once, even in the middle of a reading. */
  async refresh(): Promise<void> {
    this.close();
    const { signal } = (this.reading = new AbortController());
    this.isReading = true;
    // What another person, or the same one before blind mode, was shown goes at once.
    if (!isDeepStrictEqual(this.viewer, this.workspace.viewer)) [this.last, this.sent] = [undefined, ''];
    this.viewer = this.workspace.viewer;
    try {
      await this.read(await this.workspace.projectAround(this.task), signal);
    } catch (error) {
      const page = { patient: this.task.patientLabel, notes: 0, read: 0, hasTerms: false, rows: [], notices: [] };
      if (!signal.aborted) this.send({ ...page, problem: complaintOf(error) });
    }
    if (!signal.aborted) this.isReading = false;
  }

  /** With the work that its rows were read from, unless the note is open already. */
  sessionOf(uri: string): NoteSession {
    const isOpen = this.workspace.find(uri) !== undefined;
    const session = this.workspace.open(uri);
    const viewing = this.last?.ofOthers.get(pathOfUri(uri) ?? '');
    if (viewing && !isOpen) session.note.open({ viewing });
    return session;
  }

  close(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.reading.abort();
  }

  private async read(project: Project, signal: AbortSignal): Promise<void> {
    const { workspace, task } = this;
    const [patient, terms] = [project.patientOf(task), termsOf(task.folder)];
    const pageOf = (notes: readonly ReadNote[], read: number, notices: string[] = []): HistoryPage => {
      const rows = terms ? historyRows(historyOf(notes)) : eventRows(axisOf([...namedFacts(notes, false).keys()]));
      return {
        patient: patient.label,
        notes: patient.notes.length,
        read,
        hasTerms: terms !== undefined,
        rows,
        notices,
      };
    };
    let sentAt = -Infinity;
    const sendFirstRows = (notes: readonly ReadNote[]): void => {
      if (this.last || signal.aborted || performance.now() - sentAt < PROGRESS_EVERY) return;
      this.send(pageOf(notes, Math.min(notes.length, patient.notes.length - 1)));
      sentAt = performance.now();
    };
    if (!this.sent) this.send(pageOf([], 0));
    const model = forwardTo(() => workspace.suggesterOf(task.notePath), { background: true });
    const suggests = terms && patient.notes.some((note) => project.maySee(workspace.viewer, note, 'suggestions'));
    const failure = suggests ? await model.describe().then(() => undefined, messageOf) : undefined;
    const found = await readPatient(project, patient, {
      ...ownWork(workspace),
      ...(terms && { terms, suggester: failure === undefined ? model : undefined, readsUnbegun: true }),
      known: this.knownFor(terms),
      onScreen: (note) => terms && this.onScreen(note),
      onRead: ({ takesSuggestions, context }, file, notes) => {
        if (takesSuggestions || (file && file.annotator !== workspace.annotator))
          markShown(workspace.marks, context.text);
        sendFirstRows(notes);
      },
      signal,
    });
    if (signal.aborted) return;
    this.last = { ...found, patient, terms };
    const hidden = patient.notes
      .map((note) => terms && project.whyHidden(workspace.viewer, note, 'suggestions'))
      .find(Boolean);
    const notices = [
      ...[failure && `No suggestions can be made. ${failure}`, hidden].flatMap((each) => each || []),
      ...describePassedOver([...found.passedOver, ...found.failures]),
    ];
    this.send(pageOf(found.notes, patient.notes.length, notices));
  }

  /** What was read with other terms, another model or under another name is read again. Open notes follow new terms too. */
  private knownFor(terms: Terms | undefined): ReadNotes {
    const { workspace } = this;
    const basis = [terms, workspace.modelOf(this.task.notePath), workspace.annotator];
    if (kept && kept.basis[0] !== terms) workspace.restartSuggestions();
    if (!kept || !haveSameItems(kept.basis, basis)) kept = { basis, notes: new ReadNotes() };
    return kept.notes;
  }

  /** So that a row always says what its evidence is drawn as. */
  private onScreen({ notePath, label }: Note): ViewedNote | undefined {
    const note = this.workspace.find(pathToFileURL(notePath).href)?.note;
    if (!note || note.lock || note.showsOthers || note.waiting) return undefined;
    const { context, latestView: view, work, isBlind } = note;
    return { note: label, path: notePath, context, view, takesSuggestions: !isBlind, decisions: work.decisions };
  }

  private send(page: HistoryPage): void {
    const json = JSON.stringify(page);
    if (json !== this.sent) this.workspace.client.notify('chronolens/history', page);
    this.sent = json;
  }
}
