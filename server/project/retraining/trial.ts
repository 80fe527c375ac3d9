// Compares the recipe with what the annotator has now, on notes that neither has learned from.
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import type { LabelledNote } from '../../model/network/targets';
import type { Learner } from '../../model/runtime/modelClient';
import type { Predictor } from '../../model/runtime/predictor';
import { answersOf, scoresOf, TASKS, type Answers, type TaskScores } from '../../model/training/assess';
import { regressions } from '../../model/training/gate';
import { LiveLearning } from '../learning/liveLearning';
import type { RetrainReport } from './report';

const PLAIN_TITLES: Readonly<Record<keyof TaskScores, string>> = {
  contains: 'CONTAINS links',
  docTimeRel: 'DocTimeRel',
  event: 'Events',
  timex: 'Times',
};

export interface Trial {
  readonly old: readonly Answers[];
  readonly withLiveLearning: boolean;
  readonly next: readonly Answers[];
}

export interface Verdict extends Pick<RetrainReport, 'verdict' | 'reason' | 'tasks' | 'withLiveLearning'> {
  readonly scores?: TaskScores;
}

/** The active model's answers, with live learning if there is a `learner`. That leaves out the notes at the paths `without`. */
export async function presentAnswers(
  active: Predictor,
  heldOut: readonly LabelledNote[],
  learner: Learner | undefined,
  without: ReadonlySet<string>,
): Promise<Omit<Trial, 'next'>> {
  const live = learner && new LiveLearning(active, learner, { without });
  await live?.update().catch((error: unknown) => {
    // Then the editor is not learning either, and says why.
    if (!(error instanceof Refusal)) throw error;
  });
  return { old: await answersOf(live?.predictor ?? active, heldOut), withLiveLearning: live?.adaptation !== undefined };
}

export function judge(trials: readonly Trial[], lack: string | undefined): Verdict {
  if (lack) return { verdict: 'undecided', reason: `It cannot be judged yet: ${lack}.`, tasks: [] };
  const answers = trials.flatMap(({ next }) => next);
  const [old, scores] = [scoresOf(trials.flatMap((trial) => trial.old)), scoresOf(answers)];
  const withLiveLearning = trials.some((trial) => trial.withLiveLearning);
  const tasks = (Object.keys(TASKS) as (keyof TaskScores)[]).map((task) => ({
    task,
    title: PLAIN_TITLES[task],
    old: old[task],
    new: scores[task],
  }));
  const worse = regressions(old, scores).map((task) => PLAIN_TITLES[task]);
  const trial = `In a trial on ${plural(answers.length, 'note')} that it had not learned from, retraining`;
  const rival = withLiveLearning ? 'the active model with live learning' : 'the active model';
  const reason = worse.length
    ? `It would not help yet. ${trial} did worse than ${rival} at: ${worse.join(', ')}.`
    : `${trial} did at least as well as ${rival}.`;
  return { verdict: worse.length ? 'worse' : 'better', reason, tasks, withLiveLearning, scores };
}
