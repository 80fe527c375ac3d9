// Cuts labelled notes into the batches of one epoch.
import { groupByLength, makeBatch, wordStarts } from '../model/batch';
import type { Model } from '../model/model';
import type { Random } from '../model/random';
import { makeTargets, relationExamples, taggingExample, teachesSomething, wordTags, type Example, type LabelledNote } from '../model/targets';
import { encodeSections, entityWindows, modelledMentions, placeEntities, taggingWindows, tokenCount } from '../model/windows';
import type { TrainingSettings } from './settings';
import type { Step } from './stepper';

export class Dataset {
  private readonly cutters: ((shift: number) => Example[])[];

  constructor(
    notes: readonly LabelledNote[],
    private readonly model: Pick<Model, 'config' | 'tokenizer'>,
    private readonly settings: TrainingSettings,
  ) {
    const { config, tokenizer } = model;
    const { overlap, lossWeights } = settings;
    this.cutters = notes.flatMap((note) => {
      const mentions = modelledMentions([...note.annotations.entities, ...(note.context ?? [])], note.text);
      const toExample = relationExamples(note, config.labels);
      return encodeSections(note.text, tokenizer, config).map((section) => {
        const entities = placeEntities(section, mentions);
        const tags = section.annotated && lossWeights.tags > 0 ? wordTags(note, section, config.labels) : [];
        return (shift: number) => [
          ...taggingWindows(section, config, { overlap: 0, shift }).map((window) => taggingExample(note, window, tags)),
          ...entityWindows(section, entities, config, { overlap, shift }).map(toExample),
        ].filter(teachesSomething);
      });
    });
  }

  /** Tagging and entity windows share batches, so every step serves every head. */
  epoch(random: Random): Example[][] {
    const examples = random.shuffled(this.cutters.flatMap((cut) => cut(random.next())));
    return random.shuffled(groupByLength(examples, ({ window }) => tokenCount(window), this.settings.batchTokens));
  }

  step(examples: readonly Example[], random: Random): Step {
    const { config, tokenizer } = this.model;
    const batch = makeBatch(examples.map(({ window }) => window), tokenizer, config);
    const { B, T } = batch.sizes;
    examples.forEach(({ window }, b) => wordStarts(window).forEach((start, word, starts) => {
      if (word < window.words.length && random.next() < this.settings.wordDropout) batch.ids.fill(tokenizer.mask, b * T + start, b * T + starts[word + 1]);
    }));
    return {
      inputs: { ...batch.inputs, ...makeTargets(examples, batch, config.labels, this.settings.lossWeights) },
      lookups: { words: { ids: batch.ids, dims: [B, T] } },
      sizes: { B, T, N: B * T },
    };
  }
}
