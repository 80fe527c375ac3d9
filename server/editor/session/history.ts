// The steps that Undo and Redo can take.
import { rebase } from '../../core/annotation/overwrite';
import type { Work } from '../../core/annotation/work';

export type Direction = 'undo' | 'redo';

/** The nearest of each is last. */
export type Steps = Readonly<Record<Direction, readonly Work[]>>;

export const NO_STEPS: Steps = { undo: [], redo: [] };

export class History {
  private readonly stacks: Record<Direction, Work[]>;
  /** Steps from before the files were last read, whose items have to be tied to the nodes that the file has now. */
  private readonly inherited: ReadonlySet<Work>;

  /** `loaded` is the work as it was read. */
  constructor(
    private readonly loaded: Work,
    { undo, redo }: Steps = NO_STEPS,
  ) {
    this.stacks = { undo: [...undo], redo: [...redo] };
    this.inherited = new Set([...undo, ...redo]);
  }

  get steps(): Steps {
    return this.stacks;
  }

  record(replaced: Work): void {
    this.stacks.undo.push(replaced);
    this.stacks.redo = [];
  }

  /** `commit` returns the work that it replaced. If it throws, the history stays as it is. */
  travel(direction: Direction, commit: (work: Work) => Work): boolean {
    const step = this.stacks[direction].at(-1);
    if (!step) return false;
    const annotations = this.inherited.has(step) && rebase(step.annotations, this.loaded.annotations);
    const replaced = commit(annotations ? { ...step, annotations } : step);
    this.stacks[direction].pop();
    this.stacks[direction === 'undo' ? 'redo' : 'undo'].push(replaced);
    return true;
  }
}
