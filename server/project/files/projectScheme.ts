// The scheme of the Anafora project that holds a folder, else THYME's.
import { join, relative, sep } from 'node:path';
import { readdirSync } from 'node:fs';
import { readModes, readSchema, unwritablePart, type ModeSetting } from '../../core/anafora/schemaFile';
import { withExperiencer } from '../../core/annotation/experiencer';
import { THYME, type TypeSchema } from '../../core/annotation/schema';
import { Scheme, type Mode } from '../../core/annotation/scheme';
import { messageOf } from '../../core/base/errors';
import { readXml, stampOf } from '../../storage/files';
import { ifPossible } from '../../storage/retry';
import { folderWith } from './ancestors';

export const SETTINGS_FILE = '.setting.xml';

/** A file that cannot be read blocks this mode alone. */
function readMode({ files, ...mode }: ModeSetting, root: string): Mode {
  if (files.length === 0) return { ...mode, schema: THYME };
  const byType = (types: TypeSchema[]): TypeSchema[] => [...new Map(types.map((type) => [type.type, type])).values()];
  try {
    const paths = files.map((name) => join(root, '.schema', name));
    const parts = paths.map((path) => readSchema(readXml(path), path));
    return {
      ...mode,
      schema: withExperiencer({
        entities: byType(parts.flatMap(({ entities }) => entities)),
        relations: byType(parts.flatMap(({ relations }) => relations)),
      }),
      problem: parts.map((part, i) => unwritablePart(part, paths[i])).find(Boolean),
    };
  } catch (error) {
    return { ...mode, schema: { entities: [], relations: [] }, problem: messageOf(error) };
  }
}

/** Changes whenever the settings or a schema file that hold for this folder do. */
export function schemesStamp(folder: string): string {
  const root = folderWith(SETTINGS_FILE, folder);
  if (!root) return '';
  const names = ifPossible(() => readdirSync(join(root, '.schema'))) ?? [];
  return [SETTINGS_FILE, ...names.map((name) => join('.schema', name))].map((path) => stampOf(join(root, path))).join();
}

/** Reads each project's files once, so it serves one listing or one opening of a note. */
export class Schemes {
  private readonly byProject = new Map<string, Scheme>();
  private readonly roots = new Map<string, string | undefined>();

  /** `pass` is the one that was asked for, if any. */
  constructor(private readonly pass: string = '') {}

  /** Never throws: what cannot be read is the `problem` of the passes that need it. */
  of(folder: string): Scheme {
    const root = folderWith(SETTINGS_FILE, folder, this.roots);
    const [project] = root ? relative(root, folder).split(sep) : [''];
    const key = root ? join(root, project) : '';
    const scheme = this.byProject.get(key) ?? (root ? this.read(root, project) : Scheme.of([], this.pass));
    this.byProject.set(key, scheme);
    return scheme;
  }

  private read(root: string, project: string): Scheme {
    const path = join(root, SETTINGS_FILE);
    try {
      const modes = readModes(readXml(path), path, project).map((mode) => readMode(mode, root));
      return Scheme.of(modes, this.pass);
    } catch (error) {
      return Scheme.blocked(messageOf(error), this.pass);
    }
  }
}
