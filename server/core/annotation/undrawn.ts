// The relations of a file that no arc stands for.
import { addTo } from '../base/collections';
import { plural } from '../base/plural';
import { fitsText } from '../text/span';
import type { Annotations, Link, OtherRelation } from './annotations';

const END_MISSING = 'with an end missing';

function reasonOfOther({ ends }: OtherRelation, held: ReadonlySet<string>): string {
  if (ends.length < 2 || !ends.every((id) => held.has(id))) return END_MISSING;
  if (ends.length > 2) return 'with more than two ends';
  return ends.some((id) => /^\d+@r@/.test(id)) ? 'with a relation as an end' : 'with its ends in one list';
}

/** Counts them by kind and reason. `annotations` may have been edited since `others` were read. */
export function describeUndrawn(
  others: readonly OtherRelation[],
  { entities, links }: Annotations,
  text?: string,
): string | undefined {
  const byId = new Map(entities.map((entity) => [entity.id, entity]));
  const reasonOfLink = ({ source, target }: Link): string | undefined => {
    const ends = [source, target].flatMap((id) => byId.get(id) ?? []);
    if (ends.length < 2) return END_MISSING;
    return text === undefined || ends.every(({ span }) => fitsText(span, text))
      ? undefined
      : 'with an end outside the text';
  };
  const held = new Set([...entities, ...links, ...others].map(({ id }) => id));
  const groups = new Map<string, (Link | OtherRelation)[]>();
  for (const other of others) addTo(groups, `${other.kind} ${reasonOfOther(other, held)}`, other);
  for (const link of links) {
    const reason = reasonOfLink(link);
    if (reason) addTo(groups, `${link.kind} ${reason}`, link);
  }
  if (groups.size === 0) return undefined;
  const counts = [...groups].map(([words, { length }]) => `${length} ${words}`);
  return `${plural([...groups.values()].flat().length, 'relation')} cannot be drawn: ${counts.join(', ')}.`;
}
