import { afterEach, expect, test, vi } from 'vitest';
import { barIfSlow } from '../../server/cli/progress';

afterEach(() => vi.restoreAllMocks());

test('a log gets a line of progress every half minute, and none from quick work', () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const write = vi.spyOn(process.stderr, 'write').mockImplementation(() => true);
  const bar = barIfSlow();
  for (; now < 80_000; now += 1000) bar(now / 100_000);
  expect(write.mock.calls.map(([line]) => /\d+%/.exec(line)[0])).toEqual(['31%', '62%']);
});
