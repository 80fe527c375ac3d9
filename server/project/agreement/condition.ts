// Whether work was done without suggestions. Only a record of it makes it blind.
import { isMachineMade } from '../../core/annotation/annotations';
import type { Work } from '../../core/annotation/work';
import { extent, holds } from '../../core/text/span';

export const CONDITIONS = ['blind', 'assisted', 'unknown'] as const;
export type Condition = (typeof CONDITIONS)[number];

/** Reviews from before `blind` was recorded still show a model at work, and a file from Anafora the machine's ids. */
export function wasAssisted({ annotations: { entities, links }, decisions }: Work): boolean {
  return (
    decisions.isAssisted === true ||
    decisions.reviewed.some(({ blind, model, offered }) => blind === false || (!blind && Boolean(model ?? offered))) ||
    [...decisions.rejectedEntities, ...decisions.rejectedLinks].some(({ model }) => model) ||
    [...entities, ...links].some(isMachineMade)
  );
}

export function conditionOf(work: Work): Condition {
  if (wasAssisted(work)) return 'assisted';
  const { reviewed, skipped } = work.decisions;
  // A review lapses when another program changes its sentence, and nothing says how that was done.
  const recorded = [...reviewed, ...skipped];
  const isWhole = work.annotations.entities.every(({ span }) =>
    recorded.some((range) => holds(range, extent(span).start)),
  );
  return reviewed.length > 0 && reviewed.every(({ blind }) => blind) && isWhole ? 'blind' : 'unknown';
}

/** Suggestions to one annotator are enough to change how far they all agree. */
export function jointCondition(conditions: readonly Condition[]): Condition {
  if (conditions.includes('assisted')) return 'assisted';
  return conditions.includes('unknown') ? 'unknown' : 'blind';
}
