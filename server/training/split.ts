import { createHash } from 'node:crypto';

/** THYME's names start with the patient, as in `ID004_clinic_010`. Any other note stands for its own patient. */
export function patientOf(name: string): string {
  return /^([a-z]*\d+)_[a-z]+_/i.exec(name)?.[1] ?? name;
}

/** A number from 0 to 1 that depends on the patient alone, and so is the same in every run. */
export function lotOf(name: string): number {
  return createHash('sha256').update(patientOf(name)).digest().readUInt32BE() / 2 ** 32;
}

/** Sets aside about this share of the patients, and at least one if there are two. */
export function setAside<N extends { name: string }>(notes: readonly N[], share: number): { kept: N[]; aside: N[] } {
  const lots = [...new Set(notes.map(({ name }) => lotOf(name)))].sort((a, b) => b - a);
  const chosen = new Set(lots.slice(0, lots.length < 2 ? 0 : Math.max(1, Math.round(share * lots.length))));
  return {
    kept: notes.filter(({ name }) => !chosen.has(lotOf(name))),
    aside: notes.filter(({ name }) => chosen.has(lotOf(name))),
  };
}
