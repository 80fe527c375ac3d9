// Scores a model on finished notes.
import type { Annotations, EntityId } from '../../core/annotation/annotations';
import type { Thresholds } from '../../core/annotation/candidates';
import { scoreEntities, scoreLinks, type NotePair } from '../../core/scoring/scoring';
import { kindOf } from '../network/labels';
import type { Model } from '../network/model';
import type { GivenEntity, Prediction } from '../network/prediction';
import type { LabelledNote } from '../network/targets';
import { Predictor } from '../runtime/predictor';
import type { ScorerOptions } from '../runtime/scorer';
import type { Device } from '../runtime/session';
import { chooseEntityThreshold, chooseLinkThreshold, type Decoder } from './thresholds';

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
  readonly entityThreshold: number;
}

/** The entities as the papers take them as given: type, span and a time's Class. */
export function withoutAnswers({ entities }: Annotations): GivenEntity[] {
  return entities.map(({ type, span, properties: { Class } }): GivenEntity => ({
    type,
    span,
    properties: Class ? { Class } : {},
  }));
}

async function tagAll(predictor: Predictor, notes: readonly LabelledNote[], threshold: number): Promise<NotePair[]> {
  const pairs: NotePair[] = [];
  for (const { name, text, annotations } of notes) {
    const { mentions } = await predictor.tag(text, {}, threshold);
    const entities = mentions.map((mention) => ({ ...mention, id: '' as EntityId, properties: {} }));
    pairs.push({ name, reference: annotations, predicted: { entities, links: [] } });
  }
  return pairs;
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
  // Each threshold that is tried decodes the same windows.
  const predictor = await Predictor.open(model, device, { ...options, cachedWords: tune ? Infinity : 0 });
  try {
    return await assessRunning(predictor, notes, { tune, skipTagging });
  } finally {
    await predictor.close();
  }
}

export async function assessRunning(
  predictor: Predictor,
  notes: readonly LabelledNote[],
  { tune, skipTagging }: Pick<AssessOptions, 'tune' | 'skipTagging'> = {},
): Promise<Assessment> {
  const { model } = predictor;
  const given: Prediction[] = [];
  for (const { name, text, annotations } of notes)
    given.push(await predictor.annotate(name, text, withoutAnswers(annotations)));
  const tagAt = (threshold: number): Promise<NotePair[]> => tagAll(predictor, notes, threshold);
  const entityThreshold = tune && !skipTagging ? await chooseEntityThreshold(tagAt) : model.config.entityThreshold;
  const tagged = skipTagging ? [] : await tagAt(entityThreshold);

  const decode: Decoder = (thresholds) =>
    notes.map(({ name, annotations }, i) => ({
      name,
      reference: annotations,
      predicted: given[i].annotations(thresholds),
    }));
  const decodeLinked: Decoder = (thresholds) => decode(thresholds).filter((_, i) => notes[i].coverage.coversLinks);
  const chosen = (): [string, number][] =>
    model.config.labels.linkTypes.flatMap((type) => {
      const threshold = chooseLinkThreshold(decodeLinked, type, kindOf(model.config.labels, type));
      return threshold === undefined ? [] : [[type, threshold]];
    });
  const thresholds = tune ? Object.fromEntries(chosen()) : predictor.thresholds;
  return {
    thresholds,
    entityThreshold,
    scores: {
      contains: scoreLinks(decodeLinked(thresholds), 'CONTAINS').f1,
      docTimeRel: scoreEntities(decode({}), 'EVENT', 'DocTimeRel').f1,
      event: skipTagging ? 0 : scoreEntities(tagged, 'EVENT').f1,
      timex: skipTagging ? 0 : scoreEntities(tagged, 'TIMEX3').f1,
    },
  };
}
