// Other projects' guidelines, each a fixed rewriting of the public notes' labels. Only the benchmark uses them.
import {
  entityKey,
  GOLD,
  resolveLinks,
  withIds,
  type Entity,
  type ResolvedLink,
} from '../server/core/annotation/annotations';
import { sentenceAt, sentencesOf } from '../server/core/text/sentences';
import { extent, spanText } from '../server/core/text/span';
import type { LabelledNote } from '../server/model/network/targets';

/** An entity, with its words in lower case, the word before it, and its sentence's index. */
type Placed = Entity & { readonly words: string; readonly before: string; readonly sentence: number };
type Tie = readonly [source: Placed, type: string, target: Placed];

interface Guideline {
  readonly isEvent?: (event: Placed) => boolean;
  /** Whether an event's span takes in the word before it. */
  readonly isWide?: (event: Placed) => boolean;
  readonly values?: (event: Placed, ties: readonly Tie[]) => Record<string, string> | false;
  readonly links?: (ties: readonly Tie[], entities: readonly Placed[]) => readonly Tie[];
}

const SITE = /^(chest|knee|back|blood|abdominal|shoulder|neck|joint|weight|heart|left|right|physical|ct|skin|ear)$/;
const CHRONIC =
  /^(hypertension|diabetes|asthma|anxiety|depression|disease|arthritis|smoker|smokes|impairment|disorder|lives|works?|pain|headaches?|allergies)$/;

const isTime = ({ type }: Placed): boolean => type === 'TIMEX3';
const isReporting = ({ properties }: Placed): boolean => properties.Type === 'EVIDENTIAL';

/** From each entity that `contains`, to the events of its sentence that `isHeld`. */
function containing(
  entities: readonly Placed[],
  contains: (entity: Placed) => boolean,
  isHeld: (event: Placed, container: Placed) => boolean,
): Tie[] {
  const containers = entities.filter(contains);
  return entities.flatMap((event): Tie[] => {
    const container = containers.findLast((each) => each.sentence === event.sentence && isHeld(event, each));
    return container && event.type === 'EVENT' && !contains(event) ? [[container, 'CONTAINS', event]] : [];
  });
}

/** The `added` links, and the others that lead to none of their targets. */
function replacing(ties: readonly Tie[], added: readonly Tie[]): Tie[] {
  const held = new Set(added.map(([, , target]) => target));
  const isApart = ([source, type, target]: Tie): boolean =>
    !held.has(target) && (type === 'CONTAINS' || !held.has(source));
  return [...added, ...ties.filter(isApart)];
}

/** Settings are chosen on these alone. */
export const TUNED_ON = ['findings', 'sites', 'phrases'];

