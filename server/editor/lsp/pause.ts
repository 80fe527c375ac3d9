// Holds some work back while keys come in quick succession.

const PAUSE_MILLISECONDS = 120;
const LONGEST_WAIT_MILLISECONDS = 2000;

export class Pause {
  private lastKeyAt = -Infinity;
  private timer?: NodeJS.Timeout;

  constructor(private readonly work: () => void) {}

  noteKey(): void {
    this.lastKeyAt = performance.now();
  }

  /** Does the work now, or else once, at the next pause. */
  run(latest: number = performance.now() + LONGEST_WAIT_MILLISECONDS): void {
    if (this.timer) return;
    const wait = Math.min(this.lastKeyAt + PAUSE_MILLISECONDS, latest) - performance.now();
    if (wait <= 0) return this.work();
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.run(latest);
    }, wait);
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
