import { expect, test } from 'vitest';
import { complaintOf, Refusal } from '../../server/core/base/refusal';

test('a refusal gives the cause, then the file, then what to do, and a fault does not pass for one', () => {
  const refusal = new Refusal('It is locked.', { file: '/a/b', advice: 'Reopen it.', cure: 'reopen' });
  const complaint = { message: 'It is locked (/a/b). Reopen it.', file: '/a/b', cure: 'reopen' };
  expect([complaintOf(refusal), complaintOf(Refusal.from(complaint))]).toEqual([complaint, complaint]);
  expect(complaintOf(new TypeError('x is undefined')).message).toBe(
    'Chronolens met a fault of its own: x is undefined',
  );
});