export const GUIDELINES: Readonly<Record<string, Guideline>> = {
  same: {},
  /** Reporting verbs are no events. What is denied is past, nothing is BEFORE/OVERLAP, and only times contain. */
  findings: {
    isEvent: (event) => !isReporting(event),
    values: ({ properties: { DocTimeRel, Polarity } }) =>
      DocTimeRel.endsWith('OVERLAP') && { DocTimeRel: Polarity === 'NEG' ? 'BEFORE' : 'OVERLAP' },
    links: (ties) => ties.filter(([source, type]) => type !== 'CONTAINS' || isTime(source)),
  },
  /** A span takes in its body site. What an examination found is past, and a duration contains what lasts for it. */
  sites: {
    isWide: ({ before }) => SITE.test(before),
    values: (event, ties) =>
      event.properties.DocTimeRel === 'OVERLAP' &&
      ties.some(([source, type, target]) => type === 'CONTAINS' && !isTime(source) && target === event) && {
        DocTimeRel: 'BEFORE',
      },
    links: (ties) =>
      ties.map(([source, type, target]) =>
        type === 'OVERLAP' && isTime(target) ? [target, 'CONTAINS', source] : [source, type, target],
      ),
  },
  /** Plurals are no events, and a span takes in its preposition or "no". What is supposed is OVERLAP. */
  phrases: {
    isEvent: (event) => isReporting(event) || !/[^sui]s$/.test(event.words),
    isWide: ({ before }) => /^(no|of|with|for|on)$/.test(before),
    values: ({ properties }) => properties.ContextualModality !== 'ACTUAL' && { DocTimeRel: 'OVERLAP' },
  },
  /** What is denied or only supposed is no event. Chronic conditions are BEFORE/OVERLAP, and no link leaves its sentence. */
  facts: {
    isEvent: ({ properties }) => properties.Polarity !== 'NEG' && properties.ContextualModality !== 'HYPOTHETICAL',
    values: ({ words, properties }) =>
      CHRONIC.test(words) && properties.DocTimeRel !== 'AFTER' && { DocTimeRel: 'BEFORE/OVERLAP' },
    links: (ties) => ties.filter(([source, , target]) => source.sentence === target.sentence),
  },
  /** Participles are no events. A report is past once it is written down, and contains what it reports. */
  reports: {
    isEvent: (event) => isReporting(event) || !/(ed|ing)$/.test(event.words),
    values: (event) => isReporting(event) && { DocTimeRel: 'BEFORE' },
    links: (ties, entities) =>
      replacing(
        ties,
        containing(entities, isReporting, (event, verb) => extent(verb.span).start < extent(event.span).start),
      ),
  },
  /** A span takes in its article. Plans are OVERLAP, any time contains its sentence's events, and Permanence is set. */
  plans: {
    isWide: ({ before }) => /^(the|an?|his|her)$/.test(before),
    values: ({ words, properties: { DocTimeRel } }) => ({
      DocTimeRel: DocTimeRel === 'AFTER' ? 'OVERLAP' : DocTimeRel,
      Permanence: CHRONIC.test(words) ? 'PERMANENT' : 'FINITE',
    }),
    links: (ties, entities) =>
      replacing(
        ties,
        containing(entities, isTime, () => true),
      ),
  },
};

function place({ text, annotations: { entities } }: LabelledNote): Placed[] {
  const sentences = sentencesOf(text);
  const ends = new Set(entities.map(({ span }) => extent(span).end));
  return entities.map((entity) => {
    const { start } = extent(entity.span);
    const before = ends.has(start - 1) ? '' : (/\w+(?= $)/.exec(text.slice(Math.max(0, start - 40), start))?.[0] ?? '');
    const words = spanText(entity.span, text).toLowerCase();
    return { ...entity, words, before: before.toLowerCase(), sentence: sentenceAt(sentences, start) };
  });
}

export function rewritten(note: LabelledNote, { isEvent, isWide, values, links }: Guideline): LabelledNote {
  const entities = place(note).filter((entity) => entity.type !== 'EVENT' || (isEvent?.(entity) ?? true));
  const resolved = resolveLinks({ entities, links: note.annotations.links });
  const tieOf = ({ source, link, target }: ResolvedLink): Tie => [source as Placed, link.type, target as Placed];
  const [tlinks, alinks] = ['TLINK', 'ALINK'].map((kind) =>
    resolved.filter(({ link }) => link.kind === kind).map(tieOf),
  );
  const changed = (entity: Placed): Entity => {
    if (entity.type !== 'EVENT') return entity;
    const { start, end } = extent(entity.span);
    const span = isWide?.(entity) ? [{ start: start - entity.before.length - 1, end }] : entity.span;
    return { ...entity, span, properties: { ...entity.properties, ...values?.(entity, tlinks) } };
  };
  const refs = Object.entries({ TLINK: links?.(tlinks, entities) ?? tlinks, ALINK: alinks }).flatMap(([kind, ties]) =>
    ties.map(([source, type, target]) => ({
      kind,
      source: entityKey(changed(source)),
      type,
      target: entityKey(changed(target)),
    })),
  );
  return { ...note, annotations: withIds(entities.map(changed), refs, { task: note.name, annotator: GOLD }) };
}
