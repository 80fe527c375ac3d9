// The packages as they reach a user. These tests need the npm registry, and `npm run package:all` to have run.
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { put, scratch } from '../support/files';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const shell = (command, cwd, env) =>
  execSync(command, {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
    env: {
      ...process.env,
      ONNXRUNTIME_NODE_INSTALL: 'skip',
      npm_config_prefer_offline: 'true',
      npm_config_audit: 'false',
      ...env,
    },
  });

test.each(['linux-x64', 'linux-arm64', 'win32-x64', 'win32-arm64', 'darwin-arm64'])(
  "the .vsix for %s has the starter, the large model's parts, and that platform's binaries alone",
  (target) => {
    const path = `chronolens-${target}-${version}.vsix`;
    const names = execFileSync('unzip', ['-Z1', path], { encoding: 'utf8' });
    expect(
      new Set(
        [...names.matchAll(/napi-v6\/(\w+)\/(\w+)\/onnxruntime_binding.node/g)].map(
          ([, system, processor]) => `${system}-${processor}`,
        ),
      ),
    ).toEqual(new Set([target]));
    expect(names).toContain('models/starter/model.safetensors');
    for (const name of readdirSync('models/large')) expect(names).toContain(`models/large/${name}`);
    if (target === 'linux-x64') expect(statSync(path).size).toBeLessThan(95e6);
  },
);

function fromPack() {
  const folder = scratch();
  shell(`npm pack --pack-destination "${folder}"`);
  return join(folder, `chronolens-${version}.tgz`);
}

/** The working tree, committed to a repository of its own. */
function fromGit() {
  const folder = scratch();
  for (const file of shell('git ls-files -z --cached --others --exclude-standard').split('\0').filter(Boolean))
    cpSync(file, join(folder, file));
  shell(
    'git init -q && git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm test',
    folder,
  );
  return `git+${pathToFileURL(folder).href}`;
}

test.each([
  ['npm pack', fromPack],
  ['a git URL', fromGit],
])('installed from %s, the command line predicts on a note', (_, source) => {
  const folder = scratch();
  put(join(folder, 'package.json'), '{}');
  put(join(folder, 'note.txt'), 'On March 3, 2014, she had a colonoscopy.');
  shell(`npm install "${source()}"`, folder);
  expect(shell('npx --no chronolens predict note.txt', folder)).toMatch(/March 3, 2014 CONTAINS colonoscopy/);
});

test.each([
  ['a package', /\.\/chronolens-\S+\.tgz/, fromPack],
  ['a git URL', /git\+\S+/, fromGit],
])("the manual's line for a global install from %s works as written", (_, placeholder, source) => {
  const lines = readFileSync('docs/command-line.md', 'utf8').split('\n');
  const line = lines.find((each) => each.includes('npm install --global') && placeholder.test(each));
  const [folder, prefix] = [scratch(), scratch()];
  put(join(folder, 'note.txt'), 'On March 3, 2014, she had a colonoscopy.');
  shell(line.replace(placeholder, `"${source()}"`), folder, {
    npm_config_prefix: prefix,
    ONNXRUNTIME_NODE_INSTALL: undefined,
  });
  expect(shell(`"${join(prefix, 'bin', 'chronolens')}" predict note.txt`, folder)).toMatch(
    /March 3, 2014 CONTAINS colonoscopy/,
  );
});
