// Scores a model on finished notes, and chooses its thresholds.
import type { Annotations } from '../annotation/annotations';
import type { Thresholds } from '../annotation/candidates';
import { scoreEntities, scoreLinks, type NotePair } from '../annotation/scoring';
import type { Model } from '../model/model';
import type { GivenEntity, Prediction } from '../model/prediction';
import type { LabelledNote } from '../model/targets';
import { Predictor } from '../runtime/predictor';
import type { ScorerOptions } from '../runtime/scorer';
import type { Device } from '../runtime/session';

export const TASKS = {
  contains: 'CONTAINS F1, entities given',
  docTimeRel: 'DocTimeRel F1, entities given',
  event: 'EVENT F1',
  timex: 'TIMEX3 F1',
} as const;

export type TaskScores = Record<keyof typeof TASKS, number>;

export interface Assessment {
  readonly scores: TaskScores;
  readonly thresholds: Thresholds;
}

const STEPS = Array.from({ length: 17 }, (_, i) => (2 + i) / 20);

/** A link type other than CONTAINS is suggested only where it is likelier than not, and at least this precise. */
const LEAST_PRECISION = 0.6;
const LEAST_EVIDENCE = 5;

type Decoder = (thresholds: Thresholds) => NotePair[];

function chooseThreshold(decode: Decoder, type: string): number | undefined {
  const scores = STEPS.map((threshold) => scoreLinks(decode({ [type]: threshold }), type));
  if (scores[0].reference === 0) return type === 'CONTAINS' ? 0.5 : undefined;
  // A few notes give a jagged curve, so each point is averaged with its neighbours.
  const smooth = scores.map((_, i) =>
    [-2, -1, 0, 1, 2].reduce((sum, d) => sum + (3 - Math.abs(d)) * (scores[i + d] ?? scores[i]).f1, 0),
  );
  const usable = STEPS.map((_, i) => i).filter(
    (i) =>
      type === 'CONTAINS' ||
      (STEPS[i] >= 0.5 && scores[i].precision >= LEAST_PRECISION && scores[i].predicted >= LEAST_EVIDENCE),
  );
  return usable.length > 0 ? STEPS[usable.reduce((best, i) => (smooth[i] >= smooth[best] ? i : best))] : undefined;
}

/** The entities as the papers take them as given: type, span and a time's Class. */
export function withoutAnswers({ entities }: Annotations): GivenEntity[] {
  return entities.map(({ type, span, properties: { Class } }): GivenEntity => ({
    type,
    span,
    properties: Class ? { Class } : {},
  }));
}

export interface AssessOptions extends ScorerOptions {
  /** Chooses the thresholds on these notes, in place of the model's own. */
  readonly tune?: boolean;
  /** For a model that has not learned to find entities, which then scores 0 on them. */
  readonly skipTagging?: boolean;
}

export async function assess(
  model: Model,
  notes: readonly LabelledNote[],
  device: Device,
  { tune, skipTagging, ...options }: AssessOptions = {},
): Promise<Assessment> {
  const given: Prediction[] = [];
  const tagged: NotePair[] = [];
  const predictor = await Predictor.open(model, device, options);
  try {
    for (const { name, text, annotations } of notes) {
      given.push(await predictor.annotate(name, text, withoutAnswers(annotations)));
      const mentions = skipTagging ? [] : (await predictor.tag(text)).mentions;
      const entities = mentions.map((mention) => ({ ...mention, id: '', properties: {} }));
      tagged.push({ name, reference: annotations, predicted: { entities, links: [] } });
    }
  } finally {
    await predictor.close();
  }

  const decode: Decoder = (thresholds) =>
    notes.map(({ name, annotations }, i) => ({
      name,
      reference: annotations,
      predicted: given[i].annotations(thresholds),
    }));
  // A note of the entity pass says nothing about links.
  const decodeLinked: Decoder = (thresholds) =>
    decode(thresholds).filter((_, i) => notes[i].covered.some(({ linkTypes }) => linkTypes?.length !== 0));
  const chosen = (): [string, number][] =>
    model.config.labels.linkTypes.flatMap((type) => {
      const threshold = chooseThreshold(decodeLinked, type);
      return threshold === undefined ? [] : [[type, threshold]];
    });
  const thresholds = tune ? Object.fromEntries(chosen()) : model.config.thresholds;
  return {
    thresholds,
    scores: {
      contains: scoreLinks(decodeLinked(thresholds), 'CONTAINS').f1,
      docTimeRel: scoreEntities(decode({}), 'EVENT', 'DocTimeRel').f1,
      event: scoreEntities(tagged, 'EVENT').f1,
      timex: scoreEntities(tagged, 'TIMEX3').f1,
    },
  };
}
