// Which relations are links, and which of their properties hold a link's ends and its type.
import type { Link, LinkForm, LinkKind, LinkRef, Mention } from './annotations';
import { choicesOf, THYME, typeSchema, type PropertySchema, type Schema } from './schema';

export const THYME_FORM: Required<LinkForm> = { source: 'Source', type: 'Type', target: 'Target' };

export function isThymeKind(kind: LinkKind): boolean {
  return kind === 'TLINK' || kind === 'ALINK';
}

export function hasThymeForm(kind: LinkKind, properties: readonly string[]): boolean {
  return isThymeKind(kind) || Object.values(THYME_FORM).every((name) => properties.includes(name));
}

export function namesIn({ source, type, target }: LinkForm = THYME_FORM): string[] {
  return type === undefined ? [source, target] : [source, type, target];
}

/** The ends go in the schema's order. The type is the choice that is called Type, or else the first choice. */
export function formWithEnds(properties: readonly PropertySchema[], ends: readonly string[]): LinkForm {
  const place = (end: string): number => properties.findIndex(({ name }) => name === end);
  const [source, target] = ends.toSorted((a, b) => place(a) - place(b));
  const choices = properties.filter(({ input }) => input === 'choice').map(({ name }) => name);
  return { source, type: choices.includes(THYME_FORM.type) ? THYME_FORM.type : choices.at(0), target };
}

/** Undefined unless the schema gives that relation two ends. */
export function formOf(schema: Schema, kind: LinkKind): LinkForm | undefined {
  const properties = typeSchema(schema, kind)?.properties ?? [];
  const names = properties.map(({ name }) => name);
  if (hasThymeForm(kind, names)) return THYME_FORM;
  const ends = properties.filter(({ input }) => input === 'list').map(({ name }) => name);
  return ends.length === 2 ? formWithEnds(properties, ends) : undefined;
}

/** Undefined for THYME's form too. */
export function ownFormOf(schema: Schema, kind: LinkKind): LinkForm | undefined {
  const form = formOf(schema, kind);
  return form === THYME_FORM ? undefined : form;
}

/** The kinds of relation that can be made as links. */
export function linkKinds(schema: Schema): LinkKind[] {
  return schema.relations.map(({ type }) => type).filter((kind) => formOf(schema, kind));
}

/** A relation that has no choice has the one type that is empty. */
export function linkTypesOf(schema: Schema, kind: LinkKind): readonly string[] {
  const form = formOf(schema, kind);
  if (!form) return [];
  return form.type === undefined ? [''] : choicesOf(schema, kind, form.type);
}

/** THYME's own schema stands in where a project has none, and a model may know further link types, such as E3C's. */
export function allowsLink(schema: Schema, { kind, type }: Pick<LinkRef, 'kind' | 'type'>): boolean {
  return schema === THYME || linkTypesOf(schema, kind).includes(type);
}

/** Why a relation of a project's own form cannot have these ends, if it cannot. */
export function misfitOf(schema: Schema, kind: LinkKind, source: Mention, target: Mention): string | undefined {
  const form = ownFormOf(schema, kind);
  if (!form) return undefined;
  const misfit = (end: string, { type }: Mention): string | undefined => {
    const { instanceOf = [] } = typeSchema(schema, kind)?.properties.find(({ name }) => name === end) ?? {};
    const isKnown = instanceOf.length > 0 && instanceOf.every((each) => typeSchema(schema, each));
    return isKnown && !instanceOf.includes(type)
      ? `In ${kind}, ${end} must be marked as ${instanceOf.join(' or ')}.`
      : undefined;
  };
  return misfit(form.source, source) ?? misfit(form.target, target);
}

/** The type alone names one of THYME's links. */
export function linkName({ kind, type }: Pick<LinkRef, 'kind' | 'type'>): string {
  if (!type) return kind;
  return isThymeKind(kind) ? type : `${kind} (${type})`;
}

/** A project's own ends are named, since their order may not be that of a sentence. */
export function sayLink(
  link: Pick<Link, 'kind' | 'type' | 'form'>,
  source: string,
  target: string,
  name: string = linkName(link),
): string {
  const { form } = link;
  return form ? `${name}: ${form.source} ${source}, ${form.target} ${target}` : `${source} ${name} ${target}`;
}
