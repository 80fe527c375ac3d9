// Work that was left behind, under the old name, when its note was renamed.
import { existsSync, readdirSync } from 'node:fs';
import { fold } from '../../core/anafora/names';
import { escaped } from '../../core/anafora/xml';
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { unlessRefused } from '../../core/base/refusal';
import { accessOf } from '../../storage/access';
import { digest, LIMITS, readBytes, readXml } from '../../storage/files';
import { moveAside, saveFiles } from '../../storage/save';
import { answersPath, decisionsPath, listedAgain, pathOf, type Task, type TaskFile } from '../files/tasks';
import { readDecisions } from './decisionsFile';
import { respellings } from './placing';

function filesOf({ files }: Task, annotator: string): TaskFile[] {
  return files.filter((file) => file.annotator.normalize() === annotator.normalize());
}

function isBegun(task: Task, annotator: string): boolean {
  return filesOf(task, annotator).length > 0 || existsSync(decisionsPath(task, annotator));
}

/**
 * A task in the same folder that has lost its note, and that this person annotated on this very text. A text that is only
 * alike could be another patient's, from the same template.
 */
export function formerTask(task: Task, annotator: string, text: string): Task | undefined {
  if (isBegun(task, annotator)) return undefined;
  const names = readdirSync(task.folder);
  const ending = `.${annotator}.decisions.jsonl`;
  const decided = names.flatMap((name) => (name.endsWith(ending) ? [name.slice(0, -ending.length)] : []));
  const present = new Set(decided.length > 0 ? names.map(fold) : []);
  const isOfThisText = (name: string): boolean => {
    const recorded = unlessRefused(() => readDecisions(decisionsPath({ ...task, name }, annotator)));
    return respellings(text).some((each) => digest(each) === recorded?.note);
  };
  const name = decided.find(
    (each) => !present.has(fold(each)) && !present.has(fold(`${each}.txt`)) && isOfThisText(each),
  );
  return name === undefined ? undefined : listedAgain({ ...task, name });
}

/** Gold and the pre-annotation come along. Colleagues take their own files. The old ones are kept as `.bak`. */
export function takeOver(former: Task, task: Task, annotator: string): void {
  const owners = [annotator, GOLD, MACHINE].filter((name) => !isBegun(task, name));
  const records = owners
    .flatMap((name) => [answersPath, decisionsPath].map((of) => ({ from: of(former, name), path: of(task, name) })))
    .filter(({ from }) => existsSync(from))
    .map((copy) => ({ ...copy, content: [readBytes(copy.from, LIMITS.xmlBytes)] }));
  // Anafora loads only ids that name their task.
  const [oldId, newId] = [former, task].map(({ name }) => `@${escaped(name)}@`);
  const xml = owners
    .flatMap((name) => filesOf(former, name))
    .map((file) => ({
      from: file.path,
      path: pathOf(task, file),
      content: readXml(file.path).split(oldId).join(newId),
    }));
  const copies = [...xml, ...records];
  saveFiles(copies.map(({ from, path, content }) => ({ path, content, access: accessOf(from) })));
  for (const { from } of copies) moveAside(from);
}
