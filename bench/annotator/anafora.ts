// Estimates the actions that take a pre-annotation to the gold in Anafora. No Anafora is run.
import { entityKey, pairKey, type Entity, type LinkRef } from '../../server/core/annotation/annotations';
import { typeSchema } from '../../server/core/annotation/schema';
import type { NoteView, ShownEntity } from '../../server/core/editing/view';
import { extent, overlaps } from '../../server/core/text/span';
import { Links, type Gold } from './gold';

/**
 * Five actions for a link are what Anafora's manual lists. The rest are estimates on the low side: a value or an edge
 * takes one action however far it moves, and scrolling is free.
 */
const PRICE = { entity: 2, link: 5, select: 1, delete: 1, value: 1, edge: 1, end: 2 };

export type Preannotation = Pick<NoteView, 'entities' | 'links'>;

export const BLANK: Preannotation = { entities: [], links: [] };

/** Also gives the key in the gold of each entity that is kept, resized or not. */
function mendEntities(gold: Gold, { entities }: Preannotation): { actions: number; kept: Map<string, string> } {
  const shown = new Set<string>(entities.map(({ key }) => key));
  const missing = new Set([...gold.entities].flatMap(([key, entity]) => (shown.has(key) ? [] : [entity])));
  const meantBy = ({ key, type, span }: ShownEntity): Entity | undefined =>
    gold.entities.get(key) ??
    [...missing].find((each) => each.type === type && overlaps(extent(each.span), extent(span)));
  const kept = new Map<string, string>();
  let actions = 0;
  for (const entity of entities) {
    const meant = meantBy(entity);
    if (!meant) {
      actions += PRICE.select + PRICE.delete;
      continue;
    }
    missing.delete(meant);
    kept.set(entity.key, entityKey(meant));
    const edges = (['start', 'end'] as const).filter((edge) => extent(entity.span)[edge] !== extent(meant.span)[edge]);
    const changes = PRICE.edge * edges.length + PRICE.value * gold.valuesDue(meant, entity.values).length;
    if (changes > 0) actions += PRICE.select + changes;
  }
  for (const entity of missing) actions += PRICE.entity + PRICE.value * gold.valuesDue(entity, []).length;
  return { actions, kept };
}

function priceOfNew({ schema }: Gold, { kind, type }: LinkRef): number {
  const initial = typeSchema(schema, kind)?.properties.find(({ name }) => name === 'Type')?.initial;
  return PRICE.link + (type === initial ? 0 : PRICE.value);
}

/** Undefined where the wrong link has too little in common with the right one to be worth changing. */
function priceOfChange(wrong: LinkRef, right: LinkRef): number | undefined {
  const ends = Number(wrong.source !== right.source) + Number(wrong.target !== right.target);
  if (wrong.kind !== right.kind || (ends === 2 && pairKey(wrong) !== pairKey(right))) return undefined;
  return PRICE.select + PRICE.end * ends + (wrong.type === right.type ? 0 : PRICE.value);
}

function mendLinks(gold: Gold, refs: readonly LinkRef[]): number {
  const right = refs.filter((ref) => gold.implied.has(ref));
  const wrong = new Set(refs.filter((ref) => !gold.implied.has(ref)));
  let actions = 0;
  for (const link of gold.links) {
    if (new Links(right).has(link)) continue;
    right.push(link);
    const [cheapest] = [...wrong]
      .map((ref) => ({ ref, price: priceOfChange(ref, link) ?? Infinity }))
      .filter(({ price }) => price < Infinity)
      .sort((a, b) => a.price - b.price);
    if (cheapest) wrong.delete(cheapest.ref);
    actions += cheapest?.price ?? priceOfNew(gold, link);
  }
  return actions + wrong.size * (PRICE.select + PRICE.delete);
}

/** Only the mending: the annotator knows what is wrong without looking. */
export function actionsInAnafora(gold: Gold, preannotation: Preannotation): number {
  const { actions, kept } = mendEntities(gold, preannotation);
  const refs = preannotation.links.map(({ ref }) => {
    const [source, target] = [ref.source, ref.target].map((end) => kept.get(end) ?? end);
    return { ...ref, source, target } as LinkRef;
  });
  return actions + mendLinks(gold, refs);
}

/** Anafora shows an entity's values only while it is selected. Those that need mending were selected for that. */
export function actionsToCheck(gold: Gold, { entities }: Preannotation): number {
  const right = entities.filter(
    (each) => gold.entities.has(each.key) && gold.valuesDue(each, each.values).length === 0,
  );
  return PRICE.select * right.length;
}
