import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { afterAll, afterEach } from 'vitest';
import { EMPTY_DOCUMENT, readAnafora } from '../../server/core/anafora/read';
import { writeAnafora } from '../../server/core/anafora/write';
import { resolveLinks, withIds } from '../../server/core/annotation/annotations';
import { parseMarkup } from '../../server/core/annotation/markup';
import { spanText } from '../../server/core/text/span';

/** Reference data that is not part of the project. Tests that read it are skipped where it is absent. */
export const DATA = resolve('../shared/data');
export const hasData = existsSync(DATA);
export const CLI = resolve('dist/cli.js');

const root = mkdtempSync(join(tmpdir(), 'chronolens-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

// Vitest gives up on a worker that runs synchronous tests for a minute without answering.
afterEach(() => setImmediate());

export function scratch() {
  return mkdtempSync(join(root, 'case-'));
}

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function xmlOf(markup, task, annotator) {
  const { annotations } = parseMarkup(markup, task);
  return writeAnafora(
    EMPTY_DOCUMENT,
    withIds(
      annotations.entities,
      resolveLinks(annotations).map(({ ref }) => ref),
      { task, annotator },
    ),
  );
}

/** An Anafora task folder. `files` maps `Schema.annotator.progress` to markup. Returns the note's path. */
export function makeTask(folder, name, markup, files = {}) {
  for (const [parts, content] of Object.entries(files))
    put(join(folder, name, `${name}.${parts}.xml`), xmlOf(content, name, parts.split('.')[1]));
  return put(join(folder, name, name), parseMarkup(markup).text);
}

export const GOLD = 'Temporal-Relation.gold.completed';

export function readAnnotations(path) {
  return readAnafora(readFileSync(path, 'utf8'), path).annotations;
}

export function sayLinks(annotations, text) {
  return resolveLinks(annotations).map(
    ({ source, link, target }) => `${spanText(source.span, text)} ${link.type} ${spanText(target.span, text)}`,
  );
}

export function sayEntities({ entities }, text) {
  return entities.map((entity) => spanText(entity.span, text));
}

/** Every file of a folder with its content. */
export function snapshot(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files
      .map((file) => join(file.parentPath ?? file.path, file.name))
      .sort()
      .map((path) => [path.slice(folder.length + 1), readFileSync(path, 'latin1')]),
  );
}

/** Extra certificates and the software GPU of the WebGPU tests would each only slow a process's start. */
export const QUICK_START = { NODE_EXTRA_CA_CERTS: undefined, VK_ICD_FILENAMES: undefined };

export function cli(...values) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...values], {
    encoding: 'utf8',
    env: { ...process.env, ...QUICK_START },
  });
  return { status, stdout, stderr };
}
