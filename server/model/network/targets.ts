// What a note teaches, and how that becomes each head's targets.
import {
  entityKey,
  resolveLinks,
  type Annotations,
  type EntityKey,
  type LinkRef,
  type Mention,
} from '../../core/annotation/annotations';
import { Closure } from '../../core/annotation/closure';
import { Coverage, type End } from '../../core/annotation/coverage';
import { baseType, isContainment, isSymmetric } from '../../core/annotation/linkTypes';
import { addTo } from '../../core/base/collections';
import { zeros, type Tensors } from '../graph/graph';
import type { Batch } from './batch';
import { nearestContainers } from './chains';
import type { LabelSets } from './config';
import { kindOf, pairCount, pairRow, SIBLING_ROWS, tagCount, tagRow, TIMEX } from './labels';
import { pairsOf, placeEntities, wordStarts, type EncodedSection, type Window } from './windows';

/** A note with labels, which may be partial. What is neither annotated, covered nor rejected is unknown. */
export interface LabelledNote {
  readonly name: string;
  readonly patient?: string;
  readonly text: string;
  /** A property with no value is unknown. */
  readonly annotations: Annotations;
  readonly coverage: Coverage;
  readonly rejectedLinks?: readonly LinkRef[];
  readonly rejectedEntities?: readonly Mention[];
  /** Entities that are marked for the encoder as they would be when predicting, but teach nothing. */
  readonly context?: readonly Mention[];
  /** Set where a model made the labels. Such a note teaches only its links, at a weight below 1. */
  readonly silver?: { readonly weight: number };
  /** How often it is drawn in an epoch, on average. The default is once. */
  readonly share?: number;
}

/** The rows of a head that may be right, or undefined where nothing is known. */
export type Allowed = readonly number[] | undefined;

const rowLists = new Map<string, readonly number[]>();

/** One list for all that have these rows. An epoch has millions of targets, which each garbage collection would go through. */
function only(...rows: number[]): Allowed {
  const key = rows.join();
  if (!rowLists.has(key)) rowLists.set(key, rows);
  return rowLists.get(key);
}

export interface Example {
  readonly window: Window;
  readonly weight: number;
  /** By head: one entry for each token, pair or entity. */
  readonly targets: Readonly<Record<string, readonly Allowed[]>>;
}

export function fullyLabelled(
  name: string,
  text: string,
  annotations: Annotations,
  linkTypes?: readonly string[],
): LabelledNote {
  return { name, text, annotations, coverage: Coverage.whole(text, linkTypes) };
}

/** The allowed tags of each word of a section. */
export function wordTags(note: LabelledNote, section: Pick<EncodedSection, 'words'>, labels: LabelSets): Allowed[] {
  const tags = section.words.map((word): Allowed => (note.coverage.hasEntitiesAt(word.start) ? only(0) : undefined));
  const all = [...Array(tagCount(labels)).keys()];
  for (const { type, first, last } of placeEntities(section, note.rejectedEntities ?? [])) {
    // Of a longer span, only the whole is known to be wrong.
    const t = labels.entityTypes.indexOf(type);
    if (first === last && t >= 0) tags[first] ??= all.filter((row) => row !== tagRow(t, true));
  }
  const placed = placeEntities(section, note.annotations.entities).sort(
    (a, b) => a.last - a.first - (b.last - b.first),
  );
  for (const { type, first, last } of placed) {
    const t = labels.entityTypes.indexOf(type);
    for (let word = first; t >= 0 && word <= last; word++) tags[word] = only(tagRow(t, word === first));
  }
  return tags;
}

export function taggingExample(note: LabelledNote, window: Window, tags: readonly Allowed[]): Example {
  const byToken: Allowed[] = [];
  wordStarts(window)
    .slice(0, -1)
    .forEach((token, word) => (byToken[token] = tags[window.offset + word]));
  return { window, weight: 1, targets: { tags: byToken } };
}

export interface RelationTargets {
  readonly pairTarget: (first: End, second: End) => Allowed;
  readonly siblingTarget: (first: End, second: End) => Allowed;
  readonly propertyTarget: (key: EntityKey, name: string, values: readonly string[]) => Allowed;
}

