// A project whose convention differs from the starter's: a drug that the patient "is maintained on" is BEFORE/OVERLAP.
export const DRUGS = ['warfarin', 'metformin', 'lithium', 'insulin', 'digoxin', 'prednisone', 'aspirin', 'phenytoin'];
export const DRUG_NOTE = DRUGS.map((drug, i) => `${i % 2 ? 'She' : 'The patient'} is maintained on ${drug}.\n`).join(
  '',
);
/** After this many corrections, the starter has caught on. */
export const CORRECTED = 4;
