// How brat's standoff format spells names, and what stands in for the things that it cannot say.
import type { Link } from '../annotation/annotations';
import { linkKinds, linkTypesOf, ownFormOf } from '../annotation/linkForms';
import type { Schema } from '../annotation/schema';

/** Marks what nobody confirmed: as an entity's attribute, and at the start of a relation's name. */
export const SUGGESTED = 'Suggested';
/** The value of an attribute that is written without one. */
export const TRUE = 'true';
/** Annotator notes: the whole of a span that was cut at line ends, work in progress, and a pass without links. */
export const WHOLE_SPAN = 'Chronolens span ';
export const UNFINISHED = 'Chronolens unfinished';
export const ENTITIES_ONLY = 'Chronolens entities only';

/** Joins the parts of a relation's name. */
const JOINT = '--';

/** Values are set apart by spaces, and in annotation.conf by commas and bars. Angle brackets make a macro there. */
export function encodeValue(value: string): string {
  return value.replace(/[\s\x85,|<>]|%(?=[\dA-F]{2})/g, encodeURIComponent);
}

export function decodeValue(value: string): string {
  return value.replace(
    /%(?:0[9A-D]|2[05C]|3[CE]|7C|C2%(?:85|A0)|E1%9A%80|E2%80%[8A][\dA-F]|E2%81%9F|E3%80%80|EF%BB%BF)/g,
    decodeURIComponent,
  );
}

/** The names in annotation.conf take only ASCII letters, digits, `_` and `-`. Others are spelt as in `K_x00F6_rper`. */
export function encodeName(name: string): string {
  const escape = (unit: string): string => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
  return name.replace(/[^\w-]|^-|-(?=-|$)|_(?=x[\dA-F]{4})/g, escape);
}

export function decodeName(name: string): string {
  return decodeValue(name).replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** The schema's spelling, whatever the case. */
export function respell(name: string, known: readonly string[]): string {
  return known.includes(name) ? name : (known.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
}

/** What a relation can be called: a kind of link, one of its types, or AFTER. */
export function relationNames(schema: Schema): string[] {
  return [...linkKinds(schema).flatMap((kind) => [kind, ...linkTypesOf(schema, kind)]), 'AFTER'];
}

export interface Relation extends Pick<Link, 'kind' | 'type'> {
  readonly isReversed?: boolean;
}

/** What a name such as CONTAINS means by itself. */
export function relationNamed(written: string, schema: Schema): Relation {
  const kindOf = (name: string): string | undefined =>
    linkKinds(schema).find((kind) => kind === name || linkTypesOf(schema, kind).includes(name));
  const name = respell(written, relationNames(schema));
  const [kind, ofBefore] = [kindOf(name), kindOf('BEFORE')];
  if (name === 'AFTER' && !kind && ofBefore) return { kind: ofBefore, type: 'BEFORE', isReversed: true };
  return { kind: kind ?? 'TLINK', type: name === kind ? '' : name };
}

/**
 * Brat allows no attribute on a relation (nlplab/brat 791), so its name says all: `Suggested--CONTAINS`, or
 * `ALINK--PAUSES` where the type alone would be read as something else. Changing its type in brat accepts a suggestion.
 */
export function formatRelationName({ kind, type }: Relation, isSuggested: boolean, schema: Schema): string {
  const read = relationNamed(type || kind, schema);
  const isTypeEnough = read.kind === kind && read.type === type && !(type && ownFormOf(schema, kind));
  const parts = isTypeEnough ? [type || kind] : [kind, type];
  return [...(isSuggested ? [SUGGESTED] : []), ...parts.map(encodeName)].join(JOINT);
}

export function parseRelationName(written: string): { isSuggested: boolean; kind?: string; name: string } {
  const parts = written.split(JOINT).map(decodeName);
  const isSuggested = parts.length > 1 && parts[0] === SUGGESTED;
  const rest = parts.slice(isSuggested ? 1 : 0);
  return rest.length === 2 ? { isSuggested, kind: rest[0], name: rest[1] } : { isSuggested, name: rest.join(JOINT) };
}
