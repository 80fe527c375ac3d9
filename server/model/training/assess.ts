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
import { chooseEntityThreshold, chooseLinkThreshold } from './thresholds';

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

/** What a model says of one finished note: from raw text, and with the entities given. */
export interface Answers {
  readonly note: LabelledNote;
  readonly tagged: NotePair;
  readonly related: Prediction;
}

async function tagged(
  predictor: Predictor,
  { name, text, annotations }: LabelledNote,
  threshold?: number,
): Promise<NotePair> {
  const { mentions } = await predictor.tag(text, {}, threshold);
  const entities = mentions.map((mention) => ({ ...mention, id: '' as EntityId, properties: {} }));
  return { name, reference: annotations, predicted: { entities, links: [] } };
}

export async function answersOf(
  predictor: Predictor,
  notes: readonly LabelledNote[],
  entityThreshold?: number,
): Promise<Answers[]> {
  const answers: Answers[] = [];
  for (const note of notes) {
    const related = await predictor.annotate(note.name, note.text, withoutAnswers(note.annotations));
    answers.push({ note, related, tagged: await tagged(predictor, note, entityThreshold) });
  }
  return answers;
}

export function decoded(answers: readonly Answers[], thresholds?: Thresholds): NotePair[] {
  return answers.map(({ note: { name, annotations }, related }) => ({
    name,
    reference: annotations,
    predicted: related.annotations(thresholds),
  }));
}

function withLinks(answers: readonly Answers[]): Answers[] {
  return answers.filter(({ note }) => note.coverage.coversLinks);
}

/** Without `thresholds`, each note is decoded at those of the model that answered. */
export function scoresOf(answers: readonly Answers[], thresholds?: Thresholds): TaskScores {
  const entities = answers.map((each) => each.tagged);
  return {
    contains: scoreLinks(decoded(withLinks(answers), thresholds), 'CONTAINS').f1,
    docTimeRel: scoreEntities(decoded(answers, {}), 'EVENT', 'DocTimeRel').f1,
    event: scoreEntities(entities, 'EVENT').f1,
    timex: scoreEntities(entities, 'TIMEX3').f1,
  };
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
  await using predictor = await Predictor.open(model, device, { ...options, cachedWords: tune ? Infinity : 0 });
  const tagAt = async (threshold: number): Promise<NotePair[]> => {
    const pairs: NotePair[] = [];
    for (const note of notes) pairs.push(await tagged(predictor, note, threshold));
    return pairs;
  };
  const { labels } = model.config;
  const entityThreshold = tune && !skipTagging ? await chooseEntityThreshold(tagAt) : model.config.entityThreshold;
  const answers = await answersOf(predictor, notes, entityThreshold);
  const chosen = (): [string, number][] =>
    labels.linkTypes.flatMap((type) => {
      const threshold = chooseLinkThreshold((tried) => decoded(withLinks(answers), tried), type, kindOf(labels, type));
      return threshold === undefined ? [] : [[type, threshold]];
    });
  const thresholds = tune ? Object.fromEntries(chosen()) : predictor.thresholds;
  return {
    thresholds,
    entityThreshold,
    scores: { ...scoresOf(answers, thresholds), ...(skipTagging && { event: 0, timex: 0 }) },
  };
}
