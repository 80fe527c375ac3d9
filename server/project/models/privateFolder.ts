// .chronolens: what is learned from a workspace's notes. It is patient data, so git is told to ignore it.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { makeFolder, saveFile } from '../../storage/save';

export function privateFolder(root: string, ...inside: string[]): string {
  return join(resolve(root), '.chronolens', ...inside);
}

export function makePrivateFolder(root: string, name: string): void {
  makeFolder(privateFolder(root, name));
  const ignore = privateFolder(root, '.gitignore');
  if (!existsSync(ignore)) saveFile(ignore, '# What is learned from patient notes is patient data.\n*\n');
}
