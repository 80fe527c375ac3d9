// What makes Anafora's own loader refuse a file that is otherwise sound.
import { isId } from '../annotation/pointers';
import { typeSchema, type Schema } from '../annotation/schema';
import { addTo } from '../base/collections';
import { plural } from '../base/plural';
import { isDeclared } from './additions';
import type { AnaforaDocument } from './read';
import { childOf, elementsOf, tagOf, textOf } from './xml';

/** One message for each kind of fault, naming the first annotation that has it. */
export function loaderFaults({ data, annotations }: AnaforaDocument, task: string, schema: Schema): string[] {
  const faults = new Map<string, string[]>();
  const nodes = elementsOf(childOf(data, 'annotations'));
  const ids = new Set(nodes.map((node) => textOf(childOf(node, 'id'))));
  // A link that dangles is a problem of its own, with a fix.
  const links = new Set(annotations.links.map(({ id }) => id));
  const dangles = (value: string): boolean => isId(value) && value.includes(`@${task}@`) && !ids.has(value);
  for (const node of nodes) {
    const [id, type, parentsType] = ['id', 'type', 'parentsType'].map((tag) => textOf(childOf(node, tag)));
    const known = typeSchema(schema, type);
    const properties = elementsOf(childOf(node, 'properties'));
    const unknown = properties.map(tagOf).filter((tag) => known && !isDeclared(schema, type, tag));
    for (const fault of [
      ...(id.includes(`@${task}@`) ? [] : ["an id with another task's name"]),
      ...(parentsType === '' || (known && parentsType !== known.parentsType) ? ['a missing or wrong parentsType'] : []),
      ...(!links.has(id) && properties.map(textOf).some(dangles) ? ['a property that points to nothing'] : []),
      ...unknown.map((name) => `the property ${name}, which the schema lacks`),
    ]) {
      addTo(faults, fault, id);
    }
  }
  return [...faults].map(
    ([fault, ids]) =>
      `Anafora would not load this file: ${plural(ids.length, 'annotation has', 'annotations have')} ${fault} (first ${ids[0]}).`,
  );
}
