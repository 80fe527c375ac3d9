import {
  entityKey,
  MACHINE,
  withIds,
  type Annotations,
  type Mention,
  type Properties,
} from '../annotation/annotations';
import { aboveThreshold, likeliestValues, selectLinks, type Relating, type Thresholds } from '../annotation/candidates';
import { completeProperties, THYME } from '../annotation/schema';

/** An entity to relate. The properties it brings are kept, and the rest predicted. */
export type GivenEntity = Mention & { readonly properties?: Properties };

/** A model's scores for one note, which can be decoded at any thresholds. */
export class Prediction {
  constructor(
    private readonly task: string,
    readonly entities: readonly GivenEntity[],
    readonly relating: Relating,
    private readonly thresholds: Thresholds,
  ) {}

  links(thresholds: Thresholds = this.thresholds): Relating['links'] {
    return selectLinks(aboveThreshold(this.relating.links, thresholds));
  }

  annotations(thresholds: Thresholds = this.thresholds): Annotations {
    const entities = this.entities.map((entity) => ({
      ...entity,
      properties: completeProperties(THYME, entity.type, {
        ...likeliestValues(this.relating.properties[entityKey(entity)]),
        ...entity.properties,
      }),
    }));
    return withIds(entities, this.links(thresholds), { task: this.task, annotator: MACHINE });
  }
}
