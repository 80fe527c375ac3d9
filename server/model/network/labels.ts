// How label sets map to the rows of the heads. New labels only ever add rows at the end.
import type { Annotations, LinkKind } from '../../core/annotation/annotations';
import { THYME_HEADS, type LabelSets } from './config';

/** The fifth "temporal status" of equation 2, which every time expression has. */
export const TIMEX = 'TIMEX';

export const NO_LABELS: LabelSets = {
  entityTypes: [],
  properties: {},
  owners: THYME_HEADS,
  linkTypes: [],
  linkKinds: {},
};

/** DOCTIME is read from the note's header, which the model does not see. */
export function isModelled(type: string): boolean {
  return type !== 'DOCTIME';
}

/** Row 0 is "outside"; then each type has a row for its first word and one for the rest. */
export function tagCount({ entityTypes }: LabelSets): number {
  return 1 + 2 * entityTypes.length;
}

export function tagRow(typeIndex: number, first: boolean): number {
  return 2 * typeIndex + (first ? 1 : 2);
}

/** Row 0 is NONE; then each type has a row for the pair in text order and one for its reverse (CONTAINED-BY). */
export function pairCount({ linkTypes }: LabelSets): number {
  return 1 + 2 * linkTypes.length;
}

export function pairRow(typeIndex: number, forwards: boolean): number {
  return 2 * typeIndex + (forwards ? 1 : 2);
}

export function kindOf({ linkKinds }: LabelSets, type: string): LinkKind {
  return Object.hasOwn(linkKinds, type) ? linkKinds[type] : 'TLINK';
}

/** The rows of the sibling head: whether the container of a pair's first entity holds its second too. */
export const SIBLING_ROWS = { apart: 0, together: 1, count: 2 };

export function headWidth(labels: LabelSets, head: string): number {
  if (head === 'siblings') return SIBLING_ROWS.count;
  return head === 'tags' ? tagCount(labels) : head === 'pairs' ? pairCount(labels) : labels.properties[head].length;
}

/** The parent's labels followed by those that only the notes have. */
export function extendLabels(
  parent: LabelSets,
  notes: readonly Annotations[],
  linkTypes?: readonly string[],
  heads: LabelSets['owners'] = {},
): LabelSets {
  const owners = { ...parent.owners, ...heads };
  const extend = (known: readonly string[], seen: readonly string[]): string[] => [
    ...new Set([...known, ...seen.filter(Boolean).sort()]),
  ];
  const entities = notes.flatMap((note) => note.entities);
  const properties = Object.entries(owners).map(([name, owner]): [string, string[]] => {
    const seen = entities.filter(({ type }) => type === owner).map((entity) => entity.properties[name]);
    return [
      name,
      extend(parent.properties[name] ?? [], name === 'DocTimeRel' && seen.some(Boolean) ? [...seen, TIMEX] : seen),
    ];
  });
  const links = notes.flatMap((note) => note.links).filter(({ type }) => !linkTypes || linkTypes.includes(type));
  const typesOf = (kind: LinkKind): string[] => links.filter((link) => link.kind === kind).map(({ type }) => type);
  const known = extend(parent.linkTypes, typesOf('TLINK'));
  const all = extend(known, typesOf('ALINK'));
  return {
    entityTypes: extend(parent.entityTypes, entities.map(({ type }) => type).filter(isModelled)),
    properties: Object.fromEntries(properties.filter(([, values]) => values.length > 0)),
    owners,
    linkTypes: all,
    linkKinds: { ...parent.linkKinds, ...Object.fromEntries(all.slice(known.length).map((type) => [type, 'ALINK'])) },
  };
}
