// The inline markup of the starter corpus and of test fixtures; see models/corpus/README.md.
import {
  entityKey,
  GOLD,
  withIds,
  type Annotations,
  type EntityKey,
  type LinkKind,
  type LinkRef,
  type Mention,
  type Properties,
} from './annotations';
import { choicesOf, completeProperties, THYME } from './schema';

export interface MarkedNote {
  readonly name: string;
  readonly text: string;
  readonly annotations: Annotations;
}

const DOC_TIME_RELS: Record<string, string> = { B: 'BEFORE', O: 'OVERLAP', A: 'AFTER', BO: 'BEFORE/OVERLAP' };

const ATTRIBUTES: Record<string, Properties> = {
  neg: { Polarity: 'NEG' },
  hyp: { ContextualModality: 'HYPOTHETICAL' },
  hedge: { ContextualModality: 'HEDGED' },
  gen: { ContextualModality: 'GENERIC' },
  evid: { Type: 'EVIDENTIAL' },
  asp: { Type: 'ASPECTUAL' },
  fam: { Experiencer: 'FAMILY' },
  other: { Experiencer: 'OTHER' },
};

const LINKS: Record<string, { type: string; kind?: LinkKind; tagOnTarget?: true }> = {
  in: { type: 'CONTAINS', tagOnTarget: true },
  after: { type: 'BEFORE', tagOnTarget: true },
  before: { type: 'BEFORE' },
  overlap: { type: 'OVERLAP' },
  begins: { type: 'BEGINS-ON' },
  ends: { type: 'ENDS-ON' },
  initiates: { kind: 'ALINK', type: 'INITIATES' },
  continues: { kind: 'ALINK', type: 'CONTINUES' },
  terminates: { kind: 'ALINK', type: 'TERMINATES' },
  reinitiates: { kind: 'ALINK', type: 'REINITIATES' },
};

function readFirstTag(tag: string): [type: string, values: Properties] | undefined {
  if (tag in DOC_TIME_RELS) return ['EVENT', { DocTimeRel: DOC_TIME_RELS[tag] }];
  if (choicesOf(THYME, 'TIMEX3', 'Class').includes(tag)) return ['TIMEX3', { Class: tag }];
  return tag === 'DOCTIME' || tag === 'SECTIONTIME' ? [tag, {}] : undefined;
}

export function parseMarkup(markup: string, name: string = 'note'): MarkedNote {
  const fail = (problem: string): never => {
    throw new Error(`${name}: ${problem}`);
  };
  const mentions: (Mention & { properties: Properties; tags: string[] })[] = [];
  let removed = 0;
  const text = markup.replace(
    /\{([^{}|]+)\|([^{}|]+)\}/g,
    (whole: string, words: string, tagList: string, index: number) => {
      const [first, ...tags] = tagList.trim().split(/\s+/);
      const [type, values] = readFirstTag(first) ?? fail(`${whole} starts with an unknown tag`);
      const properties = tags.reduce(
        (all, tag) => ({ ...all, ...ATTRIBUTES[tag] }),
        completeProperties(THYME, type, values),
      );
      const start = index - removed;
      mentions.push({ type, span: [{ start, end: start + words.length }], properties, tags });
      removed += whole.length - words.length;
      return words;
    },
  );
  if (/[{}]/.test(text)) fail('a brace is not part of an entity');

  const named = new Map<string, EntityKey>();
  for (const mention of mentions) {
    for (const tag of mention.tags.filter((tag) => tag[0] === '#')) {
      if (named.has(tag.slice(1))) fail(`two entities are named ${tag}`);
      named.set(tag.slice(1), entityKey(mention));
    }
  }
  const links = mentions.flatMap((mention) =>
    mention.tags
      .filter((tag) => tag[0] !== '#' && !(tag in ATTRIBUTES))
      .map((tag): LinkRef => {
        const [word, otherName] = tag.split(':');
        const { kind = 'TLINK', type, tagOnTarget } = LINKS[word] ?? fail(`${tag} is not a tag`);
        const [self, other] = [entityKey(mention), named.get(otherName) ?? fail(`nothing is named #${otherName}`)];
        return { kind, source: tagOnTarget ? other : self, type, target: tagOnTarget ? self : other };
      }),
  );
  return { name, text, annotations: withIds(mentions, links, { task: name, annotator: GOLD }) };
}

/** A file of notes, each under a line `=== name`. */
export function parseMarkupFile(content: string): MarkedNote[] {
  return content
    .split(/^=== /m)
    .slice(1)
    .map((block) => {
      const lineEnd = block.indexOf('\n');
      return parseMarkup(`${block.slice(lineEnd + 1).trim()}\n`, block.slice(0, lineEnd).trim());
    });
}
