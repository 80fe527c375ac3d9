// One note of `predict --json`, described in docs/command-line.md.
import { entityKey, isTime, linkKey, resolveLinks } from '../core/annotation/annotations';
import { NO_DECISIONS } from '../core/annotation/work';
import { contextOf } from '../core/editing/view';
import { extent } from '../core/text/span';
import { storyOf } from '../core/time/dateChecks';
import { readTimes } from '../core/time/reader';
import { NO_VALUE } from '../core/time/value';
import type { Prediction } from '../model/network/prediction';
import { requireRules, type Note } from '../project/files/note';
import { conform } from '../project/work/preannotation';
import { unreadDates } from './options';

export function jsonLine(task: Note, text: string, prediction: Prediction, warn: (warning: string) => unknown): string {
  requireRules(task);
  const { pass } = task.scheme;
  const context = contextOf(text, pass, task.dating);
  const predicted = prediction.annotations();
  const given = new Map(prediction.entities.map((entity) => [entityKey(entity), entity]));
  const story = storyOf(context, predicted);
  const entities = story.entities.map((entity) => ({
    ...entity,
    confirmed: given.get(entity.key)?.properties !== undefined,
    values: entity.values.map((value) => ({
      ...value,
      confirmed: Boolean(given.get(entity.key)?.properties?.[value.name]),
    })),
  }));
  const readings = readTimes({ ...story, entities }, context.dating, NO_DECISIONS);
  unreadDates(task.name, context.dating, readings).forEach(warn);

  const annotations = conform(predicted, pass.schema);
  const scores = new Map(prediction.links().map((link) => [linkKey(link), link.score]));
  const rounded = (score: number | undefined): number | null => (score === undefined ? null : Number(score.toFixed(4)));
  const line = {
    note: task.name,
    patient: task.patientLabel,
    date: readings.documentDate ?? null,
    entities: annotations.entities.map((entity) => {
      const key = entityKey(entity);
      const { id, type, span, properties } = entity;
      const { start, end } = extent(span);
      const { value = NO_VALUE } = readings.times.get(key) ?? {};
      const words = span.map((range) => text.slice(range.start, range.end)).join(' ');
      const score = rounded(given.get(key)?.score);
      return {
        id,
        type,
        start,
        end,
        text: words,
        properties,
        score,
        ...(isTime(type) && { value: value === NO_VALUE ? null : value }),
      };
    }),
    links: resolveLinks(annotations).map(({ link: { kind, source, type, target }, ref }) => ({
      kind,
      source,
      type,
      target,
      score: rounded(scores.get(linkKey(ref))),
    })),
  };
  return `${JSON.stringify(line)}\n`;
}
