// How server code is bundled, for the product, the starter's recipe and the benchmarks alike.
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

/** Only a download needs undici, so it is a file of its own that no other start has to parse. */
const undiciApart = {
  name: 'undici-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^undici$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { path: './undici.js', external: true } : undefined,
    );
  },
};

/** `entryPoints` maps output names to source files. */
export function bundleForNode(entryPoints, outdir) {
  return build({
    entryPoints: { ...entryPoints, undici: 'undici' },
    outdir,
    bundle: true,
    metafile: true,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    external: ['onnxruntime-node'],
    plugins: [withoutTokenizerBackend, undiciApart],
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
