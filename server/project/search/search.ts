// Every use of some words in people's work, with how it was labelled.
import { setImmediate } from 'node:timers/promises';
import { GOLD } from '../../core/annotation/annotations';
import type { Schema } from '../../core/annotation/schema';
import { isAdjudication } from '../../core/annotation/scheme';
import { naturally } from '../../core/base/naturalOrder';
import { complaintOf, Refusal } from '../../core/base/refusal';
import { decisionsPath } from '../work/decisionsFile';
import { listNotes } from '../files/listing';
import { labelsOf } from '../files/noteLabels';
import { readNote } from '../work/noteText';
import type { PassedOver } from '../files/passedOver';
import type { NoteTask, Task, TaskFile } from '../files/tasks';
import { fileOf, stateOf } from '../files/whichFile';
import { decodeNote, digest, LIMITS, readBytes, stampOf } from '../../storage/files';
import { finderOf } from '../../core/text/findWords';
import type { Range } from '../../core/text/span';
import { hasFreeText, readFileLabels } from './fileLabels';
import { LenientFacts } from '../lenientFacts';
import { fileToTell } from '../patient/patientTimeline';
import type { SearchCache } from './searchCache';
import { UNREVIEWED, useAt, type Use } from './uses';

const LONGEST_WORDS = 500;
/** A first search parses many files, and the annotator's keys must not wait for it. */
const TURN_MILLISECONDS = 30;

export interface Query {
  readonly words: string;
  readonly encoding: string;
  readonly pass?: string;
  /** Their work and gold. With nobody, gold, or where a note has none, everyone's work. */
  readonly annotator?: string;
  /** Takes every note for one that `blindShare` has chosen. */
  readonly isBlind?: boolean;
}

/** The uses in one Anafora file. */
export interface FileUses {
  /** Its label in a list. */
  readonly note: string;
  readonly path: string;
  readonly annotator: string;
  readonly pass: string;
  readonly uses: readonly Use[];
}

export interface Found {
  /** Commonest first, and last what was not reviewed. */
  readonly labels: readonly { readonly label: string; readonly count: number }[];
  /** How many notes had work to look in. */
  readonly searched: number;
  /** How many notes' gold was not looked in, since it would give their answers away. */
  readonly goldWithheld: number;
  readonly problems: readonly string[];
  /** Annotated notes that could not be read. */
  readonly unread: readonly PassedOver[];
  readonly passedOver: readonly PassedOver[];
}

/** An adjudicator's file holds their colleagues' answers, and so is not their own work. */
function workOf(task: NoteTask, annotator: string): TaskFile | undefined {
  const counts = (file: TaskFile): boolean =>
    annotator === GOLD ? file.progress === 'completed' : !isAdjudication(file.schema);
  return fileToTell({ ...task, files: task.files.filter(counts) }, annotator);
}

/** Whether gold can no longer sway this annotator. */
export function hasCompleted(task: Task, annotator: string, { pass }: Pick<TaskFile, 'pass'>): boolean {
  return stateOf(task, annotator) === 'completed' && fileOf(task, pass, annotator)?.progress === 'completed';
}

function filesToSearch(
  task: NoteTask,
  { annotator, isBlind }: Query,
  facts: LenientFacts,
): { files: TaskFile[]; isWithheld?: boolean } {
  const gold = workOf(task, GOLD);
  const of = (names: readonly string[]): TaskFile[] => names.flatMap((name) => workOf(task, name) ?? []);
  if (annotator === undefined)
    return { files: gold ? [gold] : of([...new Set(task.files.map((file) => file.annotator.normalize()))]) };
  if (annotator === GOLD || !gold) return { files: of([annotator]) };
  const isWithheld = (isBlind || facts.isBlind(task)) && !hasCompleted(task, annotator, gold);
  return { files: isWithheld ? of([annotator]) : [gold, ...of([annotator])], isWithheld };
}

const schemaDigests = new WeakMap<Schema, string>();

function digestOfSchema(schema: Schema): string {
  if (!schemaDigests.has(schema)) schemaDigests.set(schema, digest(JSON.stringify(schema)).slice(0, 8));
  return schemaDigests.get(schema) as string;
}

