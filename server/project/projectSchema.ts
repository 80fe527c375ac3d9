import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readSchema, temporalSchemaFiles } from '../anafora/schemaFile';
import { THYME, type Schema, type TypeSchema } from '../annotation/schema';
import { readXml } from '../storage/files';

/** The Temporal schema of the Anafora project that holds this folder, else THYME's. */
export function schemaFor(folder: string): Schema {
  const setting = join(folder, '.setting.xml');
  if (!existsSync(setting)) return dirname(folder) === folder ? THYME : schemaFor(dirname(folder));
  const schemas = temporalSchemaFiles(readXml(setting), setting)
    .map((name) => join(folder, '.schema', name))
    .map((path) => readSchema(readXml(path), path));
  const merge = (types: TypeSchema[]): TypeSchema[] => [...new Map(types.map((type) => [type.type, type])).values()];
  if (schemas.length === 0) return THYME;
  return {
    entities: merge(schemas.flatMap(({ entities }) => entities)),
    relations: merge(schemas.flatMap(({ relations }) => relations)),
  };
}
