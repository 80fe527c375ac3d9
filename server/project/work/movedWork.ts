// All of one person's work on a note, moved to its changed text. One decisions file serves every pass, so all move together.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { moveAnafora } from '../../core/anafora/move';
import { readAnafora, type AnaforaDocument } from '../../core/anafora/read';
import {
  GOLD,
  MACHINE,
  NO_ANNOTATIONS,
  ownerOf,
  type EntityKey,
  type LinkRef,
} from '../../core/annotation/annotations';
import { misalignment } from '../../core/annotation/checks';
import { sentenceAt, sentencesOf } from '../../core/text/sentences';
import { firstEndingAfter, formatSpan, overlaps, parseSpan, type Range, type Span } from '../../core/text/span';
import { LIMITS, readAnaforaFile } from '../../storage/files';
import { copyAside, saveFiles } from '../../storage/save';
import { decisionsPath, type Task, type TaskFile } from '../files/tasks';
import type { Basis } from './basis';
import { answersDigest } from './compared';
import { formatDecisions, readDecisions, type DecisionRecord, type DecisionsFile } from './decisionsFile';
import { headerOf, type NoteText } from './noteText';
import { placeOf, placeOn, type Placing } from './placing';
import { idOfRemark, rangeDigests, recordName, wordsDigest } from './storedWork';

export interface MovedWork {
  readonly annotator: string;
  /** The decisions as they are on disk. */
  readonly recorded: DecisionsFile | undefined;
  /** Without decisions, what shows that the files are of another text. */
  readonly misfit?: string;
  readonly placing: Placing;
  readonly files: readonly { readonly file: TaskFile; readonly document: AnaforaDocument }[];
  readonly records: readonly DecisionRecord[];
  /** How many entities and links have a place, and how many have none. */
  readonly kept: number;
  readonly lost: number;
  /** The sentences that did not stand in the earlier text. */
  readonly changed: readonly Range[];
  /** Those, and the ones that lost a link. A completed file records them as skipped. */
  readonly reopened: readonly Range[];
}

export function isInDoubt({ placing }: MovedWork): boolean {
  return placing.doubtful.length > 0;
}

/** A pre-annotation with gold's items is a copy of gold, and lies on gold's text. */
export function keeperOf({ annotator }: TaskFile, { annotations }: AnaforaDocument): string {
  return annotator === MACHINE && annotations.entities.some(({ id }) => ownerOf(id) === GOLD) ? GOLD : annotator;
}

function spanMover(placing: Placing): (span: Span) => Span | undefined {
  return (span) => {
    const moved = span.flatMap((range) => placeOf(placing, range) ?? []);
    return moved.length === span.length ? moved : undefined;
  };
}

/** The fields of a record that hold an entity's key or a link's. */
const KEY_FIELDS = ['entity', 'source', 'target', 'anchor', 'about'];

/** A record about what has no place is dropped, but for a comment, which goes to where the change is. */
function moveRecord(
  record: DecisionRecord,
  placing: Placing,
  text: string,
  sentences: readonly Range[],
): DecisionRecord[] {
  const moveSpan = spanMover(placing);
  const moveKey = (key: string): string | undefined => {
    const parts = key.split(/(?<=@)([\d,;]+)(?=\||$)/).map((part, i) => {
      const span = i % 2 === 1 && moveSpan(parseSpan(part));
      return span === false ? part : span && formatSpan(span);
    });
    return parts.includes(undefined) ? undefined : parts.join('');
  };
  if (record.decision === 'words') {
    const words = parseSpan(record.spans).flatMap((range) => placeOf(placing, range) ?? []);
    return [{ ...record, spans: formatSpan(words), digest: wordsDigest(words, text) }];
  }
  if (record.decision === 'dated')
    return [{ ...record, unsure: record.unsure.flatMap((key) => moveKey(key) ?? []) as EntityKey[] }];
  const moveBasis = (basis: Basis): Basis =>
    Object.fromEntries(
      Object.entries(basis).flatMap(([key, values]) => {
        const moved = moveKey(key);
        return moved ? [[moved, values]] : [];
      }),
    );
  if (record.decision === 'basis') return [{ ...record, entities: moveBasis(record.entities) }];
  if (record.decision === 'compared' && record.answers) {
    const links = record.answers.links.flatMap((link) => {
      const [source, target] = [link.source, link.target].map(moveKey);
      return source && target ? [{ ...link, source, target } as LinkRef] : [];
    });
    const answers = { entities: moveBasis(record.answers.entities), links };
    // So the annotator's file counts as compared once it is moved too.
    return [{ ...record, answers, digest: answersDigest(answers) }];
  }
  const keys = Object.entries(record).flatMap(([field, key]) =>
    KEY_FIELDS.includes(field) && typeof key === 'string' ? [[field, moveKey(key)] as const] : [],
  );
  const range = 'start' in record ? placing.map.move(record) : {};
  const moved = { ...record, ...Object.fromEntries(keys), ...range };
  if (record.decision !== 'remark') return range && keys.every(([, key]) => key) ? [moved] : [];
  const { start = 0, end = 0 } =
    placing.map.move(record) ?? sentences.at(sentenceAt(sentences, placing.map.changeAt(record))) ?? {};
  return [{ ...moved, id: idOfRemark(record), start, end } as DecisionRecord];
}

