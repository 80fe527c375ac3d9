// The systems of Lin et al. 2019 and 2020, as settings of the one trainer.
import type * as z from 'zod';
import type { trainingSettings } from '../server/model/training/settings';

type Settings = z.input<typeof trainingSettings>;

export interface System {
  readonly title: string;
  readonly settings: Settings;
  /** The system whose confident links on unlabelled notes are added as silver data. */
  readonly teacher?: string;
  /** Trained by lstm.py, which takes only its pairs and epochs from the settings. */
  readonly isLstm?: boolean;
}

/** The papers learn CONTAINS alone, between given entities. */
const CONTAINS_ONLY = { links: 4, docTimeRel: 0, attributes: 0, tags: 0 };
const withAlpha = (alpha: number): typeof CONTAINS_ONLY => ({
  ...CONTAINS_ONLY,
  docTimeRel: alpha * CONTAINS_ONLY.links,
});
const MULTI_TASK = withAlpha(0.05);
const PUBLISHED = { pairHidden: 0, typeEmbeddings: false };

function onePass(architecture: Settings['architecture'], lossWeights = CONTAINS_ONLY): Settings {
  return {
    linkTypes: ['CONTAINS'],
    epochs: 12,
    patience: 10,
    averaging: 0,
    batchTokens: 384,
    lossWeights,
    architecture: { ...PUBLISHED, ...architecture },
  };
}

function multiPass(pairTags: 'xml' | 'words'): Settings {
  return { ...onePass({ pairTags, context: 'cls', maxDistance: 0 }), epochs: 3, batchTokens: 768, negativeShare: 0.2 };
}

export const SYSTEMS: Record<string, System> = {
  lstm: { title: 'Bi-LSTM, XML tags', settings: { ...multiPass('xml'), epochs: 12 }, isLstm: true },
  xml: { title: 'Multi-pass, XML tags', settings: multiPass('xml') },
  words: { title: 'Multi-pass, word tags', settings: multiPass('words') },
  silver: { title: 'Multi-pass, word tags, silver', settings: multiPass('words'), teacher: 'words' },
  plain: { title: 'One-pass', settings: onePass({ context: 'none' }) },
  cls: { title: 'One-pass, [CLS]', settings: onePass({ context: 'cls' }) },
  pooling: { title: 'One-pass, pooling', settings: onePass({}) },
  alpha: { title: 'One-pass, pooling, multi-task, α = 0.01', settings: onePass({}, withAlpha(0.01)) },
  multitask: { title: 'One-pass, pooling, multi-task, α = 0.05', settings: onePass({}, MULTI_TASK) },
  unaware: { title: 'The same, without entity-aware attention', settings: onePass({ maxDistance: 0 }, MULTI_TASK) },
  doctimerel: { title: 'DocTimeRel alone', settings: onePass({}, { ...CONTAINS_ONLY, links: 0, docTimeRel: 1 }) },
  deep: {
    title: "Multi-task, with Chronolens's pair head",
    settings: onePass({ pairHidden: 256, typeEmbeddings: true }, MULTI_TASK),
  },
  default: { title: "Chronolens's defaults", settings: {} },
  // The paper gives the grid that it searched, and of the winner only α. The other values here are from that grid.
  paper: {
    title: 'Lin et al. 2020, as published',
    settings: {
      ...onePass(
        { windowWords: 70, windowEntities: 10, maxDistance: 4 },
        { ...CONTAINS_ONLY, links: 1, docTimeRel: 0.01 },
      ),
      epochs: 4,
      learningRate: 3e-5,
      headLearningRate: 3e-5,
      wordDropout: 0,
      overlap: 0.5,
    },
  },
};
