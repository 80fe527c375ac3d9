import {
  entityKey,
  MACHINE,
  withIds,
  type Annotations,
  type Mention,
  type Properties,
} from '../../core/annotation/annotations';
import {
  aboveThreshold,
  likeliestValues,
  scoresWithin,
  selectLinks,
  type PropertyScores,
  type Relating,
  type Thresholds,
} from '../../core/annotation/candidates';
import { allowsLink } from '../../core/annotation/linkForms';
import { typeSchema, type Schema } from '../../core/annotation/schema';

/** An entity to relate. The properties it brings are kept, and the rest predicted. */
export type GivenEntity = Mention & { readonly properties?: Properties; readonly score?: number };

/** A model's scores for one note, which can be decoded at any thresholds. */
export class Prediction {
  constructor(
    private readonly task: string,
    readonly entities: readonly GivenEntity[],
    readonly relating: Relating,
    private readonly thresholds: Thresholds,
  ) {}

  /** Limits the scores to what a project's schema allows, so that the next best value or link replaces one that it lacks. */
  within(schema: Schema): Prediction {
    const entities = this.entities.filter(({ type }) => typeSchema(schema, type));
    const keys = new Set(entities.map(entityKey));
    const scoresOf = (entity: GivenEntity): PropertyScores =>
      scoresWithin(schema, entity.type, this.relating.properties[entityKey(entity)]);
    const links = this.relating.links.filter(
      (link) => keys.has(link.source) && keys.has(link.target) && allowsLink(schema, link),
    );
    const properties = Object.fromEntries(entities.map((entity) => [entityKey(entity), scoresOf(entity)]));
    return new Prediction(this.task, entities, { properties, links }, this.thresholds);
  }

  links(thresholds: Thresholds = this.thresholds): Relating['links'] {
    return selectLinks(aboveThreshold(this.relating.links, thresholds));
  }

  annotations(thresholds: Thresholds = this.thresholds): Annotations {
    const entities = this.entities.map((entity) => ({
      ...entity,
      properties: { ...likeliestValues(this.relating.properties[entityKey(entity)]), ...entity.properties },
    }));
    return withIds(entities, this.links(thresholds), { task: this.task, annotator: MACHINE });
  }
}
