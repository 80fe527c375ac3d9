// A retraining fits the base model several times. People see that as one run.
import type { Plan } from '../../model/training/pipeline';
import type { RetrainProgress } from './report';

/** For each round, its callbacks. `sizes` say how long the rounds take beside each other. */
export function progressOfRounds(
  sizes: readonly number[],
  onProgress: (progress: RetrainProgress) => void,
): Pick<Plan, 'onProgress' | 'onPretraining'>[] {
  const startedAt = performance.now();
  const sumBefore = (round: number): number => sizes.slice(0, round).reduce((sum, size) => sum + size, 0);
  return sizes.map((size, round) => ({
    onPretraining: (progress) => onProgress({ ...progress, stage: 'Pre-training' }),
    onProgress(progress) {
      const done = (sumBefore(round) + size * progress.done) / sumBefore(sizes.length);
      const secondsLeft = ((performance.now() - startedAt) / 1000) * (1 / done - 1);
      onProgress({ ...progress, stage: 'Training', done, secondsLeft });
    },
  }));
}
