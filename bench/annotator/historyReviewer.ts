// A reviewer who knows a patient's true courses and the notes' gold, and works through the patient's page.
import { fileURLToPath } from 'node:url';
import type { Annotations } from '../../server/core/annotation/annotations';
import { historyOf, readNote, type History, type ReadNote } from '../../server/core/history/history';
import type { Terms } from '../../server/core/history/terms';
import { sentenceAt } from '../../server/core/text/sentences';
import { countWords } from '../../server/core/text/words';
import { editsOf } from '../../server/editor/lsp/decideRows';
import { historyRows, type Excerpt, type HistoryRow, type NoteItems } from '../../server/editor/review/historyRows';
import type { OpenNote } from '../../server/editor/session/openNote';
import { boundsHeld, matched, type TrueCourse } from '../courseScores';
import { mendSentence } from './annotator';

export interface KnownNote {
  readonly open: OpenNote;
  readonly annotations: Annotations;
  /** As it reads with those. */
  readonly truth: ReadNote;
}

/** What a sentence says of the terms. */
function senseOf(note: ReadNote, sentence: number): string {
  const claims = historyOf([note]).courses.flatMap((course) => course.claims);
  const own = claims.filter((claim) => claim.sentence === sentence);
  return [...new Set(own.map(({ concept, kind, value }) => [concept.name, kind, value].join()))].sort().join('\n');
}

export class HistoryReviewer {
  readonly cost = { words: 0, actions: 0 };
  /** The rows that were decided, the sentences that were corrected, and those that were shown beneath each row. */
  private readonly done = new Set<string>();

  /** The notes come in the order in which they were written. */
  constructor(
    private readonly notes: readonly KnownNote[],
    private readonly truth: readonly TrueCourse[],
    private readonly terms: Terms,
  ) {}

  async review(): Promise<History> {
    for (this.cost.actions++; ;) {
      for (const { open } of this.notes) await open.settled();
      const history = historyOf(this.notes.map(({ open }) => this.read(open)));
      const rows = historyRows(history);
      const { pairs, extra } = matched(this.truth, history.courses);
      const isFalse = (i: number): boolean => extra.includes(history.courses[i]);
      const isMisdated = (i: number): boolean =>
        pairs.some((pair) => pair[1] === history.courses[i] && boundsHeld(pair).includes(false));
      // Correcting a sentence confirms it, which may leave a wrong row confirmed. That is looked at last.
      const first = (isWanted: (row: HistoryRow, i: number) => boolean): number =>
        rows.findIndex((row, i) => isWanted(row, i) && !this.done.has(JSON.stringify(row)));
      const open = first((row) => !row.isConfirmed);
      const at = open >= 0 ? open : first((_, i) => isFalse(i) || isMisdated(i));
      if (at < 0) return history;
      // Going back to a row is an action.
      if (open < 0) this.cost.actions++;
      await this.decide(rows[at], isFalse(at), isMisdated(at));
    }
  }

  /** Corrects the first wrong sentence, after which the rows may be others. With none, it accepts or rejects the row. */
  private async decide(row: HistoryRow, isFalse: boolean, isMisdated: boolean): Promise<void> {
    if (await this.correct(row, row.evidence)) return;
    if ((isFalse || isMisdated) && row.more.length > 0) {
      this.cost.actions++;
      if (await this.correct(row, row.more)) return;
    }
    this.cost.actions++;
    this.done.add(JSON.stringify(row));
    for (const items of isFalse ? row.toReject : row.evidence) {
      const { open } = this.noteOf(items);
      const edits = editsOf(open, isFalse ? 'reject' : 'accept', items.keys);
      if (edits.length > 0) open.edit(...edits);
    }
  }

  private async correct(row: HistoryRow, excerpts: readonly Excerpt[]): Promise<boolean> {
    const shown = excerpts.map((excerpt) => {
      const note = this.noteOf(excerpt);
      const { text, sentences } = note.open.context;
      const sentence = sentenceAt(sentences, excerpt.offset);
      const place = `${excerpt.uri} ${sentence}`;
      if (this.isNew(row.id + place))
        this.cost.words += countWords(text.slice(sentences[sentence].start, sentences[sentence].end));
      return { ...note, sentence, place };
    });
    const wrong = shown.find(
      ({ open, truth, sentence, place }) =>
        senseOf(this.read(open), sentence) !== senseOf(truth, sentence) && this.isNew(place),
    );
    // One key goes into the sentence, and one comes back.
    if (wrong) this.cost.actions += 2 + (await mendSentence(wrong.open, wrong.annotations, wrong.sentence));
    return wrong !== undefined;
  }

  private isNew(key: string): boolean {
    return this.done.size < this.done.add(key).size;
  }

  private noteOf({ uri }: NoteItems): KnownNote {
    return this.notes.find(({ open }) => open.task?.notePath === fileURLToPath(uri)) as KnownNote;
  }

  private read({ task, context, view, work }: OpenNote): ReadNote {
    const [note, path] = [task?.label ?? '', task?.notePath ?? ''];
    return readNote({ note, path, context, view, takesSuggestions: true, decisions: work.decisions }, this.terms);
  }
}
