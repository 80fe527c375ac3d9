// Every use of some words in people's work, with how it was labelled.
import { GOLD } from '../../core/annotation/annotations';
import type { Schema } from '../../core/annotation/schema';
import { naturally } from '../../core/base/naturalOrder';
import { complaintOf, Refusal } from '../../core/base/refusal';
import { finderOf } from '../../core/text/findWords';
import type { Range } from '../../core/text/span';
import { decodeNote, digest, LIMITS, readBytes, stampOf } from '../../storage/files';
import type { Note } from '../files/note';
import type { PassedOver } from '../files/passedOver';
import { decisionsPath, type NoteTask, type TaskFile } from '../files/tasks';
import { fileFor } from '../files/whichFile';
import { Project } from '../project';
import type { Viewer } from '../visibility';
import { hasFreeText, readFileLabels } from './fileLabels';
import type { SearchCache } from './searchCache';
import { UNREVIEWED, useAt, type Use } from './uses';

const LONGEST_WORDS = 500;

export interface Query {
  readonly words: string;
  /** Their work and gold. With nobody, gold, or where a note has none, everyone's work. */
  readonly viewer?: Viewer;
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

function filesToSearch(project: Project, note: Note, viewer?: Viewer): { files: TaskFile[]; isWithheld?: boolean } {
  const of = (names: Iterable<string>): TaskFile[] =>
    [...names].flatMap((annotator) => fileFor(note, { for: 'result', annotator }) ?? []);
  const gold = of([GOLD]).find(({ progress }) => progress === 'completed');
  const people = new Set(viewer ? [viewer.name] : note.files.map(({ annotator }) => annotator.normalize()));
  people.delete(GOLD);
  if (!gold) return { files: of(people) };
  if (!viewer || viewer.name === GOLD) return { files: [gold] };
  const isWithheld = !project.maySee(viewer, note, 'examples', gold);
  return { files: isWithheld ? of(people) : [gold, ...of(people)], isWithheld };
}

const schemaDigests = new WeakMap<Schema, string>();

function digestOfSchema(schema: Schema): string {
  if (!schemaDigests.has(schema)) schemaDigests.set(schema, digest(JSON.stringify(schema)).slice(0, 8));
  return schemaDigests.get(schema) as string;
}

/** Gives the uses in each file of one note. A file is parsed only if the note has the words, and the cache lacks it. */
function readerOf(
  project: Project,
  task: Note,
  find: (text: string) => Range[],
  cache: SearchCache,
): (file: TaskFile) => Use[] {
  const { notePath } = task;
  const noteStamp = stampOf(notePath);
  const datingStamp = digest(JSON.stringify(task.dating)).slice(0, 8);
  let reading: { encoding: string; text: string; ranges: Range[] } | undefined;
  return (file) => {
    const decisions = decisionsPath(task, file.annotator);
    const textStamp = [noteStamp, stampOf(decisions), encodeURIComponent(project.options.encoding ?? '')].join();
    const encoding = cache.of(decisions, textStamp, () => project.text(task, file.annotator).encoding);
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
      [textStamp, datingStamp, digestOfSchema(schema), ...sources.map(({ path }) => stampOf(path))].join(),
      () => readFileLabels(project, task, file),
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
 * thousands. What was read before `signal` aborts is kept for the next search.
 */
export async function search(
  project: Project,
  caches: readonly SearchCache[],
  { words, viewer }: Query,
  take: (file: FileUses) => unknown,
  signal?: AbortSignal,
): Promise<Found> {
  if (words.trim() === '') throw new Refusal('Give some words to look for.');
  if (words.length > LONGEST_WORDS)
    throw new Refusal(`The words to look for may have up to ${LONGEST_WORDS} characters.`);
  const find = finderOf(words);
  const cacheOf = (task: NoteTask): SearchCache =>
    caches.find(({ folder }) => task.notePath.startsWith(folder)) ?? caches[0];

  const found = { searched: 0, goldWithheld: 0, unread: [] as PassedOver[] };
  const counts = new Map<string, number>();
  const searchNote = async (note: Note): Promise<void> => {
    const { files, isWithheld } = filesToSearch(project, note, viewer);
    if (isWithheld) found.goldWithheld++;
    if (files.length === 0) return;
    found.searched++;
    const usesIn = readerOf(project, note, find, cacheOf(note));
    for (const file of files) {
      try {
        const uses = usesIn(file);
        for (const { label } of uses) counts.set(label, (counts.get(label) ?? 0) + 1);
        if (uses.length > 0)
          await take({ note: note.label, path: note.notePath, annotator: file.annotator, pass: file.pass.name, uses });
      } catch (error) {
        found.unread.push({ name: note.label, reason: complaintOf(error).message });
      }
    }
  };
  await project.each(project.notes, searchNote, { signal, onFailure: (failure) => found.unread.push(failure) });
  const present = (): string[] =>
    project.notes.flatMap((task) =>
      task.files.flatMap(({ path, annotator }) => [path, decisionsPath(task, annotator)]),
    );
  for (const cache of caches) cache.save(present);
  return { labels: commonestFirst(counts), ...found, problems: project.problems, passedOver: project.passedOver };
}
