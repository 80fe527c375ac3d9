// Scores the old and new models on the held-out notes.
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { LiveLearning } from '../learning/liveLearning';
import type { Model } from '../../model/network/model';
import type { LabelledNote } from '../../model/network/targets';
import { BASE, type ModelVersions } from '../models/modelVersions';
import type { Learner } from '../../model/runtime/modelClient';
import { loadModel } from '../../model/runtime/modelFolder';
import { Predictor } from '../../model/runtime/predictor';
import type { Device } from '../../model/runtime/session';
import { assess, assessRunning, TASKS, type TaskScores } from '../../model/training/assess';
import { loadCard } from '../../model/training/card';
import { regressions } from '../../model/training/gate';
import { learnedFrom, type Owned } from '../../model/training/split';
import type { CurvePoint, RetrainReport } from './report';

const EARLIER_VERSIONS_PLOTTED = 3;

export interface Verdict extends Pick<RetrainReport, 'verdict' | 'reason' | 'tasks' | 'curve' | 'withLiveLearning'> {
  readonly scores?: TaskScores;
}

export interface Trial {
  readonly heldOut: readonly LabelledNote[];
  readonly lack?: string;
  /** Every note of the project. */
  readonly project: readonly Owned[];
  /** The annotator's live learning, if it is on, and the paths of the held-out patients' notes. */
  readonly live?: { readonly learner: Learner; readonly without: ReadonlySet<string> };
}

/** Earlier versions are scored again, since points from different held-out notes would not make a curve. */
async function earlierPoints(
  versions: ModelVersions,
  { heldOut, project }: Trial,
  device: Device,
): Promise<(CurvePoint & { scores: TaskScores })[]> {
  const points = [];
  for (const name of new Set([BASE, ...versions.names().slice(-EARLIER_VERSIONS_PLOTTED), versions.active])) {
    try {
      const card = name === BASE ? undefined : loadCard(versions.folderOf(name));
      if (heldOut.some(learnedFrom(card?.patients ?? [], project))) continue;
      const { scores } = await assess(await loadModel(versions.folderOf(name)), heldOut, device);
      points.push({ name, notes: card?.data.training.notes ?? 0, scores });
    } catch (error) {
      // A damaged old version only loses its point.
      if (name === versions.active) throw error;
    }
  }
  return points;
}

/** What the annotator has now, where that is more than the active model alone. */
async function liveScores(folder: string, { heldOut, live }: Trial, device: Device): Promise<TaskScores | undefined> {
  if (!live) return undefined;
  const predictor = await Predictor.open(await loadModel(folder), device);
  try {
    const learning = new LiveLearning(predictor, folder, live.learner, { without: live.without });
    const { sentences } = await learning.update();
    return sentences > 0 ? (await assessRunning(learning.predictor, heldOut)).scores : undefined;
  } catch (error) {
    // Then the editor is not learning either, and says why.
    if (error instanceof Refusal) return undefined;
    throw error;
  } finally {
    await predictor.close();
  }
}

export async function judge(
  model: Model,
  notes: number,
  versions: ModelVersions,
  trial: Trial,
  device: Device,
): Promise<Verdict> {
  const { heldOut, lack } = trial;
  const tooFew = `It cannot be judged yet: ${lack}.`;
  if (heldOut.length === 0) return { verdict: 'undecided', reason: tooFew, tasks: [], curve: [] };

  const earlier = await earlierPoints(versions, trial, device);
  const live = await liveScores(versions.folderOf(versions.active), trial, device);
  const old = live ?? (earlier.find(({ name }) => name === versions.active) as (typeof earlier)[number]).scores;
  const { scores } = await assess(model, heldOut, device);
  const shown = {
    scores,
    withLiveLearning: live !== undefined,
    tasks: (Object.keys(TASKS) as (keyof TaskScores)[]).map((task) => ({
      task,
      title: TASKS[task],
      old: old[task],
      new: scores[task],
    })),
    curve: [...earlier, { name: model.config.name, notes, scores }],
  };
  if (lack) return { ...shown, verdict: 'undecided', reason: tooFew };
  const worse = regressions(old, scores);
  const on = `On ${plural(heldOut.length, 'held-out note')}${live ? ', against the active model with live learning' : ''}`;
  return worse.length > 0
    ? { ...shown, verdict: 'worse', reason: `${on}, it is worse at: ${worse.join('; ')}.` }
    : { ...shown, verdict: 'better', reason: `${on}, CONTAINS is no worse and no other task drops by more than 0.02.` };
}
