// Tells the model process when an annotator's work has changed, and the open notes when it has learned from that.
import { setTimeout } from 'node:timers/promises';
import { complaintOf } from '../../core/base/refusal';
import type { Learner, ModelClient } from '../../model/runtime/modelClient';
import { forwardTo, type Suggester } from '../../project/suggestions/modelSource';
import type { LearningState } from '../../protocol';

/** Learning, and showing what was learned, would hold up quick keys. So each waits for a pause, though not for ever. */
const PAUSE_MILLISECONDS = { least: 120, longestWait: 2000 };

export class Learning {
  state?: LearningState;
  private revision = '';
  private editedAt = -Infinity;
  private readonly changed = new Set<string>();
  private isDue = false;
  private isRunning = false;

  /** `onChange` is told whether the suggestions may have changed, or only the state. */
  constructor(
    readonly model: ModelClient,
    private readonly learner: Learner,
    private readonly onChange: (hasLearned: boolean) => void,
  ) {}

  get suggester(): Suggester {
    return forwardTo(() => this.model, { learner: this.learner });
  }

  /** Returns at once. Changes that come during an update share the next. */
  follow(path?: string, isEdit: boolean = false): void {
    if (path !== undefined) this.changed.add(path);
    if (isEdit) this.editedAt = performance.now();
    this.isDue = true;
    if (!this.isRunning) void this.run();
  }

  private async pause(): Promise<void> {
    const latest = performance.now() + PAUSE_MILLISECONDS.longestWait;
    const left = (): number => Math.min(this.editedAt + PAUSE_MILLISECONDS.least, latest) - performance.now();
    while (left() > 0) await setTimeout(left());
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    while (this.isDue) {
      await this.pause();
      const paths = [...this.changed];
      this.changed.clear();
      this.isDue = false;
      const before = { revision: this.revision, state: JSON.stringify(this.state) };
      // Before the first update, work may have gone on while learning was off.
      const changes = { paths, anywhere: !this.state, hasEdited: this.editedAt > -Infinity };
      try {
        ({ revision: this.revision, ...this.state } = await this.model.learn(this.learner, changes));
      } catch (error) {
        for (const path of paths) this.changed.add(path);
        this.state = { problem: complaintOf(error).message };
      }
      await this.pause();
      const hasLearned = this.revision !== before.revision;
      if (hasLearned || JSON.stringify(this.state) !== before.state) this.onChange(hasLearned);
    }
    this.isRunning = false;
  }
}
