// The packages as they reach a user. These tests need the npm registry, and `npm run package:all` to have run.
import { exec, execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { put, scratch } from '../support/files';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Not synchronous, since an install can take over a minute, and Vitest gives up on a worker that is silent for so long. */
async function shell(command, cwd, env) {
  const { stdout } = await promisify(exec)(command, {
    cwd,
    env: {
      ...process.env,
      ONNXRUNTIME_NODE_INSTALL: 'skip',
      npm_config_prefer_offline: 'true',
      npm_config_audit: 'false',
      ...env,
    },
  });
  return stdout;
}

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

async function fromPack() {
  const folder = scratch();
  await shell(`npm pack --pack-destination "${folder}"`);
  return join(folder, `chronolens-${version}.tgz`);
}

/** The working tree, committed to a repository of its own. */
async function fromGit() {
  const folder = scratch();
  const files = await shell('git ls-files -z --cached --others --exclude-standard');
  for (const file of files.split('\0').filter(Boolean)) cpSync(file, join(folder, file));
  await shell(
    'git init -q && git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm test',
    folder,
  );
  return `git+${pathToFileURL(folder).href}`;
}

let sources;
beforeAll(async () => {
  const [pack, git] = await Promise.all([fromPack(), fromGit()]);
  sources = { 'a package': pack, 'a git URL': git };
}, 300_000);

test.concurrent.each(['a package', 'a git URL'])(
  'installed from %s, the command line predicts on a note',
  async (source) => {
    const folder = scratch();
    put(join(folder, 'package.json'), '{}');
    put(join(folder, 'note.txt'), 'On March 3, 2014, she had a colonoscopy.');
    await shell(`npm install "${sources[source]}"`, folder);
    expect(await shell('npx --no chronolens predict note.txt', folder)).toMatch(/March 3, 2014 CONTAINS colonoscopy/);
  },
);

test.concurrent.each([
  ['a package', /\.\/chronolens-\S+\.tgz/],
  ['a git URL', /git\+\S+/],
])("the manual's line for a global install from %s works as written", async (source, placeholder) => {
  const lines = readFileSync('docs/command-line.md', 'utf8').split('\n');
  const line = lines.find((each) => each.includes('npm install --global') && placeholder.test(each));
  const [folder, prefix] = [scratch(), scratch()];
  put(join(folder, 'note.txt'), 'On March 3, 2014, she had a colonoscopy.');
  await shell(line.replace(placeholder, `"${sources[source]}"`), folder, {
    npm_config_prefix: prefix,
    ONNXRUNTIME_NODE_INSTALL: undefined,
  });
  expect(await shell(`"${join(prefix, 'bin', 'chronolens')}" predict note.txt`, folder)).toMatch(
    /March 3, 2014 CONTAINS colonoscopy/,
  );
});
