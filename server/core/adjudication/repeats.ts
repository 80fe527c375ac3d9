// What need not be ruled on again, when a further annotator is compared with the gold so far.
import {
  canonicalKey,
  entityKey,
  GOLD,
  parseEntityKey,
  withIds,
  type Annotations,
  type EntityKey,
  type LinkRef,
} from '../annotation/annotations';
import type { Schema } from '../annotation/schema';
import { compare, pairing, present, type Comparison, type EntityMatch, type LinkMatch, type Pair } from './differences';
import { UNMARKED, type Mark, type Marked } from './marks';
import { mapPair } from './rulings';

/** What an annotator had, without any value that they typed. */
export interface Answers {
  /** By entity key, a digest of its values. */
  readonly entities: Readonly<Record<string, string>>;
  readonly links: readonly LinkRef[];
}

function annotationsOf({ entities, links }: Answers): Annotations {
  const mentions = (Object.keys(entities) as EntityKey[]).map((key) => ({ ...parseEntityKey(key), properties: {} }));
  return withIds(mentions, links, { task: '', annotator: GOLD });
}

/** A name for each pair, which is the same for any two annotators who stand alike to the gold there. */
function namesOf({ entities, links }: Comparison): Map<EntityMatch | LinkMatch, string> {
  const paired = pairing(entities);
  return new Map<EntityMatch | LinkMatch, string>([
    ...entities.map((match) => [match, mapPair(match.sides, entityKey).join(' ')] as const),
    ...links.map(
      (match) =>
        [match, [match.kind, ...mapPair(match.sides, ({ ref }) => canonicalKey(paired(ref)))].join(' ')] as const,
    ),
  ]);
}

/** `comparison` is of `gold` and `later`. Where one of the `earlier` had the same as `later`, the gold wins. */
export function repeatedRulings(
  comparison: Comparison,
  gold: Annotations,
  later: Answers,
  earlier: readonly Answers[],
  schema: Schema,
): Marked {
  const names = namesOf(comparison);
  const ruled = earlier.map((answers) => ({
    values: answers.entities,
    names: new Set(namesOf(compare(gold, annotationsOf(answers), schema)).values()),
  }));
  const whoHad = (match: EntityMatch | LinkMatch): typeof ruled =>
    ruled.filter((each) => each.names.has(names.get(match) as string));
  const marks = new Map<string, Mark>();
  // An entity of an earlier pass has one id on both sides, so the gold's mark comes last.
  const keepGold = ([ours, theirs]: Pair<{ readonly id: string }>): void => {
    if (theirs) marks.set(theirs.id, 'not gold');
    if (ours) marks.set(ours.id, 'gold');
  };

  const unsure = new Set<string>();
  for (const match of comparison.entities) {
    const [ours, theirs] = match.sides;
    const key = theirs && (match.kind === 'same' || match.names.length > 0) ? entityKey(theirs) : undefined;
    if (whoHad(match).some(({ values }) => !key || values[key] === later.entities[key])) keepGold(match.sides);
    else if (ours && !theirs) unsure.add(ours.id);
  }
  for (const match of comparison.links) {
    // Choosing a link chooses its ends, so one on an entity that is in dispute again must stay open.
    const waits = present(match.sides).some(({ source, target }) => unsure.has(source.id) || unsure.has(target.id));
    if (!waits && whoHad(match).length > 0) keepGold(mapPair(match.sides, ({ link }) => link));
  }
  return { ...UNMARKED, marks };
}
