// Cuts labelled notes into the batches of one epoch.
import { entityKey, parseEntityKey, type Mention } from '../annotation/annotations';
import { groupByLength, makeBatch, wordStarts } from '../model/batch';
import type { Model } from '../model/model';
import { relationWindows } from '../model/multiPass';
import type { Random } from '../model/random';
import {
  makeTargets,
  relationExamples,
  taggingExample,
  teachesSomething,
  wordTags,
  type Example,
  type LabelledNote,
} from '../model/targets';
import {
  bySection,
  encodeSections,
  modelledMentions,
  placeEntities,
  taggingWindows,
  tokenCount,
} from '../model/windows';
import type { TrainingSettings } from './settings';
import type { Step } from './stepper';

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

export class Dataset {
  private readonly cutters: ((random: Random) => Example[])[];

  constructor(
    notes: readonly LabelledNote[],
    private readonly model: Pick<Model, 'config' | 'tokenizer'>,
    private readonly settings: TrainingSettings,
  ) {
    const { config, tokenizer } = model;
    const { overlap, lossWeights, taggingShare, negativeShare } = settings;
    this.cutters = notes.flatMap((note) => {
      const sections = encodeSections(note.text, tokenizer, config);
      const mentions = bySection(sections, modelledMentions(markedEntities(note), note.text));
      const toExample = relationExamples(note, config.labels);
      return sections.map((section, i) => {
        const entities = placeEntities(section, mentions[i]);
        const tags =
          section.annotated && !note.silver && lossWeights.tags > 0 ? wordTags(note, section, config.labels) : [];
        return (random: Random) =>
          [
            ...taggingWindows(section, config, { overlap: 0, shift: random.next() })
              .filter(() => random.next() < taggingShare)
              .map((window) => taggingExample(note, window, tags)),
            ...relationWindows(section, entities, model, { overlap, shift: random.next() })
              .map(toExample)
              .filter((example) => negativeShare === 1 || hasLink(example) || random.next() < negativeShare),
          ].filter(teachesSomething);
      });
    });
  }

  /** Tagging and entity windows share batches, so every step serves every head. */
  epoch(random: Random): Example[][] {
    const examples = random.shuffled(this.cutters.flatMap((cut) => cut(random)));
    return random.shuffled(groupByLength(examples, ({ window }) => tokenCount(window), this.settings.batchTokens));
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
