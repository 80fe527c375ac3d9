// The uses of some words in one note's files.
import { GOLD } from '../../core/annotation/annotations';
import type { Schema } from '../../core/annotation/schema';
import { complaintOf } from '../../core/base/refusal';
import { finderOf } from '../../core/text/findWords';
import type { Range } from '../../core/text/span';
import { decodeNote, digest, LIMITS, readBytes, stampOf } from '../../storage/files';
import type { Note } from '../files/note';
import type { PassedOver } from '../files/passedOver';
import { decisionsPath, type TaskFile } from '../files/tasks';
import { fileFor } from '../files/whichFile';
import type { Project } from '../project';
import type { Viewer } from '../visibility';
import type { Job, Step } from '../workers';
import { hasFreeText, readFileLabels } from './fileLabels';
import { SearchCache, type News } from './searchCache';
import { useAt, type Use } from './uses';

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

export interface NoteUses {
  readonly isSearched: boolean;
  readonly isGoldWithheld: boolean;
  readonly files: FileUses[];
  readonly unread: PassedOver[];
  /** What had to be read, for the cache at that index. */
  readonly cache: number;
  readonly news: News;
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

/** There is one cache for each folder to search. */
export function noteSearcher(
  project: Project,
  caches: readonly SearchCache[],
  { words, viewer }: Query,
): Step<NoteUses> {
  const find = finderOf(words);
  return (path) => {
    const note = project.noteAt(path);
    const cache = Math.max(
      0,
      caches.findIndex(({ folder }) => path.startsWith(folder)),
    );
    const found = { files: [] as FileUses[], unread: [] as PassedOver[] };
    const orUnread = <T>(step: () => T): T | undefined => {
      try {
        return step();
      } catch (error) {
        found.unread.push({ name: note.label, reason: complaintOf(error).message });
      }
    };
    const { files = [], isWithheld = false } = orUnread(() => filesToSearch(project, note, viewer)) ?? {};
    const usesIn = readerOf(project, note, find, caches[cache]);
    for (const file of files) {
      const uses = orUnread(() => usesIn(file)) ?? [];
      if (uses.length > 0)
        found.files.push({ note: note.label, path, annotator: file.annotator, pass: file.pass.name, uses });
    }
    const news = caches[cache].takeNews();
    return Promise.resolve({ ...found, isSearched: files.length > 0, isGoldWithheld: isWithheld, cache, news });
  };
}

export const searching: Job<Query & { readonly folders: readonly string[] }, NoteUses> = {
  name: 'search',
  start: (project, setup) =>
    noteSearcher(
      project,
      setup.folders.map((folder) => new SearchCache(folder)),
      setup,
    ),
};
