import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generatedFiles } from '../scripts/manifest';

test.each(Object.entries(generatedFiles()))('%s is as `npm run manifest` writes it', (path, content) => {
  expect(readFileSync(path, 'utf8')).toBe(content);
});

test('no key is bound twice in one place', () => {
  const { keybindings } = JSON.parse(readFileSync('package.json', 'utf8')).contributes;
  expect(new Set(keybindings.map(({ key, when }) => `${key} ${when}`)).size).toBe(keybindings.length);
});
