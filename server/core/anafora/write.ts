import {
  isMachineMade,
  MACHINE,
  type Annotations,
  type Entity,
  type EntityId,
  type Link,
  type Properties,
} from '../annotation/annotations';
import { namesIn, ownFormOf } from '../annotation/linkForms';
import { pointedIds } from '../annotation/pointers';
import { propertyOf, THYME, typeSchema, type Schema } from '../annotation/schema';
import { memoize, memoizeLast } from '../base/memoize';
import { Refusal } from '../base/refusal';
import { formatSpan } from '../text/span';
import { ADDITIONS, isDeclared, type Addition } from './additions';
import type { Progress } from './names';
import { requireFewEnough, type AnaforaDocument } from './read';
import {
  append,
  buildXml,
  childOf,
  childrenOf,
  elementsOf,
  isBlank,
  isWritableTag,
  prebuilt,
  setChildText,
  tagOf,
  textOf,
  updateChild,
  withChildren,
  withText,
  type XmlNode,
} from './xml';

const DEPTH = 2;

export interface WriteOptions {
  /** Left as it is when not given. */
  readonly progress?: Progress;
  readonly schema?: Schema;
}

function propertiesOf(item: Entity | Link, schema: Schema): Properties {
  if ('span' in item) return item.properties;
  const form = item.form ?? ownFormOf(schema, item.kind);
  if (!form) return { Source: item.source, Type: item.type, Target: item.target };
  if (!namesIn(form).every(isWritableTag))
    throw new Refusal(`A property of ${item.kind} cannot be the name of an XML element. Rename it in the schema.`);
  return { [form.source]: item.source, [form.target]: item.target, ...(form.type && { [form.type]: item.type }) };
}

/** Brings a node in line with its annotation. A new node gets its children in the order that Anafora needs. */
function fill(node: XmlNode, item: Entity | Link, before: Entity | Link | undefined, schema: Schema): XmlNode {
  const type = 'span' in item ? item.type : item.kind;
  // A span that could not be read stays as it was written.
  const moved = 'span' in item && !(before && 'span' in before && formatSpan(before.span) === formatSpan(item.span));
  const fields: Record<string, string> = { id: item.id, ...(moved && { span: formatSpan(item.span) }), type };
  if (type !== textOf(childOf(node, 'type'))) {
    fields.parentsType =
      typeSchema(schema, type)?.parentsType ?? ('span' in item ? 'TemporalEntities' : 'TemporalRelations');
  }
  const withFields = Object.entries(fields).reduce(
    (result, [tag, text]) => setChildText(result, tag, text, DEPTH),
    node,
  );
  const [values, old] = [propertiesOf(item, schema), before ? propertiesOf(before, schema) : {}];
  return 'span' in item ? withValues(withFields, item, old, schema) : withProperties(withFields, values, old);
}

function without(values: Properties, additions: readonly Addition[]): Properties {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !additions.some((each) => each.name === name)));
}

/** Each value is a property if the schema or the node has one for it. An addition moves there once the schema does. */
function withValues(node: XmlNode, entity: Entity, old: Properties, schema: Schema): XmlNode {
  const { type, properties: values } = entity;
  const touched = ADDITIONS.filter(({ name }) => name in values || name in old);
  const written = (name: string): XmlNode | undefined => childOf(childOf(node, 'properties'), name);
  const added = touched.filter(
    ({ name, belongsTo }) => belongsTo(type) && !written(name) && !isDeclared(schema, type, name),
  );
  // `old` may have these from `<addition>`, and then their properties are still to be written.
  const unwritten = touched.filter(({ name }) => !written(name) || (old[name] && !textOf(written(name))));
  const addedText = (addition: Addition): string | undefined => {
    const value = added.includes(addition) ? values[addition.name] : undefined;
    // Anafora does not show additions, so the machine's default would pass for the decision of whoever edits the entity there.
    const isUnseen = isMachineMade(entity) && value === propertyOf(schema, type, addition.name)?.initial;
    return isUnseen || (value === '' && !addition.keepsEmpty) ? undefined : value;
  };
  return touched.reduce(
    (result, addition) => withAddition(result, addition.tag, addedText(addition)),
    withProperties(node, without(values, added), without(old, unwritten)),
  );
}

/** A list has an element for each id. */
function withProperty(properties: XmlNode, name: string, value: string): XmlNode {
  const [first = value, ...others] = pointedIds(value);
  const kept = childOf(properties, name);
  const single = mapChildren(properties, (child) => (tagOf(child) === name && child !== kept ? undefined : child));
  const further = others.map((id) => withText({ [name]: [] }, id));
  return append(setChildText(single, name, first, DEPTH + 1), further, DEPTH + 1);
}

function withProperties(node: XmlNode, values: Properties, old: Properties): XmlNode {
  return updateChild(node, 'properties', DEPTH, (properties) =>
    Object.entries(values)
      .filter(([name, value]) => old[name] !== value)
      .reduce(
        (result, [name, value]) => withProperty(result, name, value),
        mapChildren(properties, (child) =>
          Object.hasOwn(old, tagOf(child)) && !Object.hasOwn(values, tagOf(child)) ? undefined : child,
        ),
      ),
  );
}

