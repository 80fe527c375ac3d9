// What a search needs of one Anafora file: offsets and labels, small enough to keep for every note.
import { resolveLinks, VALUE, type Properties } from '../../core/annotation/annotations';
import { mapPointers } from '../../core/annotation/pointers';
import { typeSchema, type Schema } from '../../core/annotation/schema';
import { memoizeLast } from '../../core/base/memoize';
import { fitsText, type Range } from '../../core/text/span';
import type { Note } from '../files/note';
import type { TaskFile } from '../files/tasks';
import { labelsIn } from '../labels';
import { Project } from '../project';
import { currentWork } from '../work/annotated';

const TIMEML = /^(?:[\dX]{2,4}[\dA-Z:.+-]*|T[\dA-Z:.+-]+|P[\dXT][\dA-Z.]*|[A-Z]+_REF)$/;

/** Long flat lists, since a search parses thousands of these, and many short lists take several times as long. */
export interface FileLabels {
  /** Each type with each set of values that it has here. Defaults are left out, but for a time's class. A pointer's number is an index into `entities`. */
  readonly kinds: readonly (readonly [type: string, properties: Properties])[];
  /** For each entity, an index into `kinds`. */
  readonly entities: readonly number[];
  /** Three numbers for each range of each span: its entity's index, its start and its end. */
  readonly ranges: readonly number[];
  readonly linkKinds: readonly (readonly [kind: string, type: string])[];
  /** Three indexes for each link: its source, one into `linkKinds`, and its target. */
  readonly links: readonly number[];
  /** Where what is unmarked was left so on purpose. */
  readonly reviewed: readonly Range[];
}

/** Numbers the distinct values in the order that they come. */
class Numbering<T> {
  readonly values: T[] = [];
  /** By a value's JSON, and by the very object. */
  private readonly numbers = new Map<string | T, number>();

  of(value: T): number {
    if (!this.numbers.has(value)) {
      const key = JSON.stringify(value);
      const number = this.numbers.get(key) ?? this.values.push(value) - 1;
      this.numbers.set(key, number).set(value, number);
    }
    return this.numbers.get(value) as number;
  }
}

/** Many of a file's entities share one object for their values. */
const kindOf = memoizeLast((properties: Properties, type: string, schema: Schema): FileLabels['kinds'][number] => {
  const known = typeSchema(schema, type)?.properties ?? [];
  const isDefault = (name: string, value: string): boolean =>
    name !== 'Class' && known.some((property) => property.name === name && property.initial === value);
  return [
    type,
    Object.fromEntries(Object.entries(properties).filter(([name, value]) => value && !isDefault(name, value))),
  ];
});

/** Whether a person may have typed some of the note's words into a value. */
export function hasFreeText({ kinds }: FileLabels, schema: Schema): boolean {
  return kinds.some(([type, properties]) =>
    Object.entries(properties).some(([name, value]) => {
      const input = typeSchema(schema, type)?.properties.find((property) => property.name === name)?.input;
      return name === VALUE ? !TIMEML.test(value) : input === undefined || input === 'text';
    }),
  );
}

function joined(ranges: readonly Range[]): Range[] {
  const runs: { start: number; end: number }[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else runs.push({ start, end });
  }
  return runs;
}

/** Only what a person vouched for. */
export function readFileLabels(project: Project, task: Note, file: TaskFile): FileLabels {
  const read = project.read(task, file);
  // Reading the times is a third of the work, and only values whose basis is on record can be outdated.
  const stored = { ...read.stored, ...(read.stored.decisions.dated && currentWork(task, read.stored, read.text)) };
  const { text, annotations, coverage } = labelsIn({ ...read, stored }).note;
  const placed = annotations.entities.filter(({ span }) => fitsText(span, text));
  const indexes = new Map(placed.map((entity, i) => [entity, i]));
  const renumbered = new Map<string, string>(placed.map(({ id }, i) => [id, `${i}@e@`]));
  const kinds = new Numbering<FileLabels['kinds'][number]>();
  const linkKinds = new Numbering<FileLabels['linkKinds'][number]>();
  return {
    entities: placed.map((entity) =>
      kinds.of(kindOf(mapPointers(entity, (id) => renumbered.get(id)).properties, entity.type, file.pass.schema)),
    ),
    ranges: placed.flatMap(({ span }, i) => span.flatMap(({ start, end }) => [i, start, end])),
    links: resolveLinks({ entities: placed, links: annotations.links }).flatMap(({ source, link, target }) => [
      indexes.get(source) as number,
      linkKinds.of([link.kind, link.type]),
      indexes.get(target) as number,
    ]),
    kinds: kinds.values,
    linkKinds: linkKinds.values,
    reviewed: joined(coverage.stretches),
  };
}
