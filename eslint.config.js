import js from '@eslint/js';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Each folder of server/ may import only those before it. */
const PURE = [
  'base',
  'text',
  'annotation',
  'scoring',
  'adjudication',
  'time',
  'editing',
  'timeline',
  'anafora',
  'brat',
  'graph',
  'model',
  'adaptation',
];
const LAYERS = [
  ...PURE,
  'storage',
  'runtime',
  'training',
  'project',
  'session',
  'corpus',
  'importing',
  'learning',
  'review',
  'retraining',
  'lsp',
  'cli',
];

const forbid = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });

function layerRules(layer, index) {
  const above = LAYERS.slice(index + 1);
  return {
    files: [`server/${layer}/**`],
    rules: forbid(
      ...(above.length > 0
        ? [{ regex: `^\\.\\./(${above.join('|')})/`, message: 'Imports run one way; see docs/architecture.md.' }]
        : []),
      ...(index < LAYERS.indexOf('review') ? [{ regex: '/protocol$', message: 'The core knows no messages.' }] : []),
      ...(PURE.includes(layer) ? [{ regex: '^node:', message: 'This layer does no I/O.' }] : []),
      ...(layer === 'runtime' ? [] : [{ regex: '^onnxruntime', message: 'Only runtime/ loads ONNX Runtime.' }]),
      ...(layer === 'lsp' ? [] : [{ regex: '^vscode', message: 'Only lsp/ knows LSP.' }]),
    ),
  };
}

export default ts.config(
  { ignores: ['dist', '.cache'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test/vscode/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  ...LAYERS.map(layerRules),
  {
    files: ['src/**'],
    rules: forbid({
      regex: '/server/(?!protocol$|base/(collections|naturalOrder|plural)$|text/|editing/navigation$)',
      message: 'The extension knows the server only through protocol.ts, and shares its helpers for text.',
    }),
  },
);
