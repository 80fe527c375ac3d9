// The passes that a project annotates in, each with its schema. No other file spells a pass's name.
import { formOf, linkKinds, THYME_FORM } from './linkForms';
import { THYME, type Schema } from './schema';

export interface Pass {
  /** As in file names: the schema's name, and its mode if it has any. */
  readonly name: string;
  readonly schema: Schema;
  readonly withLinks: boolean;
  /** The pass whose finished entities this one starts from. */
  readonly follows?: string;
  /** Anafora's `directSetGold`: one person annotates each note, and their completed file is gold. */
  readonly isSingle?: boolean;
  /** Anafora's `needPreannotation`: a note waits for that file. */
  readonly needsPreannotation?: boolean;
  /** If set, the pass is read-only, and this says why. */
  readonly problem?: string;
}

/** A mode as a project's settings give it. A schema with no modes counts as one mode. */
export interface Mode extends Omit<Pass, 'withLinks'> {
  readonly schemaName: string;
}

const TEMPORAL = 'Temporal';
const ENTITY_PASS = 'Temporal-Entity';
const RELATION_PASS = 'Temporal-Relation';
const ADJUDICATION = /-Adjudication$/i;

export const THYME_PASSES: readonly string[] = [RELATION_PASS, ENTITY_PASS];

export function adjudicationName({ name }: Pass): string {
  return `${name}-Adjudication`;
}

export function isAdjudication(name: string): boolean {
  return ADJUDICATION.test(name);
}

function isNamed(name: string): (pass: { name: string }) => boolean {
  return (pass) => pass.name.toLowerCase() === name.toLowerCase();
}

/** Anafora's settings do not say which mode has links. One whose gold feeds another is taken to settle entities alone. */
function toPass(mode: Mode, modes: readonly Mode[]): Pass {
  const { name, schema, problem, isSingle, needsPreannotation } = mode;
  const feedsAnother = name === ENTITY_PASS || modes.some(({ follows }) => follows === name);
  const withLinks = name === RELATION_PASS || (schema.relations.length > 0 && !feedsAnother);
  return {
    name,
    schema,
    problem,
    withLinks,
    isSingle,
    needsPreannotation,
    follows: mode.follows ?? (name === RELATION_PASS ? ENTITY_PASS : undefined),
  };
}

function defaultOf(passes: readonly Pass[]): Pass {
  const linking = passes.filter(({ withLinks }) => withLinks);
  return (
    passes.find(isNamed(RELATION_PASS)) ??
    linking.findLast(({ schema }) => linkKinds(schema).some((kind) => formOf(schema, kind) === THYME_FORM)) ??
    linking.at(-1) ??
    passes[passes.length - 1]
  );
}

/** One schema of a project, with its modes. */
export class Scheme {
  private constructor(
    private readonly passes: readonly Pass[],
    /** The pass to work in. */
    readonly pass: Pass,
    /** The schema for files that are named for THYME's passes although the project has no such mode. */
    private readonly fallback: Pick<Pass, 'schema' | 'problem'>,
  ) {}

  /** Of a project's schemas, the one that has the wanted pass, or else its default pass. */
  static of(modes: readonly Mode[], wanted: string = ''): Scheme {
    if (modes.length === 0) return Scheme.withThymePasses({ schema: THYME }, wanted);
    const all = modes.map((mode) => toPass(mode, modes));
    const chosen = all.find(isNamed(wanted)) ?? defaultOf(all);
    const ofSchema = (schemaName: string): Pass[] => all.filter((_, i) => modes[i].schemaName === schemaName);
    const passes = ofSchema(modes[all.indexOf(chosen)].schemaName);
    const temporal = ofSchema(TEMPORAL);
    return new Scheme(passes, chosen, temporal.length > 0 ? defaultOf(temporal) : { schema: THYME });
  }

  /** For a project whose settings cannot be read. */
  static blocked(problem: string, wanted: string = ''): Scheme {
    return Scheme.withThymePasses({ schema: THYME, problem }, wanted);
  }

  private static withThymePasses(rules: Pick<Pass, 'schema' | 'problem'>, wanted: string): Scheme {
    return Scheme.of(
      [ENTITY_PASS, RELATION_PASS].map((name) => ({ ...rules, name, schemaName: TEMPORAL })),
      wanted,
    );
  }

  get ownNames(): string[] {
    return this.passes.map(({ name }) => name);
  }

  get names(): string[] {
    return [...new Set([...this.ownNames, ...THYME_PASSES])];
  }

  /** THYME's name for the pass to work in, under which earlier releases saved every project's files. */
  get formerPass(): Pass {
    return this.passNamed(this.pass.withLinks ? RELATION_PASS : ENTITY_PASS) as Pass;
  }

  /** The passes that start from this pass's gold. */
  passesAfter({ name }: Pass): Pass[] {
    return this.passes.filter(({ follows }) => follows === name);
  }

  has(pass: Pass): boolean {
    return this.passes.includes(pass);
  }

  /** The pass that a file's name gives, with or without the adjudication suffix. Undefined for another schema. */
  passNamed(fullName: string): Pass | undefined {
    const name = fullName.replace(ADJUDICATION, '');
    const own = this.passes.find(isNamed(name));
    if (own || !name.toLowerCase().startsWith(TEMPORAL.toLowerCase())) return own;
    const { schema, problem } = this.fallback;
    const known = THYME_PASSES.find((each) => isNamed(name)({ name: each })) ?? name;
    return {
      name: known,
      schema,
      problem,
      withLinks: !known.startsWith(ENTITY_PASS),
      follows: known === RELATION_PASS ? ENTITY_PASS : undefined,
    };
  }
}
