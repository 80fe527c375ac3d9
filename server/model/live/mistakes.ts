// Where a model's suggestions go against what people decided. What nobody has decided is no mistake.
import {
  entityKey,
  resolveLinks,
  startOf,
  type EntityKey,
  type LinkRef,
  type Mention,
} from '../../core/annotation/annotations';
import type { End } from '../../core/annotation/coverage';
import { extent, overlaps } from '../../core/text/span';
import type { LabelSets } from '../network/config';
import { pairRow } from '../network/labels';
import { relationTargets, type LabelledNote } from '../network/targets';

/** Those on words that people left unmarked. One whose span or type they changed is not among them. */
export function unwantedEntities(note: LabelledNote, suggested: readonly Mention[]): Mention[] {
  const rejected = new Set(note.rejectedEntities?.map(entityKey));
  const marked = note.annotations.entities.map(({ span }) => extent(span));
  return suggested.filter((mention) => {
    const range = extent(mention.span);
    const isDecided = rejected.has(entityKey(mention)) || note.coverage.hasEntitiesAt(range.start);
    return isDecided && !marked.some((other) => overlaps(other, range));
  });
}

/** Those that people rejected or left out, and that do not follow from the links that they kept. */
export function unwantedLinks(note: LabelledNote, suggested: readonly LinkRef[], labels: LabelSets): LinkRef[] {
  const { pairTarget } = relationTargets(note, labels);
  const endAt = (key: EntityKey): End => ({ key, start: startOf(key) });
  return suggested.filter(({ source, type, target }) => {
    const t = labels.linkTypes.indexOf(type);
    return t >= 0 && pairTarget(endAt(source), endAt(target))?.includes(pairRow(t, true)) === false;
  });
}

export function keptLinks({ annotations }: LabelledNote): LinkRef[] {
  return resolveLinks(annotations).map(({ ref }) => ref);
}
