// What the recipes of the two shipped models have in common. models/labels/README.md says how to run them.
import { join } from 'node:path';
import { announceDevice } from '../server/cli/options';
import { trainingReporter } from '../server/cli/progress';
import { fromHalves, toHalves } from '../server/model/graph/halves';
import type { Model } from '../server/model/network/model';
import type { LabelledNote } from '../server/model/network/targets';
import { assess } from '../server/model/training/assess';
import { makeCard, type Card } from '../server/model/training/card';
import { settingsOver, type ChosenSettings } from '../server/model/training/settings';
import { train, type Trained, type TrainingRun } from '../server/model/training/train';
import { inAnotherLayout } from './layouts';
import type { Splits } from './splits';

const SETTINGS = {
  architecture: {
    windowWords: 250,
    windowEntities: 96,
    overlap: 0.25,
    taggingOverlap: 0.25,
    dateSides: true,
    chains: true,
    gaps: true,
    breaks: 32,
  },
  patience: 100,
  warmUp: 0.05,
  lossWeights: { links: 5, docTimeRel: 1, attributes: 0.5 },
};

export const ABOUT_THE_LABELS = `
It learned from [public notes](../labels/README.md) that people wrote, and from synthetic
[hospital](../hospital/README.md) and [clinic](../corpus/README.md) notes. All are model-labelled: no person wrote or checked
the labels. The held-out notes below are from the sources that it learned from, so expect lower scores on a project's own.
\`test\` is public notes, and [Accuracy](../../docs/accuracy.md) has each source apart. It has seen no text or label of THYME,
and none of E3C's labelled set.

The public notes are from PriMock57 (Papadopoulos Korfiatis et al. 2022), ACI-Bench (Yim et al. 2023) and MTS-Dialog (Ben Abacha
et al. 2023), each CC BY 4.0, and from open-access case reports collected by E3C (Magnini et al. 2020), each CC BY by its authors.
`;

export interface Recipe extends Pick<TrainingRun, 'name' | 'base' | 'notes'> {
  readonly settings: ChosenSettings;
  readonly splits: Splits;
  /** For the card: what it learns from besides the splits, by role. */
  readonly more?: Readonly<Record<string, readonly LabelledNote[]>>;
  readonly keepsLayouts?: boolean;
  /** Where the checkpoint goes. */
  readonly out: string;
}

/** A long examination's links stand or fall together, so rounding the weights can move a score by 0.01. */
function asSaved(model: Model): Model {
  const weights = Object.entries(model.weights).map(
    ([name, { dims, data }]) => [name, { dims, data: fromHalves(toHalves(data)) }] as const,
  );
  return { ...model, weights: Object.fromEntries(weights) };
}

export async function follow(recipe: Recipe): Promise<Trained & { card: Card }> {
  const { splits, more } = recipe;
  const run: TrainingRun = {
    ...recipe,
    dev: splits.dev,
    settings: settingsOver(SETTINGS, recipe.settings),
    rewrite: recipe.keepsLayouts ? undefined : inAnotherLayout,
    seed: 1,
    device: await announceDevice('auto'),
    checkpoints: { folder: join(recipe.out, 'checkpoint'), everySeconds: 60 },
    ...trainingReporter(),
  };
  const trained = await train(run);
  const card = makeCard(run, trained, { ...splits, heldOut: [], ...more });
  const model = asSaved(trained.model);
  const scoresOn = async (role: 'test' | 'hospital test'): Promise<Card['scores']> => ({
    [role]: (await assess(model, splits[role], run.device)).scores,
  });
  const scores = {
    ...(await scoresOn('test')),
    ...(await scoresOn('hospital test')),
    ...card.scores,
  };
  return { ...trained, card: { ...card, scores } };
}
