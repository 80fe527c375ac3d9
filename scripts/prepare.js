// npm runs this before packing, and in its own clone when Chronolens is installed from a git URL.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

/**
 * For `install --global <git URL>`, npm means to install the clone's build tools, but passes --global on. That puts a
 * link to the clone, which is soon deleted, in place of the package's folder and its dependencies. This puts both back.
 */
function mendGlobalInstall() {
  const isPacking = !process.env._PACOTE_NO_PREPARE_;
  if (!isPacking || !basename(process.cwd()).startsWith('git-clone')) return;
  const folder = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'chronolens');
  if (!existsSync(folder) || realpathSync(folder) !== realpathSync('.')) return;
  unlinkSync(folder);
  mkdirSync(folder);
  for (const name of ['package.json', 'package-lock.json']) cpSync(name, join(folder, name));
  execSync('npm ci --ignore-scripts --omit=dev --global=false', { cwd: folder, stdio: 'inherit' });
}

if (process.env.npm_config_global === 'true') {
  await import('./setup.js');
  mendGlobalInstall();
}
await import('./build.js');
