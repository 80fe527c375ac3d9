// What a file says of its annotations that entities and links do not hold, and so no other format gets.
import type { Entity, Link } from '../annotation/annotations';
import { pointedIds } from '../annotation/pointers';
import { plural } from '../base/plural';
import { ADDITION_TAGS } from './additions';
import { markOf, NOT_GIVEN, type AnaforaDocument } from './read';
import { childOf, childrenOf, elementsOf, tagOf, textOf, type XmlNode } from './xml';

const KNOWN_ADDITIONS = [...ADDITION_TAGS, 'adjudication'];

const holds = (value: string, text: string): boolean => value === text || pointedIds(value).includes(text);

/** The names of the node's properties whose values the item lacks. A link's are told by value, since its ends may have any name. */
function furtherProperties(node: XmlNode, item: Entity | Link): string[] {
  const given = elementsOf(childOf(node, 'properties')).filter(
    (property) => !['', NOT_GIVEN].includes(textOf(property)),
  );
  if ('span' in item)
    return given.filter((each) => !holds(item.properties[tagOf(each)] ?? '', textOf(each))).map(tagOf);
  for (const value of [item.source, item.type, item.target]) {
    const index = given.findIndex((property) => textOf(property) === value);
    if (index >= 0) given.splice(index, 1);
  }
  return given.map(tagOf);
}

/** Such as "2 Identical relations" and "1 value of Certainty". */
export function describeUnmodelled({ annotations: { entities, links }, data }: AnaforaDocument): string[] {
  const items = new Map([...entities, ...links].map((item) => [item.origin, item]));
  const counts = new Map<string, { count: number; many?: string }>();
  const count = (one: string, many?: string): unknown =>
    counts.set(one, { count: (counts.get(one)?.count ?? 0) + 1, many });
  childrenOf(childOf(data, 'annotations')).forEach((node, origin) => {
    const item = items.get(origin);
    if (!item) {
      if (tagOf(node) === 'relation' && markOf(node) !== 'not gold') count(`${textOf(childOf(node, 'type'))} relation`);
      return;
    }
    for (const name of furtherProperties(node, item)) count(`value of ${name}`, `values of ${name}`);
    if (textOf(childOf(node, 'comment'))) count('comment');
    for (const added of elementsOf(childOf(node, 'addition')))
      if (!KNOWN_ADDITIONS.includes(tagOf(added))) count(`${tagOf(added)} addition`);
  });
  return [...counts].map(([one, { count, many }]) => plural(count, one, many));
}
