// <note>.<annotator>.decisions.jsonl, described in docs/formats.md. It holds no note text.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { FileName } from '../anafora/names';
import {
  entityKey,
  isMachineMade,
  linkKey,
  resolveLinks,
  type Annotations,
  type Entity,
} from '../annotation/annotations';
import type { Decisions, Work } from '../annotation/work';
import { describeIssue } from '../messages/errors';
import { digest, LIMITS, readBytes } from '../storage/files';
import { extent, holds, type Range } from '../text/span';
import type { Task } from './tasks';

const VERSION = 1;

const header = z.object({
  format: z.literal('chronolens-decisions'),
  version: z.literal(VERSION, 'this release reads version 1; a later version needs a later Chronolens'),
  note: z.string(),
});

const common = { pass: z.string(), model: z.string().optional() };
const record = z.discriminatedUnion('decision', [
  z.object({ decision: z.literal('rejectEntity'), ...common, entity: z.string() }),
  z.object({
    decision: z.literal('rejectLink'),
    ...common,
    kind: z.enum(['TLINK', 'ALINK']),
    source: z.string(),
    type: z.string(),
    target: z.string(),
  }),
  z.object({
    decision: z.literal('reviewed'),
    ...common,
    start: z.int(),
    end: z.int(),
    linkTypes: z.array(z.string()),
    digest: z.string(),
  }),
  z.object({ decision: z.literal('unconfirmed'), ...common, entity: z.string(), properties: z.array(z.string()) }),
]);

type DecisionRecord = z.infer<typeof record>;

export interface DecisionsFile {
  /** The digest of the note's text. */
  readonly note: string;
  readonly records: readonly DecisionRecord[];
}

export function decisionsPath({ folder, name }: Pick<Task, 'folder' | 'name'>, annotator: string): string {
  return join(folder, `${name}.${annotator}.decisions.jsonl`);
}

export function readDecisions(path: string): DecisionsFile | undefined {
  if (!existsSync(path)) return undefined;
  const lines = new TextDecoder().decode(readBytes(path, LIMITS.xmlBytes)).trimEnd().split('\n');
  const parse = <T>(schema: z.ZodType<T>, line: number): T => {
    try {
      return schema.parse(JSON.parse(lines[line]));
    } catch (error) {
      throw new Error(
        `Cannot read ${path}: line ${line + 1} ${error instanceof SyntaxError ? 'is not JSON' : `is damaged (${describeIssue(error)})`}.`,
        { cause: error },
      );
    }
  };
  return {
    note: parse(header, 0).note,
    records: lines.flatMap((line, i) => (i > 0 && line.trim() ? [parse(record, i)] : [])),
  };
}

export function formatDecisions({ note, records }: DecisionsFile): string {
  return [{ format: 'chronolens-decisions', version: VERSION, note }, ...records]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}

/** Digests of the entities and links that belong to a range. A review counts only while its digest matches the XML. */
function rangeDigests(annotations: Annotations): (range: Range) => string {
  const items = [
    ...annotations.entities.map((entity) => ({ at: extent(entity.span).start, key: entityKey(entity) })),
    ...resolveLinks(annotations).map(({ source, target, ref }) => ({
      at: Math.max(extent(source.span).start, extent(target.span).start),
      key: linkKey(ref),
    })),
  ];
  return (range) =>
    digest(
      items
        .filter(({ at }) => holds(range, at))
        .map(({ key }) => key)
        .sort()
        .join('\n'),
    ).slice(0, 12);
}

export function toRecords({ annotations, decisions }: Work, pass: string): DecisionRecord[] {
  const digestOf = rangeDigests(annotations);
  return [
    ...decisions.rejectedEntities.map(({ entity, model }) => ({
      decision: 'rejectEntity' as const,
      pass,
      model,
      entity,
    })),
    ...decisions.rejectedLinks.map(({ kind, source, type, target, model }) => ({
      decision: 'rejectLink' as const,
      pass,
      model,
      kind,
      source,
      type,
      target,
    })),
    ...decisions.reviewed.map(({ start, end, linkTypes, model }) => ({
      decision: 'reviewed' as const,
      pass,
      model,
      start,
      end,
      linkTypes: [...linkTypes],
      digest: digestOf({ start, end }),
    })),
    ...Object.entries(decisions.unconfirmed).map(([entity, properties]) => ({
      decision: 'unconfirmed' as const,
      pass,
      entity,
      properties: [...properties],
    })),
  ];
}

/** The XML wins wherever the two disagree, as they can after a crash between their saves or an edit in Anafora. */
export function fromRecords(
  file: DecisionsFile | undefined,
  { schema: pass, annotator, progress }: Omit<FileName, 'task'>,
  annotations: Annotations,
): Decisions {
  const of = <K extends DecisionRecord['decision']>(decision: K): Extract<DecisionRecord, { decision: K }>[] =>
    (file?.records ?? []).filter(
      (each): each is Extract<DecisionRecord, { decision: K }> => each.pass === pass && each.decision === decision,
    );
  const entities = new Set(annotations.entities.map(entityKey));
  const links = new Set(resolveLinks(annotations).map(({ ref }) => linkKey(ref)));
  const digestOf = rangeDigests(annotations);
  // Nobody has vouched for the values of a half-saved event, or of a suggestion that Anafora copied into the file.
  const isDoubtful = (entity: Entity): boolean =>
    isMachineMade(entity) ||
    (entity.type === 'EVENT' && !entity.properties.DocTimeRel && entity.id.endsWith(`@${annotator}`));
  const unrecorded = annotations.entities
    .filter((entity) => progress === 'inprogress' && isDoubtful(entity))
    .map((entity): [string, string[]] => [
      entityKey(entity),
      Object.keys(entity.properties).filter((name) => entity.properties[name]),
    ]);
  return {
    rejectedEntities: of('rejectEntity').filter(({ entity }) => !entities.has(entity)),
    rejectedLinks: of('rejectLink').filter((link) => !links.has(linkKey(link))),
    reviewed: of('reviewed').filter((range) => range.digest === digestOf(range)),
    unconfirmed: Object.fromEntries([
      ...unrecorded,
      ...of('unconfirmed')
        .filter(({ entity }) => entities.has(entity))
        .map(({ entity, properties }): [string, string[]] => [entity, properties]),
    ]),
  };
}
