// Notes are divided by patient, so that nobody is on both sides.
import { createHash } from 'node:crypto';

export interface Owned {
  readonly name: string;
  /** By default the one that the name gives. */
  readonly patient?: string;
}

/** Wider than THYME's `ID004_clinic_010`, since a split loses little by keeping strangers together. */
const NAME_PREFIX = /^([a-z]*\d+)_[a-z]+_/i;

/** For a note that no table gives a patient. A name that does not fit the pattern stands for itself. */
export function splitKeyOf(name: string, pattern: string | RegExp = NAME_PREFIX): string {
  return new RegExp(pattern).exec(name)?.[1] || name;
}

function draw(text: string): number {
  return createHash('sha256').update(text).digest().readUInt32BE() / 2 ** 32;
}

/** A number from 0 to 1 that depends on the patient alone, and so is the same in every run. */
export function lotOf({ name, patient = splitKeyOf(name) }: Owned): number {
  return draw(patient);
}

export type Share = 'test' | 'double' | 'blind';

/** Each share has a draw of its own, so that the gate still has its share of the other patients. */
export function isInShare(name: Share, patient: string, share: number): boolean {
  return draw(`${name} ${patient}`) < share;
}

/** Whether a note's patient is among those of these notes. */
export function sharesPatientWith(notes: readonly Owned[]): (note: Owned) => boolean {
  const lots = new Set(notes.map(lotOf));
  return (note) => lots.has(lotOf(note));
}

/** The same between two folders, where a bare name such as `note1` shows nothing unless the text is the same too. */
export function sharesKnownPatientWith(
  notes: readonly (Owned & { text: string })[],
): (note: Owned & { text: string }) => boolean {
  const texts = new Set(notes.map(({ text }) => text));
  const sharesPatient = sharesPatientWith(notes);
  return (note) => sharesPatient(note) && (note.patient !== note.name || texts.has(note.text));
}

/**
 * Whether a model whose card has these lots learned from a note's patient. Older cards drew the lot from the note's name
 * alone, so any of the patient's notes in `project` can show it.
 */
export function learnedFrom(lots: readonly number[], project: readonly Owned[]): (note: Owned) => boolean {
  const known = new Set(lots);
  const hasLearnedNote = sharesPatientWith(project.filter(({ name }) => known.has(lotOf({ name }))));
  return (note) => known.has(lotOf(note)) || hasLearnedNote(note);
}

/** Sets aside about this share of the patients, and at least one if there are two. One who `isSeen` cannot be. */
export function setAside<N extends Owned>(
  notes: readonly N[],
  share: number,
  isSeen: (note: Owned) => boolean = () => false,
): { kept: N[]; aside: N[] } {
  const patients = new Set(notes.map(lotOf)).size;
  const lots = [...new Set(notes.filter((note) => !isSeen(note)).map(lotOf))].sort((a, b) => b - a);
  const chosen = new Set(lots.slice(0, patients < 2 ? 0 : Math.max(1, Math.round(share * patients))));
  return {
    kept: notes.filter((note) => !chosen.has(lotOf(note))),
    aside: notes.filter((note) => chosen.has(lotOf(note))),
  };
}
