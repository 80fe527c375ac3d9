// Expected errors, whose messages are written for the user, as opposed to bugs.
import { messageOf } from './errors';

/** The action of the button that is shown beside the message. */
export type Cure =
  | 'reopen'
  | 'resume'
  | 'oldWork'
  | 'ownWork'
  | 'chooseName'
  | 'choosePass'
  | 'chooseEncoding'
  | 'openFile'
  | 'entityPass'
  | 'showGold'
  | 'adjudicate';

/** A refusal as plain data, which can be kept or sent. */
export interface Complaint {
  readonly message: string;
  readonly file?: string;
  readonly cure?: Cure;
}

interface Details extends Omit<Complaint, 'message'>, ErrorOptions {
  /** What to do, as whole sentences. */
  readonly advice?: string;
}

/** Its message has the cause first, since a notification shows only the beginning; then the file; then what to do. */
export class Refusal extends Error implements Complaint {
  readonly file?: string;
  readonly cure?: Cure;

  constructor(reason: string, { file, advice, cure, cause }: Details = {}) {
    const sentence = file ? `${reason.replace(/\.$/, '')} (${file}).` : reason;
    super(advice ? `${sentence} ${advice}` : sentence, { cause });
    this.file = file;
    this.cure = cure;
  }

  static from({ message, file, cure }: Complaint): Refusal {
    return Object.assign(new Refusal(message, { cure }), { file });
  }
}

/** Any error but a refusal or one from the operating system is a bug, and its message says so. */
export function complaintOf(error: unknown): Complaint {
  if (error instanceof Refusal) return { message: error.message, file: error.file, cure: error.cure };
  const isSystemError = error instanceof Error && 'syscall' in error;
  return { message: isSystemError ? error.message : `Chronolens met a fault of its own: ${messageOf(error)}` };
}

/** Ignores a refusal, for an optional step or one whose refusal is reported elsewhere. */
export function unlessRefused<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** False if it is refused. */
export function succeeds(step: Promise<unknown>): Promise<boolean> {
  return step.then(
    () => true,
    (error: unknown) => {
      if (error instanceof Refusal) return false;
      throw error;
    },
  );
}
