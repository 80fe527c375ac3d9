import { expect, test } from 'vitest';
import { importProblem } from '../scripts/layers.js';

test.each([
  ['server/editor/lsp/a.ts', 'server/project/project', undefined],
  ['server/project/search/a.ts', 'server/project/files/listing', undefined],
  ['src/a.ts', 'server/protocol', undefined],
  ['server/core/time/a.ts', 'server/storage/files', /one way/],
  ['server/model/training/a.ts', 'server/project/project', /one way/],
  ['server/project/files/a.ts', 'server/project/project', /one way/],
  ['server/cli/a.ts', 'server/project/files/listing', /Ask a Project/],
  ['server/editor/session/a.ts', 'server/project/files/projectRules', /Ask a Project/],
  ['server/project/team/a.ts', 'server/protocol', /messages/],
  ['src/a.ts', 'server/project/project', /only through protocol/],
  ['server/new/a.ts', 'server/core/base/plural', /no layer/],
])('lint on %s importing %s', (importer, target, problem) => {
  expect(importProblem(importer, target)).toEqual(problem && expect.stringMatching(problem));
});
