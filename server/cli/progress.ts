import type { EpochRecord } from '../training/checkpoint';
import type { TrainingProgress, TrainingRun } from '../training/train';
import { say } from './options';

const WIDTH = 24;
const QUIET_MILLISECONDS = 30_000;

function clock(seconds: number): string {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

/** A bar that redraws in a terminal, and a line every half minute in a log. */
export function trainingReporter(): Required<Pick<TrainingRun, 'onProgress' | 'onEpoch' | 'onResume'>> {
  const clear = process.stderr.isTTY ? '\r\x1b[K' : '';
  let printedAt = -Infinity;
  return {
    onProgress({ done, secondsLeft, epoch, loss }: TrainingProgress): void {
      const bar = `[${'#'.repeat(Math.round(done * WIDTH)).padEnd(WIDTH, '-')}] ${Math.round(100 * done)}%, epoch ${epoch}, loss ${loss.toFixed(3)}, ${clock(secondsLeft)} left`;
      if (clear) process.stderr.write(clear + bar);
      else if (performance.now() - printedAt > QUIET_MILLISECONDS) {
        printedAt = performance.now();
        say(bar);
      }
    },
    onEpoch({ epoch, loss, scores }: EpochRecord): void {
      const dev = scores && `; dev F1: CONTAINS ${scores.contains.toFixed(3)}, DocTimeRel ${scores.docTimeRel.toFixed(3)}, EVENT ${scores.event.toFixed(3)}, TIMEX3 ${scores.timex.toFixed(3)}`;
      say(`${clear}Epoch ${epoch}: loss ${loss.toFixed(3)}${dev ?? ''}`);
    },
    onResume: (epoch: number): void => say(`Resuming after epoch ${epoch}.`),
  };
}
