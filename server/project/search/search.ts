// Every use of some words in people's work, with how it was labelled.
import { naturally } from '../../core/base/naturalOrder';
import { Refusal } from '../../core/base/refusal';
import type { PassedOver } from '../files/passedOver';
import { decisionsPath } from '../files/tasks';
import type { Project } from '../project';
import { Workers } from '../workers';
import type { SearchCache } from './searchCache';
import { noteSearcher, searching, type FileUses, type Query } from './searchNote';
import { UNREVIEWED } from './uses';

const LONGEST_WORDS = 500;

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

function commonestFirst(counts: ReadonlyMap<string, number>): Found['labels'] {
  const isLast = ({ label }: { label: string }): number => Number(label === UNREVIEWED);
  return [...counts]
    .map(([label, count]) => ({ label, count }))
    .sort((a, b) => isLast(a) - isLast(b) || b.count - a.count || naturally(a.label, b.label));
}

export interface Listener {
  /** Is given the uses as they are found, since a common word has hundreds of thousands. */
  readonly take: (file: FileUses) => unknown;
  /** After each note, with the share of them that is done. */
  readonly onProgress?: (done: number, soFar: () => Found) => void;
  /** What was read before it aborts is kept for the next search. */
  readonly signal?: AbortSignal;
}

export async function search(
  project: Project,
  caches: readonly SearchCache[],
  query: Query,
  { take, onProgress, signal }: Listener,
): Promise<Found> {
  const { words } = query;
  if (words.trim() === '') throw new Refusal('Give some words to look for.');
  if (words.length > LONGEST_WORDS)
    throw new Refusal(`The words to look for may have up to ${LONGEST_WORDS} characters.`);
  const found = { searched: 0, goldWithheld: 0, unread: [] as PassedOver[] };
  const counts = new Map<string, number>();
  const { problems, passedOver } = project;
  const soFar = (): Found => ({ labels: commonestFirst(counts), ...found, problems, passedOver });

  using workers = new Workers(
    searching,
    project,
    { ...query, folders: caches.map(({ folder }) => folder) },
    { afterMilliseconds: 1000 },
  );
  const paths = project.notes.map(({ notePath }) => notePath);
  let done = 0;
  for await (const note of workers.map(paths, noteSearcher(project, caches, query))) {
    if (signal?.aborted) break;
    caches[note.cache].add(note.news);
    found.searched += Number(note.isSearched);
    found.goldWithheld += Number(note.isGoldWithheld);
    found.unread.push(...note.unread);
    for (const file of note.files) {
      for (const { label } of file.uses) counts.set(label, (counts.get(label) ?? 0) + 1);
      await take(file);
    }
    onProgress?.(++done / paths.length, soFar);
  }
  const present = (): string[] =>
    project.notes.flatMap((task) =>
      task.files.flatMap(({ path, annotator }) => [path, decisionsPath(task, annotator)]),
    );
  for (const cache of caches) cache.save(present);
  return soFar();
}
