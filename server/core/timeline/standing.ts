// Whether an event happened to the patient, as far as the annotations say.
import { likeliestValues } from '../annotation/candidates';
import { EXPERIENCER, PATIENT, patientAmong } from '../annotation/experiencer';
import { propertyOf, type Schema } from '../annotation/schema';
import type { ShownEntity } from '../editing/view';

/** Each is empty while undecided. */
export interface Standing {
  readonly polarity: string;
  readonly modality: string;
  readonly experiencer: string;
  readonly planned: 'yes' | 'no' | '';
}

export interface ValueRules {
  readonly schema: Schema;
  /** Whether a value counts that was suggested, and that nobody confirmed. */
  readonly takesSuggestions: boolean;
}

export interface ReadStanding extends Standing {
  /** The DocTimeRel. */
  readonly tense: string;
  /** Whether any of it rests on a suggestion. */
  readonly isSuggested: boolean;
}

interface Said {
  readonly value: string;
  readonly isSuggested: boolean;
}

/** `usual` holds where there is no such property. A schema's default is not a suggestion, so it decides nothing. */
function said(event: ShownEntity, name: string, usual: string, { schema, takesSuggestions }: ValueRules): Said {
  const shown = event.values.find((value) => value.name === name);
  if (!shown) return { value: propertyOf(schema, event.type, name) ? '' : usual, isSuggested: false };
  const wasOffered = !event.confirmed || !shown.isDefault || name in event.scores;
  const isSuggested = !shown.confirmed && takesSuggestions && wasOffered;
  return { value: shown.confirmed || isSuggested ? shown.value : '', isSuggested };
}

/** Where nobody was asked, it is the patient's unless the model objects. A project's own word for the patient reads as ours. */
export function experiencerOf(event: ShownEntity, rules: ValueRules): Said {
  const { isAdded, choices = [] } = propertyOf(rules.schema, event.type, EXPERIENCER) ?? {};
  if (isAdded && !event.values.some(({ name }) => name === EXPERIENCER)) {
    const value = (rules.takesSuggestions && likeliestValues(event.scores)[EXPERIENCER]) || PATIENT;
    return { value, isSuggested: value !== PATIENT };
  }
  const { value, isSuggested } = said(event, EXPERIENCER, PATIENT, rules);
  // A model without this head takes every event that it has read for the patient's.
  if (isAdded && value === '' && rules.takesSuggestions && Object.keys(event.scores).length > 0)
    return { value: PATIENT, isSuggested: true };
  return { value: value === patientAmong(choices) ? PATIENT : value, isSuggested };
}

/** In "FOLFOX was not started" both the verb and its event speak. The first speaker has the tense. */
export function standingOf(speakers: readonly ShownEntity[], rules: ValueRules): ReadStanding {
  const together = (name: string, usual: string): Said => {
    const all = speakers.map((speaker) =>
      name === EXPERIENCER ? experiencerOf(speaker, rules) : said(speaker, name, usual, rules),
    );
    const unusual = all.filter(({ value }) => value !== usual).map(({ value }) => value);
    // A hedge must not hide that the other speaker is hypothetical or undecided.
    const value = unusual.find((each) => each && each !== 'HEDGED') ?? (unusual.includes('') ? '' : unusual.at(0));
    return { value: value ?? usual, isSuggested: all.some(({ isSuggested }) => isSuggested) };
  };
  const [polarity, modality, experiencer, tense] = [
    together('Polarity', 'POS'),
    together('ContextualModality', 'ACTUAL'),
    together(EXPERIENCER, PATIENT),
    said(speakers[0], 'DocTimeRel', 'N/A', rules),
  ];
  return {
    polarity: polarity.value,
    modality: modality.value,
    experiencer: experiencer.value,
    planned: tense.value === '' ? '' : tense.value === 'AFTER' ? 'yes' : 'no',
    tense: tense.value,
    isSuggested: [polarity, modality, experiencer, tense].some(({ isSuggested }) => isSuggested),
  };
}

/** A hedged event counts, since its writer affirms it, though with caution. */
export function hasHappened({ polarity, modality, experiencer, planned }: Standing): boolean {
  return polarity === 'POS' && ['ACTUAL', 'HEDGED'].includes(modality) && experiencer === PATIENT && planned === 'no';
}

const WORDS = new Map(Object.entries({ NEG: 'negated', OTHER: 'someone else', '': 'undecided' }));

/** In words, why it is not something that surely happened to the patient. */
export function doubtsOf({ polarity, modality, experiencer, planned }: Standing): string[] {
  const unusual = [
    polarity !== 'POS' && polarity,
    modality !== 'ACTUAL' && modality,
    experiencer !== PATIENT && experiencer,
    planned !== 'no' && planned && 'planned',
  ].filter((value) => value !== false);
  return [...new Set(unusual.map((value) => WORDS.get(value) ?? value.toLowerCase()))];
}
