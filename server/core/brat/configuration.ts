// The annotation.conf that lets brat show and edit a folder's files: https://brat.nlplab.org/configuration.html.
import { linkKinds, linkTypesOf } from '../annotation/linkForms';
import type { Schema } from '../annotation/schema';
import { encodeName, encodeValue, formatRelationName, TRUE } from './spelling';

/** The names that the files use, as they are spelt there. */
export class BratConfiguration {
  readonly entities = new Set<string>();
  readonly relations = new Set<string>();
  private readonly attributes = new Map<string, { types: Set<string>; values: Set<string> }>();

  addAttribute(type: string, name: string, value: string): void {
    const { types, values } = this.attributes.get(name) ?? { types: new Set<string>(), values: new Set<string>() };
    this.attributes.set(name, { types: types.add(type), values: values.add(value) });
  }

  /** So that what nobody has used yet can be chosen too. */
  addSchema(schema: Schema): void {
    for (const { type, properties } of schema.entities) {
      this.entities.add(encodeName(type));
      for (const { name, choices } of properties)
        for (const choice of choices) this.addAttribute(encodeName(type), encodeName(name), encodeValue(choice));
    }
    for (const kind of linkKinds(schema))
      for (const type of linkTypesOf(schema, kind))
        this.relations.add(formatRelationName({ kind, type }, false, schema));
  }

  toString(): string {
    const attributes = [...this.attributes].map(([name, { types, values }]) => {
      const choices = values.size === 1 && values.has(TRUE) ? '' : `, Value:${[...values].join('|')}`;
      return `${name}\tArg:${[...types].join('|')}${choices}`;
    });
    return [
      '[entities]',
      ...this.entities,
      '[relations]',
      ...[...this.relations].map((name) => `${name}\tArg1:<ENTITY>, Arg2:<ENTITY>`),
      '<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>',
      '[events]',
      '[attributes]',
      ...attributes,
      '',
    ].join('\n');
  }
}
