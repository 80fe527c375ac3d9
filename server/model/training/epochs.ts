// One pass over some batches, for training and pre-training alike.
import { Random } from '../network/random';
import type { TrainingSettings } from './settings';
import { learningRateAt, Stepper, type Step } from './stepper';

export interface TrainingProgress {
  /** From 0 to 1, if no early stop comes. */
  readonly done: number;
  readonly secondsLeft: number;
  readonly epoch: number;
  readonly loss: number;
}

export class Epochs {
  private readonly startedAt = performance.now();

  /** `doneBefore` epochs were run by an earlier process. */
  constructor(
    private readonly stepper: Stepper,
    private readonly settings: Pick<TrainingSettings, 'epochs' | 'warmUp'>,
    private readonly doneBefore: number,
    private readonly onProgress?: (progress: TrainingProgress) => void,
  ) {}

  /** Returns the mean loss. */
  async run<B>(epoch: number, batches: readonly B[], stepOf: (batch: B) => Step, random: Random): Promise<number> {
    const { epochs, warmUp } = this.settings;
    let total = 0;
    for (const [i, batch] of batches.entries()) {
      const done = (epoch - 1 + (i + 1) / batches.length) / epochs;
      const rate = learningRateAt(done - 0.5 / batches.length / epochs, warmUp);
      total += await this.stepper.step(stepOf(batch), rate, random);
      const seconds = (performance.now() - this.startedAt) / 1000;
      const secondsLeft = (seconds * (1 - done)) / (done - this.doneBefore / epochs);
      this.onProgress?.({ done, secondsLeft, epoch, loss: total / (i + 1) });
    }
    return total / batches.length;
  }
}
