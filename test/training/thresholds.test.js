import { expect, test } from 'vitest';
import { chooseEntityThreshold } from '../../server/model/training/thresholds';

/** Tags a note whose words have these scores, of which the first `events` are events. */
function tagger(scores, events) {
  const entities = scores.map((score, i) => ({
    id: '',
    type: 'EVENT',
    span: [{ start: i, end: i + 1 }],
    properties: {},
    score,
  }));
  return async (threshold) => [
    {
      name: 'note',
      reference: { entities: entities.slice(0, events), links: [] },
      predicted: { entities: entities.filter(({ score }) => score > threshold), links: [] },
    },
  ];
}

test('a timid tagger gets a lower threshold, which still leaves out its mistakes', async () => {
  const threshold = await chooseEntityThreshold(tagger([0.9, 0.48, 0.42, 0.38, 0.23, 0.22, 0.21], 4));
  expect(threshold).toBeGreaterThan(0.23);
  expect(threshold).toBeLessThan(0.38);
});

test('where the threshold makes no difference, it stays at 0.5', async () => {
  expect(await chooseEntityThreshold(tagger([0.9, 0.8, 0.1], 2))).toBe(0.5);
});
