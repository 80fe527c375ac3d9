import { entityKey } from '../../core/annotation/annotations';
import type { LabelledNote } from '../network/targets';
import type { Job, Predictor } from '../runtime/predictor';
import { extent, overlaps } from '../../core/text/span';

/** In the unreviewed part of a note, the encoder should see the entities that it would see when predicting. */
export async function withContext(note: LabelledNote, model: Predictor, job?: Job): Promise<LabelledNote> {
  if (note.coverage.isWhole) return note;
  const rejected = new Set(note.rejectedEntities?.map(entityKey));
  const context = (await model.tag(note.text, job)).mentions.filter((mention) => {
    const range = extent(mention.span);
    return (
      !rejected.has(entityKey(mention)) &&
      !note.coverage.hasEntitiesAt(range.start) &&
      !note.annotations.entities.some(({ span }) => overlaps(extent(span), range))
    );
  });
  return { ...note, context };
}
