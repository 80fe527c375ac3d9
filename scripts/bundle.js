// How server code is bundled, for the product, the starter's recipe and the benchmarks alike.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** The tokenizer library imports an ONNX backend of its own, which tokenizing never uses. */
const withoutTokenizerBackend = {
  name: 'without-tokenizer-backend',
  setup(bundler) {
    bundler.onLoad({ filter: /@xenova[\\/]transformers[\\/]src[\\/]backends[\\/]onnx\.js$/ }, () => ({
      contents: 'export const ONNX = { env: {} };',
    }));
  },
};

/** Only a download or an import needs these, so each is a file of its own that no other start has to parse. */
const APART = {
  undici: 'undici',
  excel: 'read-excel-file/universal',
  markup: fileURLToPath(new URL('../server/project/tables/markup.ts', import.meta.url)),
};
const loadedApart = {
  name: 'loaded-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^undici$|^read-excel-file\/|\/tables\/markup$/ }, ({ kind, path }) => {
      const name = Object.keys(APART).find((each) => path.includes(each));
      return kind === 'dynamic-import' ? { path: `./${name}.js`, external: true } : undefined;
    });
  },
};

/** `entryPoints` maps output names to source files. */
export function bundleForNode(entryPoints, outdir) {
  return build({
    entryPoints: { ...entryPoints, ...APART },
    outdir,
    bundle: true,
    metafile: true,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    external: ['onnxruntime-node'],
    plugins: [withoutTokenizerBackend, loadedApart],
    // Parsing the bundle is most of a process's start.
    minifyWhitespace: true,
    minifySyntax: true,
    sourcemap: 'linked',
    logLevel: 'warning',
    banner: {
      // Bundled CommonJS packages expect these.
      js: `#!/usr/bin/env node
import { createRequire as makeRequire } from 'node:module';
const require = makeRequire(import.meta.url), __filename = import.meta.url;`,
    },
  });
}
