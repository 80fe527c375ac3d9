// Which notes are kept from a retraining, and whether its result may replace the active model.
import type { LabelledNote } from '../model/targets';
import { TASKS, type TaskScores } from './assess';
import { lotOf, setAside } from './split';

const HELD_OUT_SHARE = 0.2;
/** With fewer labelled notes than this, none can be spared. */
const FEWEST_TO_SPARE = 5;
const FEWEST_TO_JUDGE = 2;
const FEWEST_LINKS_TO_JUDGE = 10;
const DEV_SHARE = 0.15;
const FEWEST_FOR_DEV = 30;
const TOLERATED_DROP = 0.02;

export interface Partition {
  readonly training: LabelledNote[];
  /** For thresholds and stopping. */
  readonly dev: LabelledNote[];
  readonly heldOut: LabelledNote[];
  /** True for any note of a held-out patient, finished or not. */
  readonly isReserved: (name: string) => boolean;
}

/** `seen` are the lots of the patients that the active model learned from, who cannot fairly test it. */
export function partition(
  finished: readonly LabelledNote[],
  partial: readonly LabelledNote[],
  seen: readonly number[],
): Partition {
  const drawn = (name: string): boolean => lotOf(name) < HELD_OUT_SHARE && !seen.includes(lotOf(name));
  const all = [...finished, ...partial];
  const canSpare = all.length >= FEWEST_TO_SPARE && !all.every(({ name }) => drawn(name));
  const isReserved = (name: string): boolean => canSpare && drawn(name);
  const usable = finished.filter(({ name }) => !isReserved(name));
  const { kept, aside: dev } =
    usable.length >= FEWEST_FOR_DEV ? setAside(usable, DEV_SHARE) : { kept: usable, aside: [] };
  return {
    training: [...kept, ...partial.filter(({ name }) => !isReserved(name))],
    dev,
    heldOut: finished.filter(({ name }) => isReserved(name)),
    isReserved,
  };
}

export function canJudge(heldOut: readonly LabelledNote[]): boolean {
  const entityPassOnly = heldOut.every(({ coverage }) => !coverage.speaksOfLinks);
  const links = heldOut.flatMap(({ annotations }) => annotations.links).filter(({ type }) => type === 'CONTAINS');
  return heldOut.length >= FEWEST_TO_JUDGE && (entityPassOnly || links.length >= FEWEST_LINKS_TO_JUDGE);
}

/** The tasks on which the new model falls short. CONTAINS may not drop at all. */
export function regressions(old: TaskScores, next: TaskScores): string[] {
  const tasks = Object.keys(TASKS) as (keyof TaskScores)[];
  return tasks
    .filter((task) => old[task] - next[task] > (task === 'contains' ? 0 : TOLERATED_DROP) + 1e-9)
    .map((task) => TASKS[task]);
}
