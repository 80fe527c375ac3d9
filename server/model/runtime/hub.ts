// Finds the base model that the user named: a folder, or a model on Hugging Face, which is downloaded once.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '../../core/base/errors';
import { Refusal, succeeds } from '../../core/base/refusal';
import { makeFolder, removeLeftovers, saveFiles } from '../../storage/save';
import { download, type Receiver } from './download';
import { cachePath } from './install';
import { loadBase, readBase } from './modelFolder';

const HUB_ID = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

/** Where a Hugging Face model's files are kept on this machine. */
export function cacheOf(id: string): string {
  return cachePath(id.replace('/', '--'));
}

/** Undefined if the model has no such file. */
export function fetchFile<T>(id: string, name: string, receive: Receiver<T>): Promise<T | undefined> {
  const { HF_ENDPOINT: mirror, HF_TOKEN: token } = process.env;
  const endpoint = (mirror || 'https://huggingface.co').replace(/\/$/, '');
  if (!/^https?:/i.test(endpoint) || !URL.canParse(endpoint))
    throw new Error('HF_ENDPOINT is not an address such as https://huggingface.co');
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  return download(new URL(`${endpoint}/${id}/resolve/main/${name}`), name, headers, receive);
}

/** The files that loading the model asks for, in that order, so the weights come last. Those that it lacks are undefined. */
async function fetchModel(id: string): Promise<Map<string, Buffer | undefined>> {
  const files = new Map<string, Buffer | undefined>();
  await readBase(async (name) => {
    if (!files.has(name)) files.set(name, await fetchFile(id, name, buffer));
    if (!files.get('config.json')) throw new Error('Hugging Face has no public model of that name');
    return files.get(name);
  }, id);
  return files;
}

/** The folder of a base model, given as a folder or as a Hugging Face name. A download is kept only while it loads. */
export async function locateBase(source: string, onDownload: (id: string) => void = () => undefined): Promise<string> {
  if (existsSync(source) && !statSync(source).isDirectory())
    throw new Refusal('A model is a folder, and this is a file.', {
      file: source,
      advice: 'Name the folder that holds it.',
    });
  if (existsSync(source)) return source;
  if (!HUB_ID.test(source)) throw new Refusal(`There is no model folder ${source}.`);
  const folder = cacheOf(source);
  if (await succeeds(loadBase(folder))) return folder;

  onDownload(source);
  const files = await fetchModel(source).catch((error: unknown) => {
    throw new Refusal(`${source} is not a folder, and could not be downloaded: ${messageOf(error)}.`, { cause: error });
  });
  const changes = [...files].map(([name, bytes]) => ({ path: join(folder, name), content: bytes && [bytes] }));
  makeFolder(folder);
  removeLeftovers(changes.map(({ path }) => path));
  saveFiles(changes);
  return folder;
}
