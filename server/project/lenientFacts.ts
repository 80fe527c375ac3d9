// A project's facts for a list of its notes, which must still be made when the project's files cannot be read.
import { Refusal } from '../core/base/refusal';
import { NoteFacts } from './noteFacts';
import type { Task } from './files/tasks';

type Named = Pick<Task, 'name' | 'folder'>;

/** Where it cannot tell, it gives the answer that does least harm, and keeps the reason. */
export class LenientFacts extends NoteFacts {
  readonly problems: Set<string> = new Set();

  knownPatientOf(task: Named): string | null {
    return this.attempt(() => this.patientOf(task), null);
  }

  override isDouble(task: Named): boolean {
    return this.attempt(() => super.isDouble(task), true);
  }

  override isBlind(task: Named): boolean {
    return this.attempt(() => super.isBlind(task), true);
  }

  private attempt<T>(ask: () => T, otherwise: T): T {
    try {
      return ask();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.problems.add(error.message.replace(/\s*\n\s*/g, ' '));
      return otherwise;
    }
  }
}
