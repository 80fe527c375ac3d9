import type { RetrainProgress } from '../project/retraining/report';
import type { BuildProgress } from '../model/runtime/pinnedEncoder';
import type { EpochRecord } from '../model/training/checkpoint';
import type { TrainingProgress } from '../model/training/epochs';
import type { TrainingRun } from '../model/training/train';
import { CLEAR_LINE, drawBar, say } from './options';

const WIDTH = 24;
const QUIET_MILLISECONDS = 30_000;
const SLOW_MILLISECONDS = 2000;
const REDRAW_MILLISECONDS = 100;

function clock(seconds: number): string {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

/** A bar that redraws in a terminal, and a line every half minute in a log. */
function plainBar(printedAt: number = -Infinity): (done: number, detail?: string) => void {
  return (done, detail = '') => {
    const bar = `[${'#'.repeat(Math.round(done * WIDTH)).padEnd(WIDTH, '-')}] ${Math.round(100 * done)}%${detail}`;
    if (CLEAR_LINE) drawBar(bar);
    else if (performance.now() - printedAt > QUIET_MILLISECONDS) {
      printedAt = performance.now();
      say(bar);
    }
  };
}

/** For work that is often over at once. */
export function barIfSlow(): (done: number) => void {
  const bar = plainBar(performance.now());
  let drawsAt = performance.now() + SLOW_MILLISECONDS;
  return (done) => {
    if (performance.now() < drawsAt) return;
    drawsAt = performance.now() + REDRAW_MILLISECONDS;
    bar(done);
  };
}

/** For `map` and the like: the same step, with a bar if the list takes long. */
export function withBar<T, R>(step: (item: T) => R): (item: T, i: number, all: readonly T[]) => R {
  const bar = barIfSlow();
  return (item, i, all) => {
    bar(i / all.length);
    return step(item);
  };
}

export function progressBar(): (progress: TrainingProgress) => void {
  const bar = plainBar();
  return ({ done, secondsLeft, epoch, loss }) =>
    bar(done, `, epoch ${epoch}, loss ${loss.toFixed(3)}, ${clock(secondsLeft)} left`);
}

export function trainingReporter(): Required<Pick<TrainingRun, 'onProgress' | 'onEpoch' | 'onResume'>> {
  return {
    onProgress: progressBar(),
    onEpoch({ epoch, loss, scores }: EpochRecord): void {
      const dev =
        scores &&
        `; dev F1: CONTAINS ${scores.contains.toFixed(3)}, DocTimeRel ${scores.docTimeRel.toFixed(3)}, EVENT ${scores.event.toFixed(3)}, TIMEX3 ${scores.timex.toFixed(3)}`;
      say(`Epoch ${epoch}: loss ${loss.toFixed(3)}${dev ?? ''}`);
    },
    onResume: (epoch: number): void => say(`Resuming after epoch ${epoch}.`),
  };
}

/** Names each stage as it begins. */
function byStage<P extends { stage: string }>(draw: (progress: P) => void): (progress: P) => void {
  let current = '';
  return (progress) => {
    if (progress.stage !== current) say(`${(current = progress.stage)}.`);
    draw(progress);
  };
}

export function stageReporter(): (progress: RetrainProgress) => void {
  const bar = progressBar();
  return byStage((progress) => progress.done !== undefined && bar(progress as RetrainProgress & TrainingProgress));
}

export function buildReporter(): (progress: BuildProgress) => void {
  const bar = plainBar();
  return byStage(({ done }) => done !== undefined && bar(done));
}