export function relationTargets(note: LabelledNote, labels: LabelSets): RelationTargets {
  // A special case of a type counts as that type, unless the model has a row for it.
  const links = resolveLinks(note.annotations)
    .map(({ ref }) => (labels.linkTypes.includes(ref.type) ? ref : { ...ref, type: baseType(ref.type) }))
    .filter(({ kind, type }) => kind === kindOf(labels, type));
  const containment = new Closure(links.filter(isContainment).map((ref) => ({ ...ref, type: 'CONTAINS' })));
  const sources = new Set(links.filter(isContainment).map(({ source }) => source));
  const holds = (source: EntityKey, target: EntityKey): boolean =>
    sources.has(source) && containment.has({ source, type: 'CONTAINS', target });
  const special = links.filter(({ type }) => type !== baseType(type));
  const entities = new Map(note.annotations.entities.map((entity) => [entityKey(entity), entity]));
  /** By the ends of a pair in text order, the rows of its links. */
  const index = (refs: readonly LinkRef[]): Map<string, number[]> => {
    const rows = new Map<string, number[]>();
    for (const { source, type, target } of refs) {
      const t = labels.linkTypes.indexOf(type);
      if (t < 0) continue;
      addTo(rows, source + target, pairRow(t, true));
      addTo(rows, target + source, pairRow(t, isSymmetric(type)));
    }
    return rows;
  };
  const [stated, statedSpecial, rejected] = [index(links), index(special), index(note.rejectedLinks ?? [])];
  const all = [...Array(pairCount(labels)).keys()];

  const isSettled = ({ key, start }: End): boolean => entities.has(key) && note.coverage.hasEntitiesAt(start);

  const pairTarget = (first: End, second: End): Allowed => {
    const [a, b] = [first.key, second.key];
    const contains = labels.linkTypes.indexOf('CONTAINS');
    // Training links are expanded by closure, as in Lin et al. 2019.
    const implied = [true, false].filter((forwards) => contains >= 0 && (forwards ? holds(a, b) : holds(b, a)));
    const candidates = [
      statedSpecial.get(a + b),
      implied.map((forwards) => pairRow(contains, forwards)),
      stated.get(a + b),
    ];
    const positive = candidates.find((rows) => rows?.length);
    if (positive) return positive;
    const ruledOut = new Set(rejected.get(a + b));
    const areSettled = isSettled(first) && isSettled(second);
    labels.linkTypes.forEach((type, t) => {
      if (areSettled && note.coverage.hasLinksBetween(first, second, type))
        ruledOut.add(pairRow(t, true)).add(pairRow(t, false));
    });
    return ruledOut.size > 0 ? only(...all.filter((row) => !ruledOut.has(row))) : undefined;
  };

  const containers = nearestContainers(links.filter(isContainment));
  const siblingTarget = (first: End, second: End): Allowed => {
    const container = containers.get(first.key);
    if (!container) return undefined;
    if (holds(container.key, second.key)) return only(SIBLING_ROWS.together);
    const reviewed = isSettled(second) && note.coverage.hasLinksBetween(container, second, 'CONTAINS');
    return reviewed ? only(SIBLING_ROWS.apart) : undefined;
  };

  const propertyTarget = (key: EntityKey, name: string, values: readonly string[]): Allowed => {
    const entity = entities.get(key);
    if (!entity || note.silver) return undefined;
    const value = entity.type === labels.owners[name] ? entity.properties[name] : name === 'DocTimeRel' ? TIMEX : '';
    return values.includes(value) ? only(values.indexOf(value)) : undefined;
  };

  return { pairTarget, siblingTarget, propertyTarget };
}

/** Returns a maker of examples for the note's entity windows. */
export function relationExamples(note: LabelledNote, labels: LabelSets): (window: Window) => Example {
  const { pairTarget, siblingTarget, propertyTarget } = relationTargets(note, labels);
  return (window) => {
    const ends = window.entities.map(({ key, first }): End => ({ key, start: window.words[first].start }));
    const pairs = pairsOf(window).map(([i, j]) => pairTarget(ends[i], ends[j]));
    const siblings = pairsOf(window).map(([i, j]) => siblingTarget(ends[i], ends[j]));
    const properties = Object.entries(labels.properties).map(([name, values]) => [
      name,
      window.entities.map(({ key }) => propertyTarget(key, name, values)),
    ]);
    return {
      window,
      weight: note.silver?.weight ?? 1,
      targets: { pairs, siblings, ...(Object.fromEntries(properties) as Record<string, Allowed[]>) },
    };
  };
}

export function teachesSomething({ targets }: Example): boolean {
  return Object.values(targets).some((rows) => rows.some((allowed) => allowed !== undefined));
}

export interface LossWeights {
  /** α of equation 3. */
  readonly docTimeRel: number;
  readonly attributes: number;
  readonly tags: number;
  readonly links: number;
}

/** An entity's further neighbours are plainly unlinked, and should not thin out the weight of the near ones. */
const NEIGHBOURS = 24;

/**
 * The inputs of `jointLoss`. A window of n entities weighs each pair by 1/(n − 1), so that a dense window does not
 * drown a sparse one. Each entity is in n − 1 pairs, so equation 3 leaves it a weight of exactly α.
 */
export function makeTargets(
  examples: readonly Example[],
  { sizes: { B, T, E, P } }: Batch,
  labels: LabelSets,
  weights: LossWeights,
): Tensors {
  const pairWeight = ({ window }: Example): number =>
    weights.links / Math.min(NEIGHBOURS, Math.max(1, window.entities.length - 1));
  const heads: [name: string, rows: number, width: number, weight: (example: Example) => number][] = [
    ['tags', T, tagCount(labels), () => weights.tags],
    ['pairs', P, pairCount(labels), pairWeight],
    ['siblings', P, SIBLING_ROWS.count, (example) => pairWeight(example) / 2],
    ...Object.entries(labels.properties).map(([name, { length }]): (typeof heads)[number] => [
      name,
      E,
      length,
      () => (name === 'DocTimeRel' ? weights.docTimeRel : weights.attributes),
    ]),
  ];
  const tensors: Tensors = {};
  for (const [name, rows, width, weightOf] of heads) {
    const [allowed, rowWeights] = [zeros(B, rows, width), zeros(B, rows, 1)];
    examples.forEach((example, b) =>
      example.targets[name]?.forEach((columns, row) => {
        if (!columns) return;
        for (const column of columns) allowed.data[(b * rows + row) * width + column] = 1;
        rowWeights.data[b * rows + row] = (example.weight * weightOf(example)) / (B * T);
      }),
    );
    tensors[`${name}.allowed`] = allowed;
    tensors[`${name}.weights`] = rowWeights;
  }
  return tensors;
}
