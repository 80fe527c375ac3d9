// The sentences that one annotator reviewed last, read from their own files and from gold.
import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { laterStart, resolveLinks, type Mention } from '../../core/annotation/annotations';
import type { Reviewed } from '../../core/annotation/work';
import { unlessRefused } from '../../core/base/refusal';
import { sentenceAt, type Sentence } from '../../core/text/sentences';
import { extent } from '../../core/text/span';
import { countWords } from '../../core/text/words';
import type { Dating } from '../../core/time/reader';
import type { LabelledNote } from '../../model/network/targets';
import type { Learner } from '../../model/runtime/modelClient';
import type { Note } from '../files/note';
import { decisionsPath, type NoteTask, type TaskFile } from '../files/tasks';
import { fileFor } from '../files/whichFile';
import { labelsIn } from '../labels';
import { Project } from '../project';
import { readDecisions, recordsOf } from '../work/decisionsFile';

export interface ReviewedNote {
  readonly path: string;
  /** With the labels of the sentences below, and no others. */
  readonly note: LabelledNote;
  readonly dating: Dating;
  readonly sentences: readonly Sentence[];
  /** Indices, in the order of their reviews. */
  readonly reviewed: readonly number[];
  /** Of the last review, in milliseconds. */
  readonly time: number;
  readonly reviews: readonly Reviewed[];
}

type Timed = Pick<ReviewedNote, 'path' | 'time'>;

/** A note, and the part of its `reviewed` that is learned from. */
export type Remembered = readonly [note: ReviewedNote, sentences: readonly number[]];

/** About 600 sentences. It bounds the time and the memory that learning takes. */
export const MOST_WORDS = 10_000;
/** A long note is forgotten in steps of this many sentences, since each step means learning the rest again. */
export const BLOCK = 50;

/** In milliseconds. Some file systems keep times no more finely. */
const FILE_TIME_STEP = 2000;

function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** The time of the last review that the decisions record, and without one, of the file. */
export function reviewedAt(task: NoteTask, file: TaskFile): number {
  const reviews = recordsOf(readDecisions(decisionsPath(task, file.annotator)), 'reviewed', file.pass.name);
  return reviews.reduce((last, { at }) => Math.max(last, at ? Date.parse(at) : 0), 0) || changedAt(file.path);
}

/** Never before `reviewedAt`, and found without opening a file. */
function savedAt(task: NoteTask, file: TaskFile): number {
  const decided = changedAt(decisionsPath(task, file.annotator));
  return Math.max(changedAt(file.path), decided && decided + FILE_TIME_STEP);
}

function latestFirst(a: Timed, b: Timed): number {
  return b.time - a.time || (a.path < b.path ? 1 : -1);
}

function narrowed(note: LabelledNote, sentences: readonly Sentence[], reviewed: readonly number[]): LabelledNote {
  const chosen = new Set(reviewed);
  const isChosen = (offset: number): boolean => chosen.has(sentenceAt(sentences, offset));
  const startsThere = ({ span }: Mention): boolean => isChosen(extent(span).start);
  const entities = note.annotations.entities.filter(startsThere);
  const links = resolveLinks({ entities, links: note.annotations.links }).map(({ link }) => link);
  return {
    ...note,
    annotations: { entities, links },
    coverage: note.coverage.within(reviewed.map((i) => sentences[i])),
    rejectedEntities: note.rejectedEntities?.filter(startsThere),
    rejectedLinks: note.rejectedLinks?.filter((link) => isChosen(laterStart(link))),
  };
}

export function teachTheSame(a: ReviewedNote | undefined, b: ReviewedNote | undefined): boolean {
  const content = (each?: ReviewedNote): unknown => each && [each.note, each.dating, each.reviewed, each.time];
  return isDeepStrictEqual(content(a), content(b));
}

