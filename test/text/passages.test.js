import { expect, test } from 'vitest';
import { fingerprintOf, TextMap } from '../../server/core/text/textMap';

/** Both texts have ‹marks›: where a range is, and where it should land. */
function check(...markups) {
  const [before, after] = markups.map((markup) => ({
    text: markup.replace(/[‹›]/g, ''),
    range: markup.includes('‹') ? { start: markup.indexOf('‹'), end: markup.indexOf('›') - 1 } : undefined,
  }));
  const same = (words) => words;
  expect(TextMap.between(fingerprintOf(before.text, same), after.text, same).move(before.range)).toEqual(after.range);
}

test.each([
  ['text put before it', 'She has ‹pain›.', 'Seen today. She has ‹pain›.'],
  ['mixed line ends evened out', 'Well.\r\nSeen.\nShe has ‹pain›.\r', '\uFEFFWell.\r\nSeen.\r\nShe has ‹pain›.\r\n'],
  ['other spacing within it', 'On ‹May   3›  she came.', '  On ‹May 3› she came.'],
  ['another order', 'No rash. She has ‹pain›.', 'She has ‹pain›. No rash.'],
  ['a twin, by its neighbour', 'Liver. Normal. Lung. ‹Normal›.', 'Normal. Normal. Lung. ‹Normal›. Normal.'],
  ['a twin that nothing tells apart', 'Liver. ‹Normal›. Lung.', 'Eye. Normal. Ear. Normal. Jaw.'],
  ['a twin that is gone', 'Liver. ‹Normal›. Lung. Normal.', 'Lung. Normal.'],
  ['a sentence that became part of another', '‹Fever› was seen.', 'No Fever was seen.'],
  ['a range over sentences that were parted', 'No ‹rash. Some› pain.', 'No rash. Well. Some pain.'],
  ['an emptied text', 'She has ‹pain›.', ''],
])('a range is followed through %s', (_, before, after) => check(before, after));
