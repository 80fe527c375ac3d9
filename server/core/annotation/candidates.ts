// What a model says about a note, and which of its links are worth showing.
import { pairKey, type LinkRef, type Mention, type Properties } from './annotations';
import { EXPERIENCER, PATIENT, patientAmong } from './experiencer';
import { TimeOrder } from './order';
import { choicesOf, type Schema } from './schema';

export interface ScoredMention extends Mention {
  readonly score: number;
}

export interface ScoredLink extends LinkRef {
  readonly score: number;
  /** From live learning: whether suggesting it is expected to save this annotator more fixes than it costs. */
  readonly saves?: boolean;
}

/** Probabilities by property and value. */
export type PropertyScores = Readonly<Record<string, Readonly<Record<string, number>>>>;

export interface Tagging {
  readonly mentions: readonly ScoredMention[];
  /** Untagged words that the model gave some chance, which rank the choices when a person marks one. */
  readonly nearMisses: readonly ScoredMention[];
}

export interface Relating {
  /** By entity key. */
  readonly properties: Readonly<Record<string, PropertyScores>>;
  /** Includes links that are not worth suggesting: the unlikely ones rank the choices when a person adds a link. */
  readonly links: readonly ScoredLink[];
}

/** The score that a link needs, by type. A type without one is not suggested. */
export type Thresholds = Readonly<Record<string, number>>;

export function likeliestValues(scores: PropertyScores = {}): Properties {
  const best = (values: Readonly<Record<string, number>>): string =>
    Object.entries(values).reduce((a, b) => (b[1] > a[1] ? b : a))[0];
  return Object.fromEntries(Object.entries(scores).map(([name, values]) => [name, best(values)]));
}

/** The scores of the values that a schema has. */
export function scoresWithin(schema: Schema, type: string, scores: PropertyScores = {}): PropertyScores {
  const shared = Object.entries(scores).flatMap(([name, values]) => {
    const choices = choicesOf(schema, type, name);
    // A model that lacks the project's word for the patient would give every event to someone else.
    if (name === EXPERIENCER && PATIENT in values && !(patientAmong(choices) in values)) return [];
    const allowed = Object.entries(values).filter(([value]) => choices.includes(value));
    return allowed.length > 0 ? [[name, Object.fromEntries(allowed)] as const] : [];
  });
  return Object.fromEntries(shared);
}

export function reaches({ type, score }: ScoredLink, thresholds: Thresholds): boolean {
  return Object.hasOwn(thresholds, type) && score >= thresholds[type];
}

export function aboveThreshold(links: readonly ScoredLink[], thresholds: Thresholds): ScoredLink[] {
  return links.filter((link) => reaches(link, thresholds));
}

/**
 * Takes candidates in order of confidence, skipping any that repeats or contradicts what is confirmed or already
 * taken, and ends with a transitive reduction, so that only the narrowest container is left.
 */
export function selectLinks<L extends ScoredLink>(candidates: readonly L[], confirmed: readonly LinkRef[] = []): L[] {
  const order = new TimeOrder<LinkRef>(confirmed);
  const linked = new Set(confirmed.map(pairKey));
  const taken: L[] = [];
  for (const link of candidates.toSorted((a, b) => b.score - a.score)) {
    if (linked.has(pairKey(link)) || order.contradiction(link) || order.implies(link)) continue;
    order.add(link);
    linked.add(pairKey(link));
    taken.push(link);
  }
  return taken.filter((link) => {
    order.remove(link);
    if (order.implies(link)) return false;
    order.add(link);
    return true;
  });
}

export function moveThresholds(thresholds: Thresholds, contains: number | null): Thresholds {
  if (contains === null) return thresholds;
  const shift = contains - (thresholds.CONTAINS ?? contains);
  return Object.fromEntries(
    Object.entries(thresholds).map(([type, value]) => [type, type === 'CONTAINS' ? contains : value + shift]),
  );
}
