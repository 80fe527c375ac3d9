// Notes are divided by patient, so that no patient is in both training and evaluation.
import { createHash } from 'node:crypto';

export interface Owned {
  readonly name: string;
  /** By default it is read from the note's name. */
  readonly patient?: string;
}

/** Wider than THYME's `ID004_clinic_010`, since a split loses little by keeping strangers together. */
const NAME_PREFIX = /^([a-z]*\d+)_[a-z]+_/i;

/** For a note that no table gives a patient. A name that does not fit the pattern stands for itself. */
export function splitKeyOf(name: string, pattern: string | RegExp = NAME_PREFIX): string {
  return new RegExp(pattern).exec(name)?.[1] || name;
}

function hashToUnit(text: string): number {
  return createHash('sha256').update(text).digest().readUInt32BE() / 2 ** 32;
}

/** A number from 0 to 1 that depends on the patient alone, and so is the same in every run. */
export function patientHash({ name, patient = splitKeyOf(name) }: Owned): number {
  return hashToUnit(patient);
}

export type Share = 'test' | 'double' | 'blind';

/** Each share is hashed with its own prefix, so that the gate still has its share of the other patients. */
export function isInShare(name: Share, patient: string, share: number): boolean {
  return hashToUnit(`${name} ${patient}`) < share;
}

/** Whether a note's patient is among those of these notes. */
export function sharesPatientWith(notes: readonly Owned[]): (note: Owned) => boolean {
  const hashes = new Set(notes.map(patientHash));
  return (note) => hashes.has(patientHash(note));
}

/** `sharesPatientWith` across two folders. A name with no patient, such as `note1`, matches only if the text does too. */
export function sharesKnownPatientWith(
  notes: readonly (Owned & { text: string })[],
): (note: Owned & { text: string }) => boolean {
  const texts = new Set(notes.map(({ text }) => text));
  const sharesPatient = sharesPatientWith(notes);
  return (note) => sharesPatient(note) && (note.patient !== note.name || texts.has(note.text));
}

/**
 * Whether a model whose card has these hashes learned from a note's patient. Older cards hashed the note's name
 * alone, so any of the patient's notes in `project` can show it.
 */
export function learnedFrom(hashes: readonly number[], project: readonly Owned[]): (note: Owned) => boolean {
  const known = new Set(hashes);
  const hasLearnedNote = sharesPatientWith(project.filter(({ name }) => known.has(patientHash({ name }))));
  return (note) => known.has(patientHash(note)) || hasLearnedNote(note);
}

/** Sets aside about this share of the patients, and at least one if there are two. One who `isSeen` cannot be. */
export function setAside<N extends Owned>(
  notes: readonly N[],
  share: number,
  isSeen: (note: Owned) => boolean = () => false,
): { kept: N[]; aside: N[] } {
  const patients = new Set(notes.map(patientHash)).size;
  const hashes = [...new Set(notes.filter((note) => !isSeen(note)).map(patientHash))].sort((a, b) => b - a);
  const chosen = new Set(hashes.slice(0, patients < 2 ? 0 : Math.max(1, Math.round(share * patients))));
  return {
    kept: notes.filter((note) => !chosen.has(patientHash(note))),
    aside: notes.filter((note) => chosen.has(patientHash(note))),
  };
}
