// What a note's gold asks for, and how other annotations differ from it. Both tools are counted by this one rule.
import {
  canonicalKey,
  entityKey,
  resolveLinks,
  type Annotations,
  type Entity,
  type LinkRef,
  type Mention,
} from '../../server/core/annotation/annotations';
import { Closure } from '../../server/core/annotation/closure';
import { linkTypesOf } from '../../server/core/annotation/linkForms';
import { typeSchema, type Schema } from '../../server/core/annotation/schema';

export interface Value {
  readonly name: string;
  readonly value: string;
}

/** A link of these types is as good implied as stated. Any other must be stated. */
function isTransitive({ type }: Pick<LinkRef, 'type'>): boolean {
  return type === 'CONTAINS' || type === 'BEFORE';
}

export class Links {
  private readonly stated: ReadonlySet<string>;
  private readonly closure: Closure;

  constructor(refs: readonly LinkRef[]) {
    this.stated = new Set(refs.map(canonicalKey));
    this.closure = new Closure(refs.filter(isTransitive));
  }

  has(ref: LinkRef): boolean {
    return this.stated.has(canonicalKey(ref)) || (isTransitive(ref) && this.closure.has(ref));
  }
}

export class Gold {
  readonly entities: ReadonlyMap<string, Entity>;
  /** Those that the schema has a type for. */
  readonly links: readonly LinkRef[];
  readonly implied: Links;

  constructor(
    annotations: Annotations,
    readonly schema: Schema,
  ) {
    this.entities = new Map(annotations.entities.map((entity) => [entityKey(entity), entity]));
    this.links = resolveLinks(annotations)
      .map(({ ref }) => ref)
      .filter(({ kind, type, source, target }) => source !== target && linkTypesOf(schema, kind).includes(type));
    this.implied = new Links(this.links);
  }

  contains(source: string, target: string): boolean {
    return this.implied.has({ kind: 'TLINK', source, type: 'CONTAINS', target } as LinkRef);
  }

  /** The gold's values for this entity that differ from those held. One that is not held counts as the default. */
  valuesDue(entity: Mention, held: readonly Value[]): Value[] {
    const { properties = {} } = this.entities.get(entityKey(entity)) ?? {};
    return (typeSchema(this.schema, entity.type)?.properties ?? []).flatMap(({ name, choices, initial }) => {
      const [value, now] = [properties[name], held.find((each) => each.name === name)?.value ?? initial];
      return choices.includes(value) && value !== now ? [{ name, value }] : [];
    });
  }
}
