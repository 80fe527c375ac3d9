// Anafora saves without looking, so it can write an old copy over newer work. What is removed so is kept in a file.
import { existsSync } from 'node:fs';
import { describeLoss } from '../../core/anafora/losses';
import { EMPTY_DOCUMENT, readAnafora } from '../../core/anafora/read';
import { linkKey } from '../../core/annotation/annotations';
import { plural } from '../../core/base/plural';
import { unlessRefused } from '../../core/base/refusal';
import { formatDecisions, readDecisions, recordsOf, type DecisionsFile } from '../../project/work/decisionsFile';
import type { Access } from '../../storage/access';
import { readAnaforaFile } from '../../storage/files';
import { backupPath, moveAside, saveFiles } from '../../storage/save';
import type { OwnFiles } from './ownFiles';

/** An annotator's two files at one moment. */
export interface Saved {
  readonly path: string;
  readonly xml: string;
  readonly decisions?: DecisionsFile;
  readonly access?: Access;
}

export interface Rescue {
  /** Such as "3 annotations". */
  readonly loss: string;
  readonly saved: Saved;
  readonly decisionsPath: string;
}

/** What the person decided, without the digests that follow the annotations. */
function decided(file: DecisionsFile | undefined): string[] {
  return [
    ...recordsOf(file, 'rejectEntity').map(({ pass, entity }) => `${pass} ${entity}`),
    ...recordsOf(file, 'rejectLink').map((link) => `${link.pass} ${linkKey(link)}`),
    ...recordsOf(file, 'reviewed').map(({ pass, start, end }) => `${pass} ${start},${end}`),
  ];
}

/** Compares what we saved with what is on disk now. */
export function findLoss(saved: Saved, files: OwnFiles): Rescue | undefined {
  const path = existsSync(files.completed) ? files.completed : files.inprogress;
  const document = unlessRefused(() => readAnaforaFile(path)) ?? EMPTY_DOCUMENT;
  const kept = new Set(decided(unlessRefused(() => readDecisions(files.decisions))));
  const lostDecisions = decided(saved.decisions).filter((decision) => !kept.has(decision)).length;
  const loss =
    describeLoss(readAnafora(saved.xml, saved.path), document) ??
    (lostDecisions > 0 && plural(lostDecisions, 'decision'));
  return loss ? { loss, saved, decisionsPath: files.decisions } : undefined;
}

/** Returns the names of the copies. */
export function keep({ saved: { path, xml, decisions, access }, decisionsPath }: Rescue): string[] {
  const copies = [{ path: backupPath(path), content: xml, access }];
  if (decisions) copies.push({ path: backupPath(decisionsPath), content: formatDecisions(decisions), access });
  saveFiles(copies);
  return copies.map((copy) => copy.path);
}

/** For files that cannot be read any more, and so cannot be edited back. They are kept beside. */
export function putBack({ path, xml, decisions, access }: Saved, files: OwnFiles): void {
  for (const other of [files.inprogress, files.completed, files.decisions]) if (existsSync(other)) moveAside(other);
  saveFiles([
    { path, content: xml, access },
    { path: files.decisions, content: decisions && formatDecisions(decisions), access },
  ]);
}
