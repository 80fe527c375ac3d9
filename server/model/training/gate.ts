// Which notes a retraining is tried on, and whether its result may replace the active model.
import { groupBy } from '../../core/base/collections';
import { plural } from '../../core/base/plural';
import type { LabelledNote } from '../network/targets';
import { TASKS, type TaskScores } from './assess';
import { patientHash, type Owned } from './split';

const FEWEST_LABELLED = 5;
const FEWEST_TO_JUDGE = 2;
const FEWEST_LINKS_TO_JUDGE = 10;
/** From this many notes on, one trial on a third of them says enough. Fewer are tried in two halves, so that all count. */
const ENOUGH_FOR_ONE_TRIAL = 15;
const MOST_HELD_OUT = 40;
const TOLERATED_DROP = 0.02;

export interface Trials {
  /** For each trial, the notes that it is scored on. It learns from no note of their patients. */
  readonly folds: readonly (readonly LabelledNote[])[];
  /** What is missing, if there is no trial. */
  readonly lack?: string;
}

/** Whole patients go, the largest first, to the part with the fewest notes. The smallest part comes first. */
function divided(notes: readonly LabelledNote[], count: number): LabelledNote[][] {
  const parts = Array.from({ length: count }, (): LabelledNote[] => []);
  const patients = groupBy(notes, (note) => String(patientHash(note)));
  for (const own of patients.sort((a, b) => b.length - a.length || patientHash(a[0]) - patientHash(b[0])))
    parts.sort((a, b) => a.length - b.length)[0].push(...own);
  return parts.filter(({ length }) => length > 0).sort((a, b) => a.length - b.length);
}

function lackOf(heldOut: readonly LabelledNote[], ofWhom: string): string | undefined {
  const missing = FEWEST_TO_JUDGE - heldOut.length;
  if (missing > 0) return `it takes ${plural(missing, 'more completed note')}${ofWhom}`;
  const links = heldOut.flatMap(({ annotations }) => annotations.links).filter(({ type }) => type === 'CONTAINS');
  if (links.length >= FEWEST_LINKS_TO_JUDGE || heldOut.every(({ coverage }) => !coverage.coversLinks)) return undefined;
  return `the completed notes${ofWhom} have ${plural(links.length, 'CONTAINS link')}, and it takes ${FEWEST_LINKS_TO_JUDGE}`;
}

/**
 * Only `finished` notes can be scored. `isSeen` says whether the base or the active model has learned from a note's
 * patient, who would flatter it.
 */
export function planTrials(
  labelled: readonly LabelledNote[],
  finished: readonly LabelledNote[],
  isSeen: (note: Owned) => boolean,
): Trials {
  const none = (lack: string): Trials => ({ folds: [], lack });
  if (labelled.length < FEWEST_LABELLED)
    return none(`it takes ${plural(FEWEST_LABELLED - labelled.length, 'more labelled note')}`);
  if (new Set(labelled.map(patientHash)).size === 1) return none("it takes a second patient's notes");
  const unseen = finished.filter((note) => !isSeen(note));
  const lack = lackOf(unseen, finished.some(isSeen) ? ' of patients who are new to the active model' : '');
  if (lack) return none(lack);
  if (unseen.length >= ENOUGH_FOR_ONE_TRIAL) {
    const parts = divided(unseen, Math.max(3, Math.ceil(unseen.length / MOST_HELD_OUT)));
    const part = parts.find((notes) => notes.length >= ENOUGH_FOR_ONE_TRIAL / 3 && !lackOf(notes, ''));
    if (part) return { folds: [part] };
  }
  return { folds: divided(unseen, 2) };
}

/** The tasks on which the new model falls short. CONTAINS may not drop at all. */
export function regressions(old: TaskScores, next: TaskScores): (keyof TaskScores)[] {
  const tasks = Object.keys(TASKS) as (keyof TaskScores)[];
  return tasks.filter((task) => old[task] - next[task] > (task === 'contains' ? 0 : TOLERATED_DROP) + 1e-9);
}
