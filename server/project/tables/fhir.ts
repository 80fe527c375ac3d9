// FHIR's DocumentReference, one to a line or in a Bundle: https://hl7.org/fhir/R4/documentreference.html
import { statSync } from 'node:fs';
import { MIMEType } from 'node:util';
import * as z from 'zod';
import { Refusal, unlessRefused } from '../../core/base/refusal';
import { decodeNote, unreadable } from '../../storage/files';
import { ifPossible } from '../../storage/retry';
import { NO_OBJECT, parseObject } from './jsonLines';
import { inTurns, type Table, type TableOptions, type TableRow } from './table';
import { forEachLine, piecesOf, startOf } from './tableText';

const MOST_BUNDLE_MEGABYTES = 100;
const COLUMNS = { text: 'content', id: 'id', patient: 'subject', date: 'date' };
/** A document's attachments are one text in several formats. The best comes first. */
const TEXT_TYPES = ['text/plain', 'text/html', 'application/xhtml+xml', 'text/rtf', 'application/rtf'];
const PATIENT =
  /(?:^|\/)Patient\/([^/]+)(?:\/_history\/.*)?$|^Patient\?identifier=(?:.*\|)?(.+)$|^urn:(?:uuid|oid):(.+)$/;

const text = z.string().optional();
const Attachment = z.object({ contentType: text, data: text, creation: text });
const Document = z.object({
  id: text,
  status: text,
  docStatus: text,
  date: text,
  subject: z.object({ reference: text, identifier: z.object({ value: text }).optional() }).optional(),
  context: z.object({ period: z.object({ start: text }).optional() }).catch({}),
  content: z.array(z.object({ attachment: Attachment })),
});
const Resource = z.looseObject({ resourceType: z.string(), id: text });
const Bundle = z.object({
  resourceType: z.literal('Bundle'),
  entry: z.array(z.object({ fullUrl: text, resource: Resource.optional() })).default([]),
});

interface Entry {
  readonly resource?: Record<string, unknown>;
  readonly fullUrl?: string;
  /** The ids of the Bundle's resources, by the addresses that its references use. */
  readonly ids?: ReadonlyMap<string | undefined, string | undefined>;
}

function entriesOf(resource: Entry['resource']): Entry[] {
  const entries = Bundle.safeParse(resource).data?.entry.filter((entry) => entry.resource);
  if (!entries) return [{ resource }];
  const ids = new Map(entries.map((entry) => [entry.fullUrl, entry.resource?.id]));
  return entries.flatMap((entry) =>
    entry.resource?.resourceType === 'Bundle' ? entriesOf(entry.resource) : [{ ...entry, ids }],
  );
}

function patientOf({ subject = {} }: z.infer<typeof Document>, ids: Entry['ids']): string {
  const { reference, identifier } = subject;
  if (reference === undefined) return identifier?.value ?? '';
  const named = PATIENT.exec(reference)?.slice(1).find(Boolean);
  if (!named) throw new Refusal('has a subject that is no reference to a Patient');
  return ids?.get(reference) ?? named;
}

function textOf({ content }: z.infer<typeof Document>): string {
  const inline = content.flatMap(({ attachment: { contentType = 'text/plain', data } }) => {
    const type = ifPossible(() => new MIMEType(contentType));
    return data && type && TEXT_TYPES.includes(type.essence) ? [{ type, data: data.replace(/\s/g, '') }] : [];
  });
  const best = TEXT_TYPES.find((name) => inline.some(({ type }) => type.essence === name));
  const [first, ...others] = inline.filter(({ type }) => type.essence === best);
  if (!best) throw new Refusal('has no plain text, HTML or RTF inline. What it only links to is not fetched');
  if (others.some(({ data }) => data !== first.data)) throw new Refusal('has several texts of one type');
  if (!z.base64().safeParse(first.data).success) throw new Refusal('has data that is not whole base64');
  const charset = first.type.params.get('charset') ?? 'utf-8';
  const decoded = unlessRefused(() => decodeNote(Buffer.from(first.data, 'base64'), '', charset));
  if (decoded === undefined) throw new Refusal('has a text that is not in its charset, which by default is UTF-8');
  return best.includes('html') ? `<html>${decoded}</html>` : decoded;
}

/** Undefined for a document that its source has withdrawn. */
function cellsOf({ resource, fullUrl, ids }: Entry): string[] | undefined {
  if (!resource) throw new Refusal(NO_OBJECT);
  const { data: document, error } = Document.safeParse(resource);
  if (error) throw new Refusal(`has no valid ${error.issues[0].path.join('.')}`);
  if ([document.status, document.docStatus].some((status) => status === 'entered-in-error' || status === 'superseded'))
    return undefined;
  const id = document.id ?? fullUrl?.split(/[:/]/).at(-1);
  const date = document.date ?? document.content.at(0)?.attachment.creation ?? document.context.period?.start;
  return [textOf(document), id ?? '', patientOf(document, ids), date ?? ''];
}

async function readBundle(path: string, encoding?: string): Promise<Entry[]> {
  if (statSync(path).size > MOST_BUNDLE_MEGABYTES * 2 ** 20)
    throw unreadable(path, `it is larger than the limit of ${MOST_BUNDLE_MEGABYTES} MB for a Bundle. NDJSON has none`);
  let json = '';
  for await (const piece of piecesOf(path, encoding)) json += piece;
  const resource = parseObject(json);
  if (!resource) throw unreadable(path, `it ${NO_OBJECT}, nor has it one on each line`);
  return entriesOf(resource);
}

export async function fhirTable(path: string, { encoding }: TableOptions): Promise<Table> {
  const [firstLine, ...rest] = (await startOf(path, encoding)).trim().split('\n');
  const hasLines = /\.(?:ndjson|jsonl)$/i.test(path) || (rest.length > 0 && parseObject(firstLine));
  const bundle = hasLines ? undefined : await readBundle(path, encoding);
  const warnings = new Set<string>();
  const nameOf = (number: number): string => `Resource ${number}`;

  const forEachRow = async (visit: (row: TableRow) => void): Promise<void> => {
    let [number, others] = [0, 0];
    const take = (entry: Entry): void => {
      number++;
      const type = entry.resource?.resourceType;
      if (type === 'Bundle') return visit({ number, cells: [], fault: 'is no valid Bundle' });
      if (entry.resource && type !== 'DocumentReference') return void others++;
      let row: TableRow | undefined;
      try {
        const cells = cellsOf(entry);
        row = cells && { number, cells };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        row = { number, cells: [], fault: error.message };
      }
      if (row) visit(row);
      else warnings.add(`${nameOf(number)} is superseded or was entered in error, and is passed over.`);
    };
    if (bundle) await inTurns(bundle, take);
    else await forEachLine(path, encoding, (line) => entriesOf(parseObject(line)).forEach(take));
    if (others === number) throw unreadable(path, 'it has no DocumentReference');
    if (others > 0) warnings.add(`Resources that are no DocumentReference are passed over: ${others}.`);
  };
  return { path, kind: 'fixed', header: Object.values(COLUMNS), columns: COLUMNS, warnings, nameOf, forEachRow };
}
