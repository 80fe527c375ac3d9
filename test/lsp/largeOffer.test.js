import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ActiveModels } from '../../server/editor/lsp/activeModels';
import { ModelVersions } from '../../server/project/models/modelVersions';
import { put, scratch } from '../support/files';

const machine = vi.hoisted(() => ({}));
vi.mock('node:child_process', async (original) => {
  const { fakeChild } = await import('../support/fakeChild');
  return {
    ...(await original()),
    fork: () => fakeChild(() => ({ load: () => ({ name: 'm', device: machine.device }) })),
  };
});

const addLarge = (versions) => versions.add('large', (staging) => put(join(staging, 'config.json'), '{}'));

test.each([
  ['a GPU that passed its check', true, 'gpu', {}],
  ['a GPU that failed it', false, 'cpu', {}],
  ['a GPU that was named, and so not checked', false, 'gpu', { device: 'gpu' }],
  ['a model that the settings name', false, 'gpu', { model: 'own' }],
  ['a base of their own', false, 'gpu', {}, (versions) => versions.setBase(scratch())],
  ['a large model that they have put aside', false, 'gpu', {}, addLarge],
])('with %s, the large model is offered: %s', async (_, isOffered, device, settings, prepare) => {
  const [root, notify] = [scratch(), vi.fn()];
  machine.device = device;
  prepare?.(new ModelVersions(root));
  await new ActiveModels({ notify }).of(root, { device: 'auto', model: '', ...settings }).suggester.describe();
  const offers = notify.mock.calls.filter(([method]) => method === 'chronolens/suitsLargeModel');
  expect(offers.map(([, where]) => where)).toEqual(isOffered ? [{ path: root }] : []);
});
