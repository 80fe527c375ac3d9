// An XML tree that keeps order, white space, comments and escapes, so that it can be written back as it came.
import XMLBuilder from 'fast-xml-builder';
import { XMLParser } from 'fast-xml-parser';
import { SyntaxValidator } from 'fast-xml-validator';
import { messageOf } from '../base/errors';
import { Refusal } from '../base/refusal';
import { byShape, leadingItems } from './itemShapes';

/** `{ tag: children, ':@': attributes }` or `{ '#text': escaped text }`. */
export type XmlNode = Readonly<Record<string, unknown>>;

const VERBATIM = {
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  processEntities: false,
  commentPropName: '#comment',
  cdataPropName: '#cdata',
};
const MOST_DEPTH = 64;
const READING = { ...VERBATIM, parseTagValue: false, parseAttributeValue: false, trimValues: false, jPath: false };
const parser = new XMLParser({ ...READING, maxNestedTags: MOST_DEPTH });
const itemParser = new XMLParser({ ...READING, maxNestedTags: MOST_DEPTH - 2 });
const parseItem = byShape((xml) => childrenOf(checkAndParse(`<item>${xml}</item>`, itemParser)[0]));
const builder = new XMLBuilder(VERBATIM);
/** It stands in for the items while the rest of a file is parsed. */
const STAND_IN = 'plain-items';

/** The parser alone accepts many truncated files. */
function checkAndParse(xml: string, chosen: XMLParser): XmlNode[] {
  SyntaxValidator.validate(xml, { multipleRoots: false });
  return chosen.parse(xml) as XmlNode[];
}

/** Several times as fast, for a sound file whose items are plain. */
function parseByShapes(xml: string): XmlNode[] | undefined {
  try {
    const { start, end, items } = leadingItems(xml, parseItem);
    if (items.length === 0 || xml.includes(STAND_IN)) return undefined;
    const nodes = checkAndParse(`${xml.slice(0, start)}<${STAND_IN}/>${xml.slice(end)}`, parser);
    const data = childOf({ root: nodes }, 'data');
    const [first, ...others] = childrenOf(childOf(data, 'annotations'));
    if (!data || tagOf(first) !== STAND_IN) return undefined;
    const whole = updateChild(data, 'annotations', 0, (group) => withChildren(group, [...items, ...others]));
    return nodes.map((node) => (node === data ? whole : node));
  } catch {
    return undefined;
  }
}

export function parseXml(xml: string, fileName: string): XmlNode[] {
  if (/<!DOCTYPE/i.test(xml))
    throw new Refusal('The file has a DOCTYPE, which Anafora files never need and Chronolens does not read.', {
      file: fileName,
      cure: 'openFile',
    });
  try {
    return parseByShapes(xml) ?? checkAndParse(xml, parser);
  } catch (error) {
    throw new Refusal(`The file is not well-formed XML: ${describeFault(xml, error)}`, {
      file: fileName,
      cure: 'openFile',
      cause: error,
    });
  }
}

function describeFault(xml: string, error: unknown): string {
  const lineAt = (offset: number): number => xml.slice(0, offset).split('\n').length;
  if (/nested/i.test(messageOf(error))) return `its elements are nested deeper than the limit of ${MOST_DEPTH}.`;
  const conflict = /^<{7}/m.exec(xml);
  if (conflict) return `line ${lineAt(conflict.index)} starts an unresolved merge conflict.`;
  if (!/<\/(data|schema|setting)>\s*$/.test(xml))
    return `it ends at line ${lineAt(xml.trimEnd().length)} without closing its root element.`;
  return `line ${(error as { line?: number }).line ?? 1}: ${messageOf(error).replace(/\s+/g, ' ')}`;
}

export function buildXml(nodes: readonly XmlNode[]): string {
  return builder.build(nodes);
}

/** A node that is already written out, and is quick to write again. */
export function prebuilt(node: XmlNode): XmlNode {
  return { '#text': buildXml([node]) };
}

export function tagOf(node: XmlNode): string {
  for (const key in node) if (key !== ':@') return key;
  return '';
}

export function childrenOf(node: XmlNode | undefined): readonly XmlNode[] {
  const children = node?.[tagOf(node)];
  return Array.isArray(children) ? (children as XmlNode[]) : [];
}

export function elementsOf(node: XmlNode | undefined, tag?: string): XmlNode[] {
  return childrenOf(node).filter((child) => (tag ? tagOf(child) === tag : !/^[#?]/.test(tagOf(child))));
}

export function childOf(node: XmlNode | undefined, tag: string): XmlNode | undefined {
  return childrenOf(node).find((child) => Object.hasOwn(child, tag));
}

export function attributeOf(node: XmlNode, name: string): string {
  return unescape((node[':@'] as Record<string, string> | undefined)?.[name] ?? '');
}

const NAMED: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

function unescape(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(
    /&(?:(lt|gt|amp|quot|apos)|#(\d{1,6}|x[\da-fA-F]{1,5}));/g,
    (_, name: string | undefined, code: string) => (name ? NAMED[name] : String.fromCodePoint(Number(`0${code}`))),
  );
}

export function textOf(node: XmlNode | undefined): string {
  const raw = (child: XmlNode): string => (child['#text'] as string | undefined) ?? '';
  let text = '';
  for (const child of childrenOf(node))
    text += '#cdata' in child ? childrenOf(child).map(raw).join('') : unescape(raw(child));
  return text.trim();
}

export function isBlank(node: XmlNode | undefined): boolean {
  return typeof node?.['#text'] === 'string' && node['#text'].trim() === '';
}

/** What XML cannot hold, even as an escape. */
const FORBIDDEN = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u;

export function isWritableText(text: string): boolean {
  return !FORBIDDEN.test(text);
}

/** Whether an element of this name could be written and read again. A colon would need a namespace. */
export function isWritableTag(name: string): boolean {
  if (!/^[\p{L}_][\p{L}\p{M}\d_.-]*$/u.test(name)) return false;
  try {
    return tagOf(parseXml(`<${name}/>`, name)[0]) === name;
  } catch {
    return false;
  }
}

export function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function textNode(text: string): XmlNode {
  if (!isWritableText(text)) throw new Refusal('A name or value holds a control character, which XML cannot store.');
  return { '#text': escaped(text) };
}

export function withChildren(node: XmlNode, children: readonly XmlNode[]): XmlNode {
  return { ...node, [tagOf(node)]: children };
}

/** Adds elements on lines of their own, where `depth` is the node's own indentation. */
export function append(node: XmlNode, elements: readonly XmlNode[], depth: number): XmlNode {
  if (elements.length === 0) return node;
  const line = (tabs: number): XmlNode => textNode(`\n${'\t'.repeat(tabs)}`);
  const children = [...childrenOf(node)];
  const closing = (isBlank(children.at(-1)) && children.pop()) || line(depth);
  return withChildren(node, [...children, ...elements.flatMap((element) => [line(depth + 1), element]), closing]);
}

/** Changes the first child with this tag, which is added if there is none. */
export function updateChild(node: XmlNode, tag: string, depth: number, change: (child: XmlNode) => XmlNode): XmlNode {
  const found = childOf(node, tag);
  if (!found) return append(node, [change({ [tag]: [] })], depth);
  return withChildren(
    node,
    childrenOf(node).map((child) => (child === found ? change(child) : child)),
  );
}

export function withText(node: XmlNode, text: string): XmlNode {
  return textOf(node) === text ? node : withChildren(node, [textNode(text)]);
}

export function setChildText(node: XmlNode, tag: string, text: string, depth: number): XmlNode {
  return updateChild(node, tag, depth, (child) => withText(child, text));
}
