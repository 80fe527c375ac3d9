// Throwaway workspaces for the benchmarks, which never write beside their data.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EMPTY_DOCUMENT } from '../server/core/anafora/read';
import { writeAnafora } from '../server/core/anafora/write';
import { Scheme } from '../server/core/annotation/scheme';
import { OpenNote } from '../server/editor/session/openNote';
import type { LabelledNote } from '../server/model/network/targets';
import type { Predictor } from '../server/model/runtime/predictor';
import { gatherLabels } from '../server/project/learning/labelled';
import { Project } from '../server/project/project';
import { parseSettings } from '../server/project/settings';
import type { Suggester } from '../server/project/suggestions/modelSource';
import type { Surroundings } from '../server/project/suggestions/sources';

export const ANNOTATOR = 'script';

const root = mkdtempSync(join(tmpdir(), 'chronolens-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

export function scratchFolder(): string {
  return mkdtempSync(join(root, 'workspace-'));
}

export async function readGold(folder: string): Promise<LabelledNote[]> {
  return (await gatherLabels(Project.open([folder]))).finished;
}

export function addNote(folder: string, { name, text }: { name: string; text: string }): string {
  mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, name, name), text);
  return join(folder, name, name);
}

export function addGoldNote(folder: string, note: LabelledNote): void {
  const file = `${addNote(folder, note)}.${Scheme.of([], '').pass.name}.gold.completed.xml`;
  writeFileSync(file, writeAnafora(EMPTY_DOCUMENT, note.annotations));
}

export function openWith(
  model: { readonly predictor: Predictor },
  path: string,
  { blind = false, ...around }: Surroundings & { blind?: boolean } = {},
): OpenNote {
  const settings = parseSettings({ annotator: ANNOTATOR, blind });
  return new OpenNote({ path }, settings, suggesterOf(model), undefined, undefined, undefined, () =>
    Promise.resolve(around),
  );
}

export function printJson(report: object): void {
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === 'number' ? Number(value.toFixed(3)) : value;
  console.log(JSON.stringify(report, rounded, 2));
}

/** For a model in this process. */
export function suggesterOf(model: { readonly predictor: Predictor }): Suggester {
  return {
    describe: () => Promise.resolve(model.predictor.model.config),
    tag: (text, ask) => model.predictor.tag(text, ask),
    relate: (text, mentions, ask) => model.predictor.relate(text, mentions, ask),
  };
}
