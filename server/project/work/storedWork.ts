// Between one pass's `Work` and its two files: the annotations of the XML, and the records of the decisions file.
import type { Progress } from '../../core/anafora/names';
import { wasSavedByAnafora, type AnaforaDocument } from '../../core/anafora/read';
import {
  entityKey,
  GOLD,
  isMachineMade,
  linkKey,
  MACHINE,
  resolveLinks,
  type Annotations,
  type Entity,
  type EntityKey,
  type Properties,
} from '../../core/annotation/annotations';
import { propertyOf } from '../../core/annotation/schema';
import { adjudicationName, isAdjudication } from '../../core/annotation/scheme';
import type { Anchor, Dated, Decisions, Remark, Work } from '../../core/annotation/work';
import { extent, firstEndingAfter, fitsText, formatSpan, type Range } from '../../core/text/span';
import { digest } from '../../storage/files';
import type { TaskFile } from '../files/tasks';
import { recordsOf, type DecisionRecord, type DecisionsFile, type RecordOf } from './decisionsFile';

type FileOwner = Pick<TaskFile, 'pass' | 'annotator' | 'progress'> & Partial<Pick<TaskFile, 'schema'>>;

/** What a file's records are listed under. An adjudicator may have annotated the same pass too. */
export function recordName({ pass, annotator, schema = '' }: FileOwner): string {
  return isAdjudication(schema) && annotator !== GOLD ? adjudicationName(pass) : pass.name;
}

/** Digests of the entities and links that belong to a range. A review counts only while its digest matches the XML. */
export function rangeDigests(annotations: Annotations): (range: Range) => string {
  const item = (start: number, key: string): Range & { key: string } => ({ start, end: start + 1, key });
  const items = [
    ...annotations.entities.map((entity) => item(extent(entity.span).start, entityKey(entity))),
    ...resolveLinks(annotations).map(({ source, target, ref }) =>
      item(Math.max(extent(source.span).start, extent(target.span).start), linkKey(ref)),
    ),
  ]
    .filter(({ start }) => !Number.isNaN(start))
    .sort((a, b) => a.start - b.start);
  return ({ start, end }) => {
    const keys = items.slice(firstEndingAfter(items, start), firstEndingAfter(items, end)).map(({ key }) => key);
    return digest(keys.sort().join('\n')).slice(0, 12);
  };
}

/** One for them all, since the digest of a single word would give the word away. */
export function wordsDigest(ranges: readonly Range[], text: string): string {
  return digest(JSON.stringify(ranges.map(({ start, end }) => text.slice(start, end))));
}

export function wordsRecord(entities: readonly Pick<Entity, 'span'>[], pass: string, text: string): DecisionRecord {
  const words = entities.flatMap(({ span }) => (fitsText(span, text) ? span : []));
  return { decision: 'words', pass, spans: formatSpan(words), digest: wordsDigest(words, text) };
}

export function toRecords({ annotations, decisions }: Work, pass: string, text: string): DecisionRecord[] {
  const digestOf = rangeDigests(annotations);
  // Without a record, all the values of a machine's entity are guesses.
  const guessed = new Set([
    ...(Object.keys(decisions.guesses) as EntityKey[]),
    ...annotations.entities.filter(isMachineMade).map(entityKey),
  ]);
  const records: DecisionRecord[] = [];
  for (const { entity, model } of decisions.rejectedEntities)
    records.push({ decision: 'rejectEntity', pass, model, entity });
  for (const { kind, source, type, target, model } of decisions.rejectedLinks)
    records.push({ decision: 'rejectLink', pass, model, kind, source, type, target });
  for (const { start, end, linkTypes, order, at, offered, kept, blind, model } of decisions.reviewed) {
    const review = { start, end, linkTypes, order, at, offered, kept, blind };
    records.push({ decision: 'reviewed', pass, model, ...review, digest: digestOf(review) });
  }
  for (const [entity, after] of Object.entries(decisions.arrivals) as [EntityKey, number][])
    records.push({ decision: 'arrived', pass, entity, after });
  for (const { start, end } of decisions.skipped) records.push({ decision: 'skipped', pass, start, end });
  for (const entity of guessed)
    records.push({ decision: 'guessed', pass, entity, values: decisions.guesses[entity] ?? {} });
  for (const [entity, anchor] of Object.entries(decisions.anchors) as [EntityKey, Anchor][])
    records.push({ decision: 'anchored', pass, entity, anchor });
  if (decisions.dated) records.push({ decision: 'dated', pass, ...decisions.dated });
  for (const remark of decisions.remarks) records.push({ decision: 'remark', pass, ...remark });
  if (decisions.isAssisted) records.push({ decision: 'assisted', pass });
  records.push(wordsRecord(annotations.entities, pass, text));
  return records;
}

/** While a file is in progress, what Anafora copied into it from a pre-annotation keeps its values, under the machine's ids. */
export function annotationsToSave({ annotations, decisions: { guesses } }: Work, progress: Progress): Annotations {
  const restore = (entity: Entity): Entity => {
    const values = progress === 'inprogress' && isMachineMade(entity) && guesses[entityKey(entity)];
    return values ? { ...entity, properties: { ...entity.properties, ...values } } : entity;
  };
  return { ...annotations, entities: annotations.entities.map(restore) };
}

