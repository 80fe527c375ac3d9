// What Chronolens will not or cannot do, told apart from its own faults.
import { messageOf } from './errors';

/** What a button beside the message can do about it. */
export type Cure =
  | 'reopen'
  | 'resume'
  | 'ownWork'
  | 'chooseName'
  | 'choosePass'
  | 'chooseEncoding'
  | 'openFile'
  | 'entityPass'
  | 'showGold';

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
    const said = file ? `${reason.replace(/\.$/, '')} (${file}).` : reason;
    super(advice ? `${said} ${advice}` : said, { cause });
    this.file = file;
    this.cure = cure;
  }

  static from({ message, file, cure }: Complaint): Refusal {
    return Object.assign(new Refusal(message, { cure }), { file });
  }
}

/** Anything but a refusal, or an error of the operating system, is our fault and must not pass for advice. */
export function complaintOf(error: unknown): Complaint {
  if (error instanceof Refusal) return { message: error.message, file: error.file, cure: error.cure };
  const isSystems = error instanceof Error && 'syscall' in error;
  return { message: isSystems ? error.message : `Chronolens met a fault of its own: ${messageOf(error)}` };
}

/** For a step that may be left out, and whose refusal the user hears of elsewhere. */
export function unlessRefused<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
