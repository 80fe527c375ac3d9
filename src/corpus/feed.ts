// Keeps the corpus view's listing up to date. A network drive sends no file events, so it is polled while it is seen.
import type { CorpusProgress, Requests } from '../../server/protocol';
import type { Server } from '../server';

/** The pause between two looks is ten times what the last took, within these bounds. */
const PAUSE_MILLISECONDS = { least: 2000, most: 30_000 };
/** File events come in bursts, and the language client must tell the server of new settings first. */
const GATHER_MILLISECONDS = 300;

export class CorpusFeed {
  progress?: CorpusProgress;
  /** Why the last look failed. */
  failure?: string;
  /** Polling belongs to the showing of the view that began it. */
  private showing?: object;
  private readonly suspects = new Set<string>();
  private gathering?: NodeJS.Timeout;

  constructor(
    private readonly server: Server,
    private readonly onChange: () => void,
  ) {}

  setVisible(isVisible: boolean): void {
    this.showing = isVisible ? {} : undefined;
    if (this.showing) void this.poll(this.showing);
  }

  /** Without a folder, it is the settings or the workspace's folders that changed. */
  suspect(folder?: string): void {
    if (!this.showing) return;
    if (folder) this.suspects.add(folder);
    this.gathering ??= setTimeout(() => {
      const folders = [...this.suspects];
      this.suspects.clear();
      this.gathering = undefined;
      void this.look({ folders });
    }, GATHER_MILLISECONDS);
  }

  async look(params: Requests['chronolens/progress'][0] = {}): Promise<void> {
    const [progress, failure] = [this.progress, this.failure];
    try {
      const newer = await this.server.request('chronolens/progress', { ...params, known: progress?.edition });
      this.progress = newer ?? this.progress;
      this.failure = undefined;
    } catch (error) {
      this.failure = (error as Error).message;
    }
    if (this.progress !== progress || this.failure !== failure) this.onChange();
  }

  private async poll(showing: object): Promise<void> {
    while (this.showing === showing && !this.server.isDisposed) {
      const start = performance.now();
      await this.look();
      const { least, most } = PAUSE_MILLISECONDS;
      const pause = Math.min(most, Math.max(least, 10 * (performance.now() - start)));
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
}