/** Without decisions, only a file whose spans plainly miss the text is taken to be of another. */
export function moveWork(task: Task, annotator: string, text: string): MovedWork {
  const recorded = readDecisions(decisionsPath(task, annotator));
  const stored = task.files
    .filter(
      (file) =>
        file.annotator.normalize() === annotator.normalize() || (annotator === GOLD && file.annotator === MACHINE),
    )
    .map((file) => {
      const copy = recorded?.movingFrom?.[basename(file.path)];
      return { file, old: readAnaforaFile(copy ? join(task.folder, basename(copy)) : file.path, file.pass.schema) };
    })
    .filter(({ file, old }) => keeperOf(file, old).normalize() === annotator.normalize())
    .filter(({ old }) => recorded?.note || misalignment(old.annotations, text));
  const entities = stored.flatMap(({ old }) => old.annotations.entities);
  const placing = placeOn(text, recorded?.note ? recorded : undefined, entities);
  const moveSpan = spanMover(placing);
  const files = stored.map(({ file, old }) => {
    const moved = moveAnafora(old, moveSpan, file.pass.schema);
    return { ...moved, file, old, document: readAnafora(moved.xml, file.path, file.pass.schema) };
  });
  const own = files.filter(({ file }) => file.annotator !== MACHINE);

  const sentences = sentencesOf(text);
  const changed = new Set(sentences.filter((sentence) => !placing.map.stood(sentence)));
  const looseEnds = own
    .flatMap(({ lostLinks }) => lostLinks.flatMap(({ source, target }) => [source, target]))
    .flatMap(({ span }) => moveSpan(span) ?? []);
  const unlinked = new Set(looseEnds.map((range) => sentenceAt(sentences, range.start)));
  const reopened = sentences.filter((sentence, i) => (changed.has(sentence) && sentence.annotated) || unlinked.has(i));
  const isReopened = (range: Range): boolean => {
    const next = reopened.at(firstEndingAfter(reopened, range.start));
    return next !== undefined && overlaps(next, range);
  };

  // Where a file stands both in progress and completed, the records are of the completed one.
  const byPass = new Map(
    own
      .toSorted((a, b) => Number(a.file.progress === 'completed') - Number(b.file.progress === 'completed'))
      .map(({ file, old, document }) => [
        recordName(file),
        { file, digests: [old, document].map(({ annotations }) => rangeDigests(annotations)) },
      ]),
  );
  const records = (recorded?.records ?? []).flatMap((record) =>
    moveRecord(record, placing, text, sentences).flatMap((moved): DecisionRecord[] => {
      if (moved.decision === 'skipped') return isReopened(moved) ? [] : [moved];
      if (moved.decision !== 'reviewed' || record.decision !== 'reviewed') return [moved];
      const [before, after = before] = byPass.get(record.pass)?.digests ?? [rangeDigests(NO_ANNOTATIONS)];
      return record.digest === before(record) && !isReopened(moved) ? [{ ...moved, digest: after(moved) }] : [];
    }),
  );
  for (const [pass, { file }] of byPass)
    for (const { start, end } of file.progress === 'completed' ? reopened : [])
      records.push({ decision: 'skipped', pass, start, end });

  return {
    annotator,
    recorded,
    misfit: recorded ? undefined : misalignment({ entities, links: [] }, text),
    placing,
    files,
    records,
    kept: own.reduce((sum, { kept }) => sum + kept, 0),
    lost: own.reduce((sum, { lostEntities, lostLinks }) => sum + lostEntities.length + lostLinks.length, 0),
    changed: [...changed],
    reopened,
  };
}

/**
 * Returns the paths of the old files' copies. The decisions name those until every file is in place, so that after a crash
 * the move starts again from them, and nothing is moved twice.
 */
export function saveMovedWork(
  task: Task,
  { annotator, recorded, files, records }: MovedWork,
  note: NoteText,
): string[] {
  const path = decisionsPath(task, annotator);
  const copies = files.map(({ file }) => {
    const name = basename(file.path);
    return [name, recorded?.movingFrom?.[name] ?? basename(copyAside(file.path))] as const;
  });
  const decisionsCopy = existsSync(path) && !recorded?.movingFrom ? [copyAside(path)] : [];
  const moving = { note: '', records: [], ...recorded, movingFrom: Object.fromEntries(copies) };
  saveFiles([
    { path, content: formatDecisions(moving), madeFrom: task.notePath },
    ...files.map(({ file, document }) => ({ path: file.path, content: document.xml, limit: LIMITS.xmlBytes })),
    { path, content: formatDecisions({ ...headerOf(note), records }), madeFrom: task.notePath, limit: LIMITS.xmlBytes },
  ]);
  return [...copies.map(([, copy]) => join(task.folder, copy)), ...decisionsCopy];
}
