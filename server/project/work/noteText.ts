// A note's text, in the encoding that its offsets were counted in.
import { MACHINE } from '../../core/annotation/annotations';
import { memoizeLast } from '../../core/base/memoize';
import { Refusal, unlessRefused } from '../../core/base/refusal';
import type { Digester } from '../../core/text/passages';
import { fingerprintOf } from '../../core/text/textMap';
import { decodeNote, digest, LIMITS, readBytes } from '../../storage/files';
import { adviceOnFormat } from '../files/otherFormats';
import { decisionsPath, type NoteTask } from '../files/tasks';
import { readDecisions, type DecisionsFile } from './decisionsFile';

export interface NoteText {
  readonly text: string;
  readonly encoding: string;
  /** The encoding follows from annotations of the note, whichever was named. */
  readonly isSettled?: boolean;
}

/** The digest of a short sentence would give it away to someone who guesses, so it shares one with its neighbours. */
const FEWEST_WORDS = 10;

/** Salted with the note's digest, so that one table of guesses does not serve for many notes. */
export function passageDigester(note: string): Digester {
  return (words) => digest(`${note} ${words}`).slice(0, 12);
}

/** What a decisions file says of the text that it was made on. */
export const headerOf = memoizeLast(({ text, encoding }: NoteText): Omit<DecisionsFile, 'records'> => {
  const note = digest(text);
  return { note, encoding, fingerprint: fingerprintOf(text, passageDigester(note), FEWEST_WORDS) };
});

/** By the byte order mark, in hexadecimal, that Windows starts such a file with. */
const MARKED_ENCODINGS: Readonly<Record<string, string | undefined>> = { fffe: 'utf-16le', feff: 'utf-16be' };

/**
 * `named` is the encoding that the editor or the command line names. It gives way to one that is recorded with someone's
 * decisions, first of all the annotator's, so that naming another for another note leaves this one sound.
 */
export function readNote(task: NoteTask, named: string, annotator?: string): NoteText {
  const path = task.notePath;
  const bytes = readBytes(path, LIMITS.noteBytes);
  const people = task.files.map((file) => file.annotator).filter((name) => name !== MACHINE);
  // What people have annotated is a note, whatever it looks like.
  const advice = people.length === 0 && adviceOnFormat(path, bytes);
  if (advice) throw new Refusal(advice, { file: path });

  const encoding = MARKED_ENCODINGS[bytes.toString('hex', 0, 2)] ?? named;
  const decode = (name: string): NoteText => ({ text: decodeNote(bytes, path, name), encoding: name });
  // A damaged decisions file is reported by whatever needs its decisions.
  const recorded = [...new Set(annotator ? [annotator, ...people] : people)]
    .flatMap((name) => unlessRefused(() => readDecisions(decisionsPath(task, name))) ?? [])
    .at(0);
  if (!recorded) return decode(encoding);
  const readIn = (...names: string[]): NoteText[] => names.flatMap((name) => unlessRefused(() => decode(name)) ?? []);
  const same = readIn(recorded.encoding ?? encoding, encoding, 'utf-8').find(
    ({ text }) => digest(text) === recorded.note,
  );
  // Whatever changed the text may have converted it too. Other encodings seldom pass for UTF-8, while most bytes pass for theirs.
  const reading = same ?? readIn('utf-8', recorded.encoding ?? encoding).at(0);
  return reading ? { ...reading, isSettled: true } : decode(encoding);
}
