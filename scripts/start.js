// Opens a copy of the example note in VS Code with the extension loaded, or prints its suggestions if there is none.
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { resolve } from 'node:path';

const folder = resolve('.cache', 'example');
const note = resolve(folder, 'example');
cpSync('media/example', folder, { recursive: true });

/** On Windows `code` is a batch file, which only a shell can run. */
function launch(editor) {
  const values = ['--new-window', `--extensionDevelopmentPath=${resolve('.')}`, folder, note];
  const { status } =
    process.platform === 'win32'
      ? spawnSync([editor, ...values.map((value) => `"${value}"`)].join(' '), { shell: true })
      : spawnSync(editor, values);
  return status === 0;
}

if (['code', 'code-insiders', 'codium'].some(launch)) {
  console.log('Opened the example note in VS Code. Alt+R starts the review.');
} else {
  process.exitCode =
    spawnSync(process.execPath, ['dist/cli.js', 'predict', note, '--raw'], { stdio: 'inherit' }).status ?? 1;
  console.log(`
VS Code could not be started with the "code" command, so the example note's suggestions are printed above.
To use the extension, run "npm run package", then "Extensions: Install from VSIX…" in VS Code.`);
}