/** The latest sentences of these notes, oldest first. `isFull` says that there is no room for older ones. */
export function latestOf(notes: Iterable<ReviewedNote>): { remembered: Remembered[]; isFull: boolean } {
  const remembered: Remembered[] = [];
  let words = 0;
  for (const each of [...notes].sort(latestFirst)) {
    if (words >= MOST_WORDS) break;
    let from = each.reviewed.length;
    while (from > 0 && (from % BLOCK !== 0 || words < MOST_WORDS)) {
      const { start, end } = each.sentences[each.reviewed[--from]];
      words += countWords(each.note.text.slice(start, end));
    }
    remembered.unshift([each, each.reviewed.slice(from)]);
  }
  return { remembered, isFull: words >= MOST_WORDS };
}

export class ReviewReader {
  /** Only what was reviewed after `since` counts, and none of the notes at the paths `without`. */
  constructor(
    private readonly learner: Learner,
    private readonly since: number,
    private readonly without: ReadonlySet<string> = new Set(),
  ) {}

  /** A note that cannot be read teaches nothing. What is wrong with it is said when it is opened. */
  at(path: string): ReviewedNote | undefined {
    return unlessRefused(() => {
      const project = Project.ofNote(path, this.learner);
      return this.read(project, project.notes[0]);
    });
  }

  /**
   * Reads notes from the latest, until there is no room for more. No review is later than the file that records it, so
   * older files are not opened. In a fresh copy of a project all are new, and the decisions alone are read to order them.
   */
  async latest(pause: () => Promise<void>): Promise<ReviewedNote[]> {
    const { folder } = this.learner;
    const project = Project.open(folder ? [folder] : [], this.learner);
    const saved: (Timed & { task: Note; file: TaskFile })[] = [];
    for (const task of project.notes) {
      const file = this.fileOf(task);
      const time = file && savedAt(task, file);
      if (time && time > this.since) saved.push({ task, file, path: task.notePath, time });
    }
    saved.sort(latestFirst);

    const notes: ReviewedNote[] = [];
    const waiting: typeof saved = [];
    for (const [i, next] of saved.entries()) {
      await pause();
      const timed = { ...next, time: unlessRefused(() => reviewedAt(next.task, next.file)) ?? next.time };
      waiting.splice(waiting.findLastIndex((each) => latestFirst(each, timed) < 0) + 1, 0, timed);
      while (waiting.length > 0 && (i + 1 === saved.length || latestFirst(waiting[0], saved[i + 1]) < 0)) {
        const [{ task }] = waiting.splice(0, 1);
        await pause();
        const note = unlessRefused(() => this.read(project, task));
        if (!note) continue;
        notes.push(note);
        if (latestOf(notes).isFull) return notes;
      }
    }
    return notes;
  }

  private fileOf(task: NoteTask): TaskFile | undefined {
    if (this.without.has(task.notePath)) return undefined;
    return fileFor(task, { for: 'live learning', annotator: this.learner.annotator });
  }

  private read(project: Project, task: Note): ReviewedNote | undefined {
    const file = this.fileOf(task);
    if (!file || task.isTest) return undefined;
    const work = project.read(task, file);
    const [{ note }, { decisions }, { sentences }] = [labelsIn(work), work.stored, work.context];
    // Anafora and the first release record no times.
    const times = Array<number>(sentences.length).fill(changedAt(file.path));
    // A later edit moves the file's time, which must not carry an old review past a fresh start.
    const untimed = this.since > 0 ? 0 : changedAt(file.path);
    const orders = sentences.map(() => Infinity);
    for (const { start, at, order } of decisions.reviewed) {
      const i = sentenceAt(sentences, start);
      [times[i], orders[i]] = [at ? Date.parse(at) : untimed, order];
    }
    const reviewed = [...sentences.keys()]
      .filter((i) => sentences[i].annotated && times[i] > this.since)
      .filter((i) => note.coverage.hasRead(sentences[i], file.pass.withLinks))
      .sort((a, b) => orders[a] - orders[b] || a - b);
    if (reviewed.length === 0) return undefined;
    return {
      path: task.notePath,
      note: narrowed(note, sentences, reviewed),
      dating: task.dating,
      sentences,
      reviewed,
      time: reviewedAt(task, file),
      reviews: decisions.reviewed.filter(({ start }) => times[sentenceAt(sentences, start)] > this.since),
    };
  }
}
