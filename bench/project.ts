// Times `status` and `search` on 5,000 adjudicated notes of THYME's size: npm run bench:project [folder]
// With a folder, the notes are made there once and kept.
import { spawnSync } from 'node:child_process';
import { existsSync, linkSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EMPTY_DOCUMENT } from '../server/core/anafora/read';
import { writeAnafora } from '../server/core/anafora/write';
import {
  entityKey,
  GOLD,
  resolveLinks,
  withIds,
  type Annotations,
  type Entity,
  type LinkRef,
} from '../server/core/annotation/annotations';
import { Scheme } from '../server/core/annotation/scheme';
import { listUses } from '../server/editor/lsp/searchRequests';
import type { LabelledNote } from '../server/model/network/targets';
import { readStarterCorpus } from '../server/model/training/starterCorpus';
import type { Found } from '../server/project/search/search';
import { SearchCache } from '../server/project/search/searchCache';
import { WatchedProject } from '../server/project/watchedProject';
import { formatDecisions } from '../server/project/work/decisionsFile';
import { digest } from '../server/storage/files';
import { addNote, printJson, scratchFolder } from './workspace';

const NOTES = 5000;
const DISTINCT_NOTES = 20;
/** As in a median THYME clinic note. */
const ENTITIES = 160;
const RUNS = 5;

/** Takes notes off the list until they have enough entities. */
function joinNotes(parts: LabelledNote[]): { text: string; annotations: Annotations } {
  let text = '';
  const entities: Entity[] = [];
  const links: LinkRef[] = [];
  while (entities.length < ENTITIES) {
    const part = parts.shift() as LabelledNote;
    const moved = part.annotations.entities.map((entity) => ({
      ...entity,
      span: entity.span.map(({ start, end }) => ({ start: start + text.length, end: end + text.length })),
    }));
    entities.push(...moved);
    for (const { ref, source, target } of resolveLinks({ entities: moved, links: part.annotations.links }))
      links.push({ ...ref, source: entityKey(source), target: entityKey(target) });
    text += `${part.text}\n`;
  }
  return { text, annotations: withIds(entities, links, { task: 'note', annotator: GOLD }) };
}

/** The Anafora files of like notes are hard links, which saves a gigabyte. */
function makeProject(folder: string): void {
  const parts = readStarterCorpus().train;
  const notes = Array.from({ length: DISTINCT_NOTES }, () => joinNotes(parts));
  const originals: string[] = [];
  for (let i = 0; i < NOTES; i++) {
    const { text, annotations } = notes[i % DISTINCT_NOTES];
    const path = addNote(folder, { name: `ID${Math.floor(i / 3)}_clinic_${i}`, text });
    for (const annotator of [GOLD, 'ann', 'bo']) {
      const file = `${path}.${Scheme.of([], '').pass.name}.${annotator}.completed.xml`;
      if (originals[i % DISTINCT_NOTES]) linkSync(originals[i % DISTINCT_NOTES], file);
      else writeFileSync((originals[i] = file), writeAnafora(EMPTY_DOCUMENT, annotations));
      if (annotator !== GOLD)
        writeFileSync(`${path}.${annotator}.decisions.jsonl`, formatDecisions({ note: digest(text), records: [] }));
    }
  }
}

function run(...values: string[]): { seconds: number; output: string } {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ['dist/cli.js', ...values], { maxBuffer: Infinity });
  if (status !== 0) throw new Error(stderr.toString());
  return { seconds: (performance.now() - start) / 1000, output: stdout.toString() };
}

function timed(...values: string[]): { first: number; warm: number } {
  const [first, ...warm] = Array.from({ length: 1 + RUNS }, () => run(...values).seconds);
  return { first, warm: warm.sort((a, b) => a - b)[Math.floor(RUNS / 2)] };
}

function forgetSearches(): void {
  rmSync(join(folder, '.chronolens'), { recursive: true, force: true });
}

function timedSearch(...values: string[]): object {
  forgetSearches();
  const times = timed('search', folder, ...values);
  const { labels } = JSON.parse(run('search', folder, ...values, '--json').output) as Found;
  return { ...times, uses: labels.reduce((sum, { count }) => sum + count, 0) };
}

/** As in the language server, which has done it before. */
async function timedAgain(step: () => Promise<unknown>): Promise<number> {
  await step();
  const start = performance.now();
  await step();
  return (performance.now() - start) / 1000;
}

async function inEditor(): Promise<object> {
  forgetSearches();
  const [corpus, caches] = [new WatchedProject([folder], {}), [new SearchCache(folder)]];
  const shownAt: number[] = [];
  const show = (): unknown => shownAt.push(performance.now());
  const list = async (words: string): Promise<unknown> =>
    listUses(await corpus.look(), caches, { words, viewer: { name: 'ann', isBlind: false } }, undefined, show);
  const poll = await timedAgain(() => corpus.look());
  const start = performance.now();
  await list('the');
  return {
    poll,
    firstSearch: { shown: (shownAt[0] - start) / 1000, done: (performance.now() - start) / 1000 },
    pain: await timedAgain(() => list('pain')),
    the: await timedAgain(() => list('the')),
  };
}

const folder = process.argv[2] ?? scratchFolder();
if (!existsSync(join(folder, 'ID0_clinic_0'))) makeProject(folder);
printJson({
  status: timed('status', folder),
  'search the': timedSearch('the'),
  editor: await inEditor(),
});