/** How version 1 wrote an event whose span alone was confirmed: with guesses for all but DocTimeRel. */
function looksHalfConfirmed({ id, type, properties }: Entity, annotator: string): boolean {
  const isAsWritten = ([name, value]: [string, string]): boolean => (name === 'DocTimeRel') === (value === '');
  return (
    type === 'EVENT' &&
    id.endsWith(`@${annotator}`) &&
    properties.DocTimeRel === '' &&
    Object.entries(properties).every(isAsWritten)
  );
}

/** Takes the values that nobody confirmed out of the entities. */
function separateGuesses(
  document: AnaforaDocument,
  file: DecisionsFile | undefined,
  owner: FileOwner,
): { entities: Entity[]; guesses: Decisions['guesses'] } {
  const { annotator, progress } = owner;
  const pass = recordName(owner);
  const listed = new Map(recordsOf(file, 'unconfirmed', pass).map(({ entity, properties }) => [entity, properties]));
  const kept = new Map(recordsOf(file, 'guessed', pass).map(({ entity, values }) => [entity, values]));
  const mayBeVersion1 = recordsOf(file, 'words', pass).length === 0 && !wasSavedByAnafora(document);
  const doubtedNames = (entity: Entity, key: EntityKey): readonly string[] => {
    if (listed.has(key)) return listed.get(key) ?? [];
    // Whoever completed the file in Anafora saw the machine's other values, but not those in `<addition>`.
    const isUnseen = (name: string): boolean => Boolean(propertyOf(owner.pass.schema, entity.type, name)?.isAdded);
    if (progress === 'completed')
      return isMachineMade(entity) && annotator !== MACHINE ? Object.keys(entity.properties).filter(isUnseen) : [];
    if (isMachineMade(entity)) return Object.keys(kept.get(key) ?? entity.properties);
    return mayBeVersion1 && looksHalfConfirmed(entity, annotator) ? Object.keys(entity.properties) : [];
  };

  const guesses: Record<string, Properties> = {};
  const entities = document.annotations.entities.map((entity) => {
    const key = entityKey(entity);
    const { properties } = entity;
    const doubted = doubtedNames(entity, key).filter((name) => properties[name]);
    const values = [
      ...Object.entries(kept.get(key) ?? {}).filter(([name]) => !properties[name]),
      ...doubted.map((name) => [name, properties[name]] as const),
    ];
    if (values.length > 0) guesses[key] = Object.fromEntries(values);
    if (doubted.length === 0) return entity;
    return { ...entity, properties: { ...properties, ...Object.fromEntries(doubted.map((name) => [name, ''])) } };
  });
  return { entities, guesses };
}

/** Version 2 gave remarks no ids. One that is made here is saved with the next edit. */
export function idOfRemark({ id, pass, about, start }: RecordOf<'remark'>): string {
  return id ?? `${pass} ${about ?? start}`;
}

export function remarksIn(file: DecisionsFile | undefined, pass: string): Remark[] {
  return recordsOf(file, 'remark', pass).map((record) => {
    const { start, end, about, text } = record;
    return { id: idOfRemark(record), start, end, about, text };
  });
}

export function datedIn(file: DecisionsFile | undefined, pass: string): Dated | undefined {
  return recordsOf(file, 'dated', pass)
    .map(({ date, order, unsure }) => ({ date, order, unsure }))
    .at(0);
}

function rejectionsThatHold(
  annotations: Annotations,
  file: DecisionsFile | undefined,
  pass: string,
): Pick<Decisions, 'rejectedEntities' | 'rejectedLinks'> {
  const [entities, links] = [recordsOf(file, 'rejectEntity', pass), recordsOf(file, 'rejectLink', pass)];
  const entityKeys = new Set(entities.length > 0 ? annotations.entities.map(entityKey) : []);
  const linkKeys = new Set(links.length > 0 ? resolveLinks(annotations).map(({ ref }) => linkKey(ref)) : []);
  return {
    rejectedEntities: entities.filter(({ entity }) => !entityKeys.has(entity)),
    rejectedLinks: links.filter((link) => !linkKeys.has(linkKey(link))),
  };
}

function reviewsThatHold(annotations: Annotations, reviews: readonly RecordOf<'reviewed'>[]): Decisions['reviewed'] {
  if (reviews.length === 0) return [];
  const digestOf = rangeDigests(annotations);
  // Version 2 knew only the links of THYME's form.
  const links = annotations.links.filter(({ form }) => !form);
  const formerOf = links.length < annotations.links.length ? rangeDigests({ ...annotations, links }) : digestOf;
  return reviews.filter((review) => review.digest === digestOf(review) || review.digest === formerOf(review));
}

/** The XML wins wherever the two disagree, as they can after a crash between their saves or an edit in Anafora. */
export function workOf(document: AnaforaDocument, file: DecisionsFile | undefined, name: FileOwner): Work {
  const { progress } = name;
  const pass = recordName(name);
  const { entities, guesses } = separateGuesses(document, file, name);
  const annotations = { ...document.annotations, entities };
  return {
    annotations,
    decisions: {
      ...rejectionsThatHold(annotations, file, pass),
      reviewed: reviewsThatHold(annotations, recordsOf(file, 'reviewed', pass)),
      arrivals: Object.fromEntries(recordsOf(file, 'arrived', pass).map(({ entity, after }) => [entity, after])),
      skipped: progress === 'completed' ? recordsOf(file, 'skipped', pass) : [],
      guesses,
      anchors: Object.fromEntries(recordsOf(file, 'anchored', pass).map(({ entity, anchor }) => [entity, anchor])),
      dated: datedIn(file, pass),
      remarks: remarksIn(file, pass),
      isAssisted: recordsOf(file, 'assisted', pass).length > 0 || undefined,
    },
  };
}
