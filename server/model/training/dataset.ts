// Cuts labelled notes into the batches of one epoch.
import { entityKey, parseEntityKey, type Mention } from '../../core/annotation/annotations';
import { groupByLength, makeBatch } from '../network/batch';
import type { Model } from '../network/model';
import { relationWindows } from '../network/multiPass';
import type { Random } from '../network/random';
import {
  makeTargets,
  relationExamples,
  taggingExample,
  teachesSomething,
  wordTags,
  type Example,
  type LabelledNote,
} from '../network/targets';
import {
  bySection,
  encodeSections,
  modelledMentions,
  placeEntities,
  taggingWindows,
  tokenCount,
  wordStarts,
} from '../network/windows';
import type { TrainingSettings } from './settings';
import type { Step } from './stepper';
import { varied } from './variation';

/** A rejected link can only teach if its ends are marked, though nobody may have confirmed them. */
function markedEntities({
  annotations,
  context = [],
  rejectedLinks = [],
  rejectedEntities = [],
}: LabelledNote): Mention[] {
  const rejected = new Set(rejectedEntities.map(entityKey));
  const ends = rejectedLinks.flatMap(({ source, target }) => [source, target]).filter((key) => !rejected.has(key));
  return [...ends.map(parseEntityKey), ...context, ...annotations.entities];
}

/** Row 0 of the pair head is NONE. */
function hasLink({ targets }: Example): boolean {
  return targets.pairs.some((allowed) => allowed?.includes(0) === false);
}

function cutNote(
  note: LabelledNote,
  model: Pick<Model, 'config' | 'tokenizer'>,
  { overlap, lossWeights, taggingShare, negativeShare, variation }: TrainingSettings,
  random: Random,
): Example[] {
  const { config, tokenizer } = model;
  const text = variation > 0 && random.next() < variation ? varied(note.text, random) : note.text;
  const sections = encodeSections(text, tokenizer, config);
  const mentions = bySection(sections, modelledMentions(markedEntities(note), note.text));
  const toExample = relationExamples(note, config.labels);
  const isJoint = config.architecture.sharedLayers > 0 && config.architecture.pairTags === 'none';
  return sections.flatMap((section, i) => {
    const entities = placeEntities(section, mentions[i]);
    const tags =
      section.annotated && !note.silver && lossWeights.tags > 0 ? wordTags(note, section, config.labels) : [];
    const tagging = (shift: number): Example[] =>
      taggingWindows(section, config, { overlap: 0, shift })
        .filter(() => random.next() < taggingShare)
        .map((window) => taggingExample(note, window, tags));
    const relating = (shift: number): Example[] =>
      relationWindows(section, entities, model, { overlap, shift })
        .map(toExample)
        .filter((example) => negativeShare === 1 || hasLink(example) || random.next() < negativeShare);
    if (!isJoint) return [...tagging(random.next()), ...relating(random.next())];

    // Entity windows teach their tags too, which leaves only the stretches without entities.
    const shift = random.next();
    const both = relating(shift).map((example) => ({
      ...example,
      targets: { ...example.targets, ...taggingExample(note, example.window, tags).targets },
    }));
    const taught = new Set(both.flatMap(({ window }) => window.words.map(({ start }) => start)));
    return [...both, ...tagging(shift).filter(({ window }) => window.words.some(({ start }) => !taught.has(start)))];
  });
}

function drawsOf({ share = 1 }: LabelledNote, random: Random): number {
  return Math.floor(share) + Number(share % 1 > 0 && random.next() < share % 1);
}

export type Rewrite = (note: LabelledNote, random: Random) => LabelledNote;

export class Dataset {
  constructor(
    private readonly notes: readonly LabelledNote[],
    private readonly model: Pick<Model, 'config' | 'tokenizer'>,
    private readonly settings: TrainingSettings,
    private readonly rewrite: Rewrite = (note) => note,
  ) {}

  /** Tagging and entity windows share batches, so every step serves every head. */
  epoch(random: Random): Example[][] {
    const examples = this.notes
      .flatMap((note) => Array<LabelledNote>(drawsOf(note, random)).fill(note))
      .flatMap((note) => cutNote(this.rewrite(note, random), this.model, this.settings, random))
      .filter(teachesSomething);
    const shuffled = random.shuffled(examples);
    return random.shuffled(groupByLength(shuffled, ({ window }) => tokenCount(window), this.settings.batchTokens));
  }

  step(examples: readonly Example[], random: Random): Step {
    const { config, tokenizer } = this.model;
    const batch = makeBatch(
      examples.map(({ window }) => window),
      tokenizer,
      config,
    );
    const { B, T } = batch.sizes;
    examples.forEach(({ window }, b) =>
      wordStarts(window).forEach((start, word, starts) => {
        if (word < window.words.length && random.next() < this.settings.wordDropout)
          batch.ids.fill(tokenizer.mask, b * T + start, b * T + starts[word + 1]);
      }),
    );
    return {
      inputs: { ...batch.inputs, ...makeTargets(examples, batch, config.labels, this.settings.lossWeights) },
      lookups: { words: { ids: batch.ids, dims: [B, T] } },
      sizes: { B, T, N: B * T },
    };
  }
}