/** Gives the uses in each file of one note. A file is parsed only if the note has the words, and the cache lacks it. */
function readerOf(
  task: NoteTask,
  find: (text: string) => Range[],
  asked: string,
  cache: SearchCache,
): (file: TaskFile) => Use[] {
  const { notePath } = task;
  const noteStamp = stampOf(notePath);
  let reading: { encoding: string; text: string; ranges: Range[] } | undefined;
  return (file) => {
    const decisions = decisionsPath(task, file.annotator);
    const textStamp = [noteStamp, stampOf(decisions), encodeURIComponent(asked)].join();
    const encoding = cache.of(decisions, textStamp, () => readNote(task, asked, file.annotator).encoding);
    if (reading?.encoding !== encoding) {
      const text = decodeNote(readBytes(notePath, LIMITS.noteBytes), notePath, encoding);
      reading = { encoding, text, ranges: find(text) };
    }
    const { text, ranges } = reading;
    if (ranges.length === 0) return [];

    // What unfinished work has covered also depends on the files that it started from.
    const sources = file.progress === 'completed' ? [file] : task.files;
    const { schema } = file.pass;
    const labels = cache.of(
      file.path,
      [textStamp, digestOfSchema(schema), ...sources.map(({ path }) => stampOf(path))].join(),
      () => readFileLabels(task, file, asked),
      (read) => !hasFreeText(read, schema),
    );
    return ranges.map((range) => useAt(range, text, labels));
  };
}

function commonestFirst(counts: ReadonlyMap<string, number>): Found['labels'] {
  const isLast = ({ label }: { label: string }): number => Number(label === UNREVIEWED);
  return [...counts]
    .map(([label, count]) => ({ label, count }))
    .sort((a, b) => isLast(a) - isLast(b) || b.count - a.count || naturally(a.label, b.label));
}

/**
 * There is one cache for each folder to search. Uses go to `take` as they are found, since a common word has hundreds of
 * thousands. What was read before `isCancelled` is kept for the next search.
 */
export async function search(
  caches: readonly SearchCache[],
  query: Query,
  take: (file: FileUses) => unknown,
  isCancelled: () => boolean = () => false,
): Promise<Found> {
  const { words, pass, encoding } = query;
  if (words.trim() === '') throw new Refusal('Give some words to look for.');
  if (words.length > LONGEST_WORDS)
    throw new Refusal(`The words to look for may have up to ${LONGEST_WORDS} characters.`);
  const folders = caches.map(({ folder }) => folder);
  const { tasks, passedOver } = listNotes(folders, pass);
  const [find, labels, facts] = [finderOf(words), labelsOf(tasks, folders), new LenientFacts(folders)];
  const cacheOf = (task: NoteTask): SearchCache =>
    caches.find(({ folder }) => task.notePath.startsWith(folder)) ?? caches[0];

  const found = { searched: 0, goldWithheld: 0, unread: [] as PassedOver[] };
  const counts = new Map<string, number>();
  let turn = performance.now();
  for (const [i, task] of tasks.entries()) {
    const { files, isWithheld } = filesToSearch(task, query, facts);
    if (isWithheld) found.goldWithheld++;
    if (files.length === 0) continue;
    found.searched++;
    const usesIn = readerOf(task, find, encoding, cacheOf(task));
    for (const file of files) {
      try {
        const uses = usesIn(file);
        for (const { label } of uses) counts.set(label, (counts.get(label) ?? 0) + 1);
        if (uses.length > 0)
          await take({ note: labels[i], path: task.notePath, annotator: file.annotator, pass: file.pass.name, uses });
      } catch (error) {
        found.unread.push({ name: labels[i], reason: complaintOf(error).message });
      }
    }
    if (performance.now() - turn < TURN_MILLISECONDS) continue;
    await setImmediate();
    if (isCancelled()) break;
    turn = performance.now();
  }
  const present = (): string[] =>
    tasks.flatMap((task) => task.files.flatMap(({ path, annotator }) => [path, decisionsPath(task, annotator)]));
  for (const cache of caches) cache.save(present);
  return { labels: commonestFirst(counts), ...found, problems: [...facts.problems], passedOver };
}
