// Most entities and relations differ from some other only in their ids and offsets. So each such shape is parsed once.
import { LRUCache } from 'lru-cache';
import type { XmlNode } from './xml';

/** An element's text that begins with a digit. In a shape it is `BLANK`. */
const NUMBERED = /(?<=>)\d[^<]*(?=<)/g;
const BLANK = '0';

/** Makes a shape's node, taking the text for each blank from the front of the list. */
type Filler<T> = (texts: string[]) => T;

/** Undefined where there is no blank, so that all items of the shape can share the nodes. */
function fillerOf(nodes: readonly XmlNode[]): Filler<readonly XmlNode[]> | undefined {
  const fillers = nodes.map((node): Filler<XmlNode> | undefined => {
    if (node['#text'] === BLANK) return (texts) => ({ '#text': texts.shift() });
    const [[tag, children]] = Object.entries(node);
    const inner = Array.isArray(children) ? fillerOf(children as XmlNode[]) : undefined;
    return inner && ((texts) => ({ ...node, [tag]: inner(texts) }));
  });
  return fillers.some(Boolean) ? (texts) => nodes.map((node, i) => fillers[i]?.(texts) ?? node) : undefined;
}

/** Like `parse`, for what stands inside an item. */
export function byShape(parse: (xml: string) => readonly XmlNode[]): typeof parse {
  const shapes = new LRUCache<string, Filler<readonly XmlNode[]>>({
    max: 5000,
    memoMethod(shape) {
      const nodes = parse(shape);
      return fillerOf(nodes) ?? (() => nodes);
    },
  });
  return (xml) => {
    // A digit at the start, or in a comment, CDATA or an instruction, would not be where NUMBERED takes it to be.
    if (/^\d|<[!?]|>\d[^<]*$/.test(xml)) return parse(xml);
    const texts: string[] = [];
    return shapes.memo(xml.replace(NUMBERED, (text) => (texts.push(text), BLANK)))(texts);
  };
}