/** Without a value it leaves no such element, nor an `<addition>` that held only that. */
function withAddition(node: XmlNode, tag: string, value: string | undefined): XmlNode {
  if (value !== undefined)
    return updateChild(node, 'addition', DEPTH, (addition) => setChildText(addition, tag, value, DEPTH + 1));
  return mapChildren(node, (child) => {
    if (tagOf(child) !== 'addition' || !childOf(child, tag)) return child;
    const rest = mapChildren(child, (each) => (tagOf(each) === tag ? undefined : each));
    return elementsOf(rest).length > 0 ? rest : undefined;
  });
}

/** For an annotation that is in no file yet. */
export function nodeOf(item: Entity | Link, schema: Schema): XmlNode {
  return fill({ ['span' in item ? 'entity' : 'relation']: [] }, item, undefined, schema);
}

/** By schema, and by all that decides it, what follows an entity's span. Few entities differ in that. */
const endingsIn = memoizeLast((schema: Schema) =>
  memoize((type: string, properties: Properties, isMachines: boolean) => {
    const id = `@${isMachines ? MACHINE : ''}` as EntityId;
    return { '#text': buildXml(childrenOf(nodeOf({ id, span: [], type, properties }, schema)).slice(HEAD_NODES)) };
  }),
);
/** The id and the span, each after its indentation. */
const HEAD_NODES = 4;

function newEntity(entity: Entity, schema: Schema): XmlNode {
  const ending = endingsIn(schema)(entity.type, entity.properties, isMachineMade(entity));
  const head = append(
    { entity: [] },
    [withText({ id: [] }, entity.id), withText({ span: [] }, formatSpan(entity.span))],
    DEPTH,
  );
  return prebuilt({ entity: [...childrenOf(head).slice(0, HEAD_NODES), ending] });
}

// Every edit saves the whole file, while nearly all annotations stay the very same objects.
const writtenOut = memoizeLast(prebuilt);
const newNode = memoizeLast((item: Entity | Link, schema: Schema) =>
  'span' in item ? newEntity(item, schema) : prebuilt(nodeOf(item, schema)),
);
const filled = memoizeLast((item: Entity | Link, node: XmlNode, old: Entity | Link, schema: Schema) =>
  fill(node, item, old, schema),
);

/** A child that maps to nothing goes, with the indentation before it. */
export function mapChildren(node: XmlNode, change: (child: XmlNode, index: number) => XmlNode | undefined): XmlNode {
  const kept: XmlNode[] = [];
  childrenOf(node).forEach((child, index) => {
    const changed = change(child, index);
    if (changed) kept.push(changed);
    else if (isBlank(kept.at(-1))) kept.pop();
  });
  return withChildren(node, kept);
}

/** Anafora cannot load a relation, of whatever type, that points to no entity. An id with no successor was deleted. */
function withReferences(node: XmlNode, successors: ReadonlyMap<string, string | undefined>): XmlNode {
  if (successors.size === 0 || !childOf(node, 'properties')) return node;
  return updateChild(node, 'properties', DEPTH, (properties) =>
    mapChildren(properties, (child) => {
      if (!successors.has(textOf(child))) return child;
      const id = successors.get(textOf(child));
      return id === undefined ? undefined : withText(child, id);
    }),
  );
}

/** Writes the annotations into the document they came from. Whatever they leave unchanged stays as it was. */
export function writeAnafora(
  document: AnaforaDocument,
  annotations: Annotations,
  { progress, schema = THYME }: WriteOptions = {},
): string {
  const byOrigin = ({ entities, links }: Annotations): Map<number | undefined, Entity | Link> =>
    new Map([...entities, ...links].map((item) => [item.origin, item]));
  const [before, after] = [byOrigin(document.annotations), byOrigin(annotations)];
  const ids = new Set([...annotations.entities, ...annotations.links].map(({ id }) => id));
  const gone = [...before.values()].filter(({ id }) => id && !ids.has(id));
  const successors = new Map(gone.map(({ id, origin }) => [id, after.get(origin)?.id]));
  const added = [...annotations.entities, ...annotations.links]
    .filter(({ origin }) => origin === undefined)
    .map((item) => newNode(item, schema));

  let data = updateChild(document.data, 'annotations', 0, (group) => {
    const kept = mapChildren(group, (node, origin) => {
      const [old, item] = [before.get(origin), after.get(origin)];
      if (!old) return withReferences(node, successors);
      return item && writtenOut(withReferences(item === old ? node : filled(item, node, old, schema), successors));
    });
    return append(kept, added, 1);
  });
  if (progress) {
    data = updateChild(data, 'info', 0, (info) =>
      setChildText(info, 'progress', progress === 'completed' ? 'completed' : 'in-progress', 1),
    );
  }
  return writeTree(document, data);
}

export function writeTree({ prolog, epilog, crlf }: AnaforaDocument, data: XmlNode): string {
  const body = buildXml([data]);
  requireFewEnough(body, 'The file would have');
  return prolog + (crlf ? body.replace(/\r?\n/g, '\r\n') : body) + epilog;
}
