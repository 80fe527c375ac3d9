// Most entities and relations differ from some other only in their ids and offsets. So each such shape is checked and
// parsed once.
import { LRUCache } from 'lru-cache';
import type { Range } from '../text/span';
import type { XmlNode } from './xml';

/** An element's text that begins with a digit, and has no escape or control character. In a shape it is `BLANK`. */
const NUMBERED = />\d[^<&\p{Cc}]*</gu;
const BLANK = '0';
const GROUP = '<annotations>';
/** NUMBERED misreads a digit at either end, a comment, CDATA, an instruction, an attribute, and a > in text. */
const INTRICATE = /^\d|>\d[^<]*$|<[!?]|<[^>]*=|(?:^|>)[^<]*>/;

/** Makes a shape's node, taking the text for each blank from the end of the list. */
type Filler<T> = (texts: string[]) => T;

/** Undefined where there is no blank, so that all items of the shape can share the nodes. */
function fillerOf(nodes: readonly XmlNode[]): Filler<readonly XmlNode[]> | undefined {
  const fillers = nodes.map((node): Filler<XmlNode> | undefined => {
    if (node['#text'] === BLANK) return (texts) => ({ '#text': texts.pop() });
    const [[tag, children]] = Object.entries(node);
    const inner = Array.isArray(children) ? fillerOf(children as XmlNode[]) : undefined;
    return inner && ((texts) => ({ [tag]: inner(texts) }));
  });
  return fillers.some(Boolean) ? (texts) => nodes.map((node, i) => fillers[i]?.(texts) ?? node) : undefined;
}

/** Like `parse`, for what stands inside an item. It throws at one that has no plain shape. */
export function byShape(parse: (xml: string) => readonly XmlNode[]): typeof parse {
  const shapes = new LRUCache<string, Filler<readonly XmlNode[]>>({
    max: 5000,
    memoMethod(shape) {
      if (INTRICATE.test(shape)) throw new Error('The item has no plain shape.');
      const nodes = parse(shape);
      return fillerOf(nodes) ?? (() => nodes);
    },
  });
  return (xml) => {
    const texts: string[] = [];
    const shape = xml.replace(NUMBERED, (text) => (texts.push(text.slice(1, -1)), `>${BLANK}<`));
    return shapes.memo(shape)(texts.reverse());
  };
}

/** The items with which `<annotations>` begins, with the white space before each, and where they stand in the text. */
export function leadingItems(xml: string, parse: (inside: string) => readonly XmlNode[]): Range & { items: XmlNode[] } {
  const opening = /([ \t\r\n]*)<(entity|relation)>/y;
  const items: XmlNode[] = [];
  const start = xml.indexOf(GROUP) + GROUP.length;
  for (let end = start; ;) {
    opening.lastIndex = end;
    const [, space, tag] = opening.exec(xml) ?? [];
    const close = tag ? xml.indexOf(`</${tag}>`, end) : -1;
    if (close < 0) return { start, end, items };
    const children = parse(xml.slice(opening.lastIndex, close));
    if (space) items.push({ '#text': space.includes('\r') ? space.replace(/\r\n?/g, '\n') : space });
    items.push(tag === 'entity' ? { entity: children } : { relation: children });
    end = close + `</${tag}>`.length;
  }
}
