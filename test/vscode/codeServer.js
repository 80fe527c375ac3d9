// Runs code-server from the folder that CODE_SERVER names. As Vitest's global setup, it installs the packaged extension once.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const VSIX = resolve(`chronolens-${process.platform}-${process.arch}-${version}.vsix`);

/** How to start it so that it keeps everything in `home`. */
export function codeServerIn(home) {
  const folder = process.env.CODE_SERVER;
  if (!folder)
    throw new Error('Set CODE_SERVER to the folder that code-server is installed in; see docs/architecture.md.');
  return {
    node: join(folder, 'bin', 'node'),
    flags: [
      join(folder, 'share/code-server/out/node/entry.js'),
      '--user-data-dir',
      join(home, 'data'),
      '--extensions-dir',
      join(home, 'extensions'),
    ],
    env: {
      ...process.env,
      // The extension has to turn ONNX Runtime's telemetry off by itself.
      ORT_DISABLE_TELEMETRY: undefined,
      EXTENSIONS_GALLERY: '{}',
      XDG_CONFIG_HOME: join(home, 'config'),
      XDG_DATA_HOME: join(home, 'share'),
    },
  };
}

export function setup(project) {
  const home = mkdtempSync(join(tmpdir(), 'chronolens-'));
  const { node, flags, env } = codeServerIn(home);
  execFileSync(node, [...flags, '--install-extension', VSIX], { env, stdio: 'pipe' });
  project.provide('extensions', join(home, 'extensions'));
  return () => rmSync(home, { recursive: true });
}
