// Which ids can be the name of a note, on every system that a project may be copied to.
import { parseFileName } from '../../core/anafora/names';
import { adviceOnFormat } from '../files/otherFormats';

/** Leaves room, within a file system's 255, for the pass, the annotator and the marks of a temporary file. */
const MOST_BYTES = 120;

const FAULTS: readonly [RegExp, string][] = [
  [/[/\\:*?"<>|\p{Cc}\p{Cs}]/u, 'it holds a control character or one of / \\ : * ? " < > |'],
  [/^\.|[. ]$/, 'it starts or ends with a dot'],
  [/^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i, 'Windows reserves it'],
  [/^node_modules$|\.(?:lock|bak\d*)$/i, 'files of that name are not read as notes'],
];

/** Why this cannot be a note's name, if it cannot. The name itself is not repeated: a wrong column may be patient text. */
export function noteNameFault(name: string): string | undefined {
  if (Buffer.byteLength(name) > MOST_BYTES) return `it is longer than ${MOST_BYTES} bytes`;
  const fault = FAULTS.find(([pattern]) => pattern.test(name))?.[1];
  return fault ?? (parseFileName(name) || adviceOnFormat(name) ? 'it ends as files of another format do' : undefined);
}
