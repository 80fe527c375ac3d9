/** Lets jobs share the model batch by batch: background jobs wait for the others, and a cancelled one ends at its next batch. */
export class Turns {
  private readonly urgent = new Set<number>();
  private readonly cancelled = new Map<number, boolean>();
  private readonly waiters: (() => void)[] = [];

  async run<T>(id: number, background: boolean, work: (beforeBatch: () => Promise<void>) => Promise<T>): Promise<T> {
    this.cancelled.set(id, false);
    if (!background) this.urgent.add(id);
    try {
      return await work(async () => {
        while (background && this.urgent.size > 0 && !this.cancelled.get(id))
          await new Promise<void>((resolve) => this.waiters.push(resolve));
        if (this.cancelled.get(id)) throw new Error('The job was cancelled.');
      });
    } finally {
      this.urgent.delete(id);
      this.cancelled.delete(id);
      this.wake();
    }
  }

  cancel(id: number): void {
    if (this.cancelled.has(id)) this.cancelled.set(id, true);
    this.wake();
  }

  private wake(): void {
    this.waiters.splice(0).forEach((resolve) => resolve());
  }
}
