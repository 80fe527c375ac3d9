// A note's text, in the encoding that its offsets were counted in.
import { MACHINE } from '../../core/annotation/annotations';
import { Refusal, unlessRefused } from '../../core/base/refusal';
import { decodeNote, digest, LIMITS, readBytes } from '../../storage/files';
import { adviceOnFormat } from '../files/otherFormats';
import { decisionsPath, type NoteTask } from '../files/tasks';
import { readDecisions } from './decisionsFile';

export interface NoteText {
  readonly text: string;
  readonly encoding: string;
}

/**
 * `encoding` is the one that the editor or the command line names. It gives way to one that is recorded with someone's
 * decisions, first of all the annotator's, so that naming another for another note leaves this one sound.
 */
export function readNote(task: NoteTask, encoding: string, annotator?: string): NoteText {
  const path = task.notePath;
  const bytes = readBytes(path, LIMITS.noteBytes);
  const people = task.files.map((file) => file.annotator).filter((name) => name !== MACHINE);
  // What people have annotated is a note, whatever it looks like.
  const advice = people.length === 0 && adviceOnFormat(path, bytes);
  if (advice) throw new Refusal(advice, { file: path });

  const decode = (name: string): NoteText => ({ text: decodeNote(bytes, path, name), encoding: name });
  // A damaged decisions file is reported by whatever needs its decisions.
  const recorded = [...new Set(annotator ? [annotator, ...people] : people)]
    .flatMap((name) => unlessRefused(() => readDecisions(decisionsPath(task, name))) ?? [])
    .at(0);
  if (!recorded) return decode(encoding);
  const readings = [recorded.encoding ?? encoding, encoding, 'utf-8'].flatMap(
    (name) => unlessRefused(() => decode(name)) ?? [],
  );
  return readings.find(({ text }) => digest(text) === recorded.note) ?? readings.at(0) ?? decode(encoding);
}
