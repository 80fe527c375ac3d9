import js from '@eslint/js';
import globals from 'globals';
import ts from 'typescript-eslint';
import { layers } from './scripts/layers.js';

const forbid = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const NO_IO = { regex: '^node:', message: 'This folder does no I/O.' };
const NO_ONNX = { regex: '^onnxruntime', message: 'Only model/runtime loads ONNX Runtime.' };
const NO_LSP = { regex: '^vscode', message: 'Only editor/lsp knows LSP.' };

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
  {
    files: ['server/**', 'src/**'],
    plugins: { chronolens: { rules: { layers } } },
    rules: { 'chronolens/layers': 'error' },
  },
  { files: ['server/**'], rules: forbid(NO_ONNX, NO_LSP) },
  {
    files: ['server/core/**', 'server/model/{graph,network,checkpoints,live}/**'],
    rules: forbid(NO_IO, NO_ONNX, NO_LSP),
  },
  { files: ['server/model/runtime/**'], rules: forbid(NO_LSP) },
  { files: ['server/editor/lsp/**'], rules: forbid(NO_ONNX) },
);
