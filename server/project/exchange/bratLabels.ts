// The Anafora files that a brat .ann file becomes.
import type { Progress } from '../../core/anafora/names';
import { EMPTY_DOCUMENT } from '../../core/anafora/read';
import { writeAnafora } from '../../core/anafora/write';
import { isTime, MACHINE, resolveLinks, VALUE, type Annotations } from '../../core/annotation/annotations';
import { linkTypesOf } from '../../core/annotation/linkForms';
import { typeSchema, type Schema } from '../../core/annotation/schema';
import type { Pass, Scheme } from '../../core/annotation/scheme';
import { Refusal } from '../../core/base/refusal';
import { readBrat, type ReadNote } from '../../core/brat/read';
import { relationNames, respell } from '../../core/brat/spelling';

export interface Labels {
  readonly pass: Pass;
  readonly annotator: string;
  readonly progress: Progress;
  readonly annotations: Annotations;
  readonly xml: string;
}

export interface BratSource {
  readonly content: string;
  readonly text: string;
  readonly task: string;
  readonly scheme: Scheme;
  readonly types: ReadonlyMap<string, string>;
}

/** From pairs such as `Sign_symptom=EVENT`, where commas may part several of the corpus's own types. */
export function typeMapOf(pairs: readonly string[], schema: Schema): Map<string, string> {
  const known = [...schema.entities.map(({ type }) => type), ...relationNames(schema)];
  const types = new Map<string, string>();
  for (const pair of pairs) {
    const match = /^([^=]+)=([^=]+)$/.exec(pair);
    if (!match)
      throw new Refusal(`--map takes a corpus's type and the schema's, as in Disease=EVENT, and not ${pair}.`);
    const type = respell(match[2].trim(), known);
    if (!known.includes(type))
      throw new Refusal(`The schema has no type ${type} to map to. Its types are ${known.join(', ')}.`);
    for (const own of match[1].split(',').map((name) => name.trim())) {
      if ((types.get(own.toLowerCase()) ?? type) !== type) throw new Refusal(`--map gives ${own} two types.`);
      types.set(own.toLowerCase(), type);
    }
  }
  return types;
}

export function namesOutside(schema: Schema, { entities, links }: Annotations): string[] {
  const ofEntities = entities.flatMap(({ type, properties }) => {
    const known = typeSchema(schema, type)?.properties.map(({ name }) => name);
    if (!known) return [type];
    return Object.keys(properties).filter((name) => !known.includes(name) && !(name === VALUE && isTime(type)));
  });
  const ofLinks = links.filter(({ kind, type }) => type && !linkTypesOf(schema, kind).includes(type));
  return [...ofEntities, ...ofLinks.map(({ type }) => type)];
}

export function toLabels(pass: Pass, annotator: string, annotations: Annotations, isFinished: boolean): Labels {
  if (pass.problem) throw new Refusal(pass.problem);
  const progress = isFinished ? 'completed' : 'inprogress';
  const xml = writeAnafora(EMPTY_DOCUMENT, annotations, { progress, schema: pass.schema });
  return { pass, annotator, progress, annotations, xml };
}

function confirmedIn({ annotations, suggested }: ReadNote): Annotations {
  const entities = annotations.entities.filter((entity) => !suggested.has(entity));
  const links = annotations.links.filter((link) => !suggested.has(link));
  return { entities, links: resolveLinks({ entities, links }).map(({ link }) => link) };
}

/** What an export marked as suggested never becomes a person's, nor does an entity pass become finished work on links. */
export function labelsFromBrat(source: BratSource, annotator: string): { note: ReadNote; labels: Labels[] } {
  const { content, text, task, scheme, types } = source;
  const read = ({ schema }: Pass, name: string): ReadNote =>
    readBrat(content, { text, schema, types, author: { task, annotator: name } });
  const note = read(scheme.pass, annotator);
  const labels: Labels[] = [];
  if (annotator !== MACHINE) {
    const lacksLinks = note.isEntitiesOnly && scheme.pass.withLinks && confirmedIn(note).links.length === 0;
    const earlier = lacksLinks ? scheme.passNamed(scheme.pass.follows ?? '') : undefined;
    const isFinished = note.isFinished && note.suggested.size === 0 && !(lacksLinks && !earlier);
    const own = confirmedIn(earlier ? read(earlier, annotator) : note);
    labels.push(toLabels(earlier ?? scheme.pass, annotator, own, isFinished));
  }
  if (annotator === MACHINE || note.suggested.size > 0) {
    const all = annotator === MACHINE ? note : read(scheme.pass, MACHINE);
    labels.push(toLabels(scheme.pass, MACHINE, all.annotations, true));
  }
  return { note, labels: labels.filter(({ annotations }) => annotations.entities.length > 0) };
}
