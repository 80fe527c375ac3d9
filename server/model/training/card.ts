// A model's card: what it was trained on and how it scored. It holds counts, never the text or names of notes.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Annotations } from '../../core/annotation/annotations';
import { messageOf } from '../../core/base/errors';
import { countWords } from '../../core/text/words';
import { unreadable } from '../../storage/files';
import { TASKS, type TaskScores } from './assess';
import type { EpochRecord } from './checkpoint';
import type { TrainingSettings } from './settings';
import type { Trained, TrainingRun } from './train';

export interface DataCounts {
  readonly notes: number;
  readonly words: number;
  readonly entities: number;
  readonly links: number;
}

export interface Card {
  readonly formatVersion: 1;
  readonly name: string;
  readonly created: string;
  readonly parent: string;
  /** By role, such as `training` and `dev`. */
  readonly data: Readonly<Record<string, DataCounts>>;
  /** By the name of the set of notes that was scored. */
  readonly scores: Readonly<Record<string, TaskScores>>;
  readonly settings: TrainingSettings;
  readonly seed: number;
  readonly bestEpoch: number;
  readonly history: readonly EpochRecord[];
  /** The hashes (see split.ts) of the patients that it or its parents learned from or were tuned on. */
  readonly patients?: readonly number[];
}

export function countData(notes: readonly { text: string; annotations?: Annotations }[]): DataCounts {
  const sum = (count: (note: (typeof notes)[number]) => number | undefined): number =>
    notes.reduce((total, note) => total + (count(note) ?? 0), 0);
  return {
    notes: notes.length,
    words: sum(({ text }) => countWords(text)),
    entities: sum(({ annotations }) => annotations?.entities.length),
    links: sum(({ annotations }) => annotations?.links.length),
  };
}

export function makeCard(
  { name, base, settings, seed }: TrainingRun,
  { scores, history, bestEpoch }: Trained,
  roles: Record<string, Parameters<typeof countData>[0]>,
): Card {
  return {
    formatVersion: 1,
    name,
    created: new Date().toISOString(),
    parent: base.config.name,
    data: Object.fromEntries(
      Object.entries(roles)
        .filter(([, notes]) => notes.length > 0)
        .map(([role, notes]) => [role, countData(notes)]),
    ),
    scores: scores ? { dev: scores } : {},
    settings,
    seed,
    bestEpoch,
    history,
  };
}

export function markdownTable(header: readonly string[], rows: readonly (string | number)[][]): string {
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

const PATIENT_DATA = 'A model trained on patient notes is itself patient data: keep it where the notes are kept.';

export function renderCard(card: Card, about: string = PATIENT_DATA): string {
  const data = Object.entries(card.data).map(([role, { notes, words, entities, links }]) => [
    role,
    notes,
    words,
    entities,
    links,
  ]);
  const scores = Object.entries(TASKS).map(([task, title]) => [
    title,
    ...Object.values(card.scores).map((set) => set[task as keyof TaskScores].toFixed(3)),
  ]);
  return `${[
    `# ${card.name}`,
    `A Chronolens model, trained from ${card.parent} on ${card.created.slice(0, 10)}. It is an aid to annotation, and not for clinical decisions.`,
    about.trim(),
    '## Data',
    markdownTable(['Role', 'Notes', 'Words', 'Entities', 'Links'], data),
    '## Scores',
    scores[0].length > 1
      ? markdownTable(['Task', ...Object.keys(card.scores)], scores)
      : 'No notes were set aside for scoring.',
    ...('held out' in card.scores
      ? ['Those scores are from trials that left the held-out notes out. This model has learned from them too.']
      : []),
    `The weights are those of epoch ${card.bestEpoch} of ${card.history.length}. ${'dev' in card.scores ? 'The epoch, the calibration and the thresholds were chosen on dev, so its scores are optimistic. ' : ''}card.json has the settings and every epoch.`,
  ].join('\n\n')}\n`;
}

/** For `saveModel`. */
export function cardFiles(card: Card, about?: string): Record<string, string> {
  return { 'card.json': `${JSON.stringify(card, null, 2)}\n`, 'README.md': renderCard(card, about) };
}

export function loadCard(folder: string): Card {
  const path = join(folder, 'card.json');
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as Card;
  } catch (error) {
    throw unreadable(path, messageOf(error), error);
  }
}

/** A BERT checkpoint has no card. */
export function patientsOfModel(folder: string): readonly number[] {
  return (existsSync(join(folder, 'card.json')) && loadCard(folder).patients) || [];
}
