// The only code that uses the network: it fetches a base model that the user named.
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { messageOf } from '../base/errors';
import { Refusal } from '../base/refusal';

const HUB_ID = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

/** False if the model has no such file. */
async function fetchFile(id: string, name: string, folder: string): Promise<boolean> {
  const path = join(folder, name);
  if (existsSync(path)) return true;
  const token = process.env.HF_TOKEN;
  const response = await fetch(`${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${id}/resolve/main/${name}`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });
  if ([401, 403, 404].includes(response.status)) return false;
  if (!response.ok) throw new Error(`${name} gave HTTP ${response.status}`);
  await mkdir(folder, { recursive: true });
  await pipeline(Readable.fromWeb(response.body as ReadableStream), createWriteStream(`${path}.partial`));
  await rename(`${path}.partial`, path);
  return true;
}

/** The folder of a base model, given as a folder or as a Hugging Face name. A download is kept for the next time. */
export async function locateBase(source: string, onDownload: (id: string) => void = () => undefined): Promise<string> {
  if (existsSync(source)) return source;
  if (!HUB_ID.test(source)) throw new Refusal(`There is no model folder ${source}.`);
  const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'chronolens', source.replace('/', '--'));
  if (existsSync(join(folder, 'model.safetensors'))) return folder;

  onDownload(source);
  const get = (name: string): Promise<boolean> => fetchFile(source, name, folder);
  try {
    if (!(await get('config.json'))) throw new Error('Hugging Face has no public model of that name');
    await get('tokenizer_config.json');
    if (!(await get('tokenizer.json')) && !(await get('vocab.txt')))
      throw new Error('it has neither tokenizer.json nor vocab.txt');
    if (!(await get('model.safetensors'))) throw new Error('it has no model.safetensors');
  } catch (error) {
    throw new Refusal(
      `${source} is not a folder, and could not be downloaded: ${messageOf((error as Error).cause ?? error)}.`,
      { cause: error },
    );
  }
  return folder;
}
