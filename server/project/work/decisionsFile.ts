// <note>.<annotator>.decisions.jsonl, described in docs/formats.md. It holds no note text, but for what a person types.
import * as z from 'zod';
import { existsSync } from 'node:fs';
import { entityKeySchema, itemKeySchema, linkRefSchema } from '../../core/annotation/keys';
import { DOCUMENT } from '../../core/annotation/work';
import type { Fingerprint } from '../../core/text/textMap';
import { digest } from '../../storage/files';
import { jsonLines, readJsonLines } from '../../storage/jsonLines';

const VERSION = 3;

const range = { start: z.int(), end: z.int() };

const header = z.object({
  format: z.literal('chronolens-decisions'),
  version: z.literal([1, 2, VERSION], 'this release reads versions 1 to 3; a later version needs a later Chronolens'),
  note: z.string(),
  encoding: z.string().optional(),
  fingerprint: z
    .object({ blocks: z.array(z.object(range)), passages: z.array(z.object({ ...range, digest: z.string() })) })
    .optional(),
  movingFrom: z.record(z.string(), z.string()).optional(),
});

const common = { pass: z.string(), model: z.string().optional() };
const record = z.discriminatedUnion('decision', [
  z.object({ decision: z.literal('rejectEntity'), ...common, entity: entityKeySchema }),
  z.object({
    decision: z.literal('rejectLink'),
    ...common,
    ...linkRefSchema.shape,
  }),
  z.object({
    decision: z.literal('reviewed'),
    ...common,
    ...range,
    linkTypes: z.array(z.string()).readonly(),
    order: z.int().default(0),
    at: z.iso.datetime().optional(),
    offered: z.int().optional(),
    kept: z.int().optional(),
    blind: z.boolean().optional(),
    digest: z.string(),
  }),
  z.object({ decision: z.literal('arrived'), ...common, entity: entityKeySchema, after: z.int() }),
  z.object({ decision: z.literal('skipped'), ...common, ...range }),
  z.object({
    decision: z.literal('guessed'),
    ...common,
    entity: entityKeySchema,
    values: z.record(z.string(), z.string()),
  }),
  z.object({
    decision: z.literal('anchored'),
    ...common,
    entity: entityKeySchema,
    anchor: z.union([z.literal(DOCUMENT), entityKeySchema]),
  }),
  z.object({
    decision: z.literal('dated'),
    ...common,
    date: z.iso.date().optional(),
    order: z.enum(['month-first', 'day-first']),
    unsure: z.array(entityKeySchema).readonly(),
  }),
  z.object({
    decision: z.literal('remark'),
    ...common,
    id: z.string().optional(),
    ...range,
    about: itemKeySchema.optional(),
    text: z.string(),
  }),
  z.object({ decision: z.literal('assisted'), ...common }),
  z.object({ decision: z.literal('basis'), ...common, entities: z.record(z.string(), z.string()) }),
  z.object({
    decision: z.literal('compared'),
    ...common,
    annotator: z.string(),
    digest: z.string(),
    bytes: z.string(),
    stamp: z.string(),
    declined: z.boolean().optional(),
    answers: z
      .object({ entities: z.record(z.string(), z.string()), links: z.array(linkRefSchema).readonly() })
      .optional(),
  }),
  z.object({ decision: z.literal('round'), ...common, sides: z.tuple([z.string(), z.string()]).readonly() }),
  z.object({ decision: z.literal('words'), ...common, spans: z.string(), digest: z.string() }),
  // Written by version 1, and carried along until its pass is next saved.
  z.object({ decision: z.literal('unconfirmed'), ...common, entity: entityKeySchema, properties: z.array(z.string()) }),
]);

export type DecisionRecord = z.infer<typeof record>;
export type RecordOf<K extends DecisionRecord['decision']> = Extract<DecisionRecord, { decision: K }>;

export interface DecisionsFile {
  /** The digest of the note's text. */
  readonly note: string;
  /** The one that the text was read in. Version 1 did not say. */
  readonly encoding?: string;
  /** Versions 1 and 2 have none. */
  readonly fingerprint?: Fingerprint;
  /** While the work is being moved to a changed text: by each Anafora file's name, that of its copy from before. */
  readonly movingFrom?: Readonly<Record<string, string>>;
  readonly records: readonly DecisionRecord[];
}

/** Whether these decisions, and the Anafora files that go with them, count their offsets in this text. */
export function isOfText({ note, movingFrom }: DecisionsFile, text: string): boolean {
  return note === digest(text) && !movingFrom;
}

export function readDecisions(path: string): DecisionsFile | undefined {
  if (!existsSync(path)) return undefined;
  const { note, encoding, fingerprint, movingFrom, records } = readJsonLines(path, header, record);
  return { note, encoding, fingerprint, movingFrom, records };
}

export function formatDecisions({ records, ...about }: DecisionsFile): string {
  return jsonLines([{ format: 'chronolens-decisions', version: VERSION, ...about }, ...records]);
}

/** Of one pass, or else of all. */
export function recordsOf<K extends DecisionRecord['decision']>(
  file: DecisionsFile | undefined,
  decision: K,
  pass?: string,
): RecordOf<K>[] {
  return (file?.records ?? []).filter(
    (each): each is RecordOf<K> => each.decision === decision && (pass === undefined || each.pass === pass),
  );
}
