// Which notes are kept from a retraining, and whether its result may replace the active model.
import { plural } from '../../core/base/plural';
import type { LabelledNote } from '../network/targets';
import { TASKS, type TaskScores } from './assess';
import { patientHash, setAside, sharesPatientWith, type Owned } from './split';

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
  readonly isHeldOut: (note: Owned) => boolean;
  /** True for any note of a held-out or dev patient. */
  readonly isReserved: (note: Owned) => boolean;
  /** What is missing, if the held-out notes are too few to compare models on. */
  readonly lack?: string;
}

/** Whether each model has learned from a note's patient. */
export interface Seen {
  /** The new model inherits what the base learned, so such a patient is neither held out nor dev. */
  readonly byBase: (note: Owned) => boolean;
  /** The new model is compared with the active one, so such a patient is not held out. */
  readonly byActive: (note: Owned) => boolean;
}

export function partition(finished: readonly LabelledNote[], partial: readonly LabelledNote[], seen: Seen): Partition {
  const drawn = (note: Owned): boolean =>
    patientHash(note) < HELD_OUT_SHARE && !seen.byBase(note) && !seen.byActive(note);
  const all = [...finished, ...partial];
  const canSpare = all.length >= FEWEST_TO_SPARE && !all.every(drawn);
  const isHeldOut = (note: Owned): boolean => canSpare && drawn(note);
  const usable = finished.filter((note) => !isHeldOut(note));
  const dev = usable.length >= FEWEST_FOR_DEV ? setAside(usable, DEV_SHARE, seen.byBase).aside : [];
  const isDev = sharesPatientWith(dev);
  const isReserved = (note: Owned): boolean => isHeldOut(note) || isDev(note);
  const heldOut = finished.filter(isHeldOut);
  const lack = lackOf(all, all.filter(drawn), heldOut);
  return { training: all.filter((note) => !isReserved(note)), dev, heldOut, isHeldOut, isReserved, lack };
}

/** `drawn` are the labelled notes of the patients who are to be held out. */
function lackOf(
  labelled: readonly LabelledNote[],
  drawn: readonly LabelledNote[],
  heldOut: readonly LabelledNote[],
): string | undefined {
  if (labelled.length < FEWEST_TO_SPARE)
    return `none is held out below ${FEWEST_TO_SPARE} labelled notes, so it takes ${FEWEST_TO_SPARE - labelled.length} more`;
  if (drawn.length === labelled.length)
    return "every labelled note is of a held-out patient and had to be learned from, so it takes another patient's";
  const missing = FEWEST_TO_JUDGE - heldOut.length;
  if (missing > 0) {
    const begun = drawn.length - heldOut.length;
    const hint = begun > 0 ? `${plural(begun, 'note')} of theirs can be completed` : 'about one patient in five is';
    return `it takes ${plural(missing, 'more completed note')} of patients who are held out (${hint})`;
  }
  const links = heldOut.flatMap(({ annotations }) => annotations.links).filter(({ type }) => type === 'CONTAINS');
  if (links.length >= FEWEST_LINKS_TO_JUDGE || heldOut.every(({ coverage }) => !coverage.coversLinks)) return undefined;
  return `the ${heldOut.length} held-out notes have ${plural(links.length, 'CONTAINS link')}, and it takes ${FEWEST_LINKS_TO_JUDGE}`;
}

/** The tasks on which the new model falls short. CONTAINS may not drop at all. */
export function regressions(old: TaskScores, next: TaskScores): string[] {
  const tasks = Object.keys(TASKS) as (keyof TaskScores)[];
  return tasks
    .filter((task) => old[task] - next[task] > (task === 'contains' ? 0 : TOLERATED_DROP) + 1e-9)
    .map((task) => TASKS[task]);
}
