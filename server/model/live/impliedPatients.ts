// In a file from Anafora or an earlier release, a person marks the relatives' events and leaves the rest as they are. From
// those marks alone, a head would learn that every event is a relative's.
import { entityKey, type Entity } from '../../core/annotation/annotations';
import { likeliestValues, type Relating } from '../../core/annotation/candidates';
import { EXPERIENCER, isSomeoneElse, PATIENT } from '../../core/annotation/experiencer';
import type { LabelledNote } from '../network/targets';

function lacksExperiencer({ type, properties }: Entity): boolean {
  return type === 'EVENT' && !(EXPERIENCER in properties);
}

export function impliesPatients({ annotations: { entities } }: LabelledNote): boolean {
  return entities.some(({ properties }) => isSomeoneElse(properties[EXPERIENCER])) && entities.some(lacksExperiencer);
}

/** In such a note the other events are the patient's, but for those that the model's `scores` give to someone else. */
export function withImpliedPatients(note: LabelledNote, scores: Relating['properties']): LabelledNote {
  if (!impliesPatients(note)) return note;
  const entities = note.annotations.entities.map((entity) =>
    lacksExperiencer(entity) && !isSomeoneElse(likeliestValues(scores[entityKey(entity)])[EXPERIENCER])
      ? { ...entity, properties: { ...entity.properties, [EXPERIENCER]: PATIENT } }
      : entity,
  );
  return { ...note, annotations: { ...note.annotations, entities } };
}
