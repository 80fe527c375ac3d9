import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseXml } from '../../server/core/anafora/xml';

const entity = (n) =>
  `<entity><id>${n}@e@t@a</id><span>${n},9</span><type>EVENT</type><properties><Note>${n} mg</Note></properties></entity>`;
const FILE = `<data><annotations>${[1, 2, 3].map(entity).join('\n')}<relation><id>4@r@t@a</id></relation></annotations></data>`;
const SLIPS = [
  ...'<>&"0= \r\n\x01',
  '&amp;',
  '<!-- </entity> -->',
  '<![CDATA[>1<]]>',
  '<?a >1<b?>',
  ' b=">1"',
  ' b',
  '<entity>',
  '</entity>',
  '<b>',
  '<b/>',
  '</item><item>',
];

function outcome(xml) {
  try {
    return parseXml(xml, 'file.xml').filter((node) => !('#comment' in node));
  } catch {
    return 'refused';
  }
}

test('reading items by their shapes takes and refuses the same files as reading them whole, with the same result', () => {
  const slip = fc.tuple(fc.integer({ min: 6, max: FILE.length - 7 }), fc.constantFrom(...SLIPS), fc.nat(1));
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.array(slip, { maxLength: 2 }), (slips) => {
      const xml = slips.reduce((text, [at, added, cut]) => text.slice(0, at) + added + text.slice(at + cut), FILE);
      // Where the first <annotations> has no items, the whole file is read at once.
      const whole = outcome(`<!-- <annotations> -->${xml}`);
      outcomes.add(whole === 'refused');
      expect(outcome(xml)).toEqual(whole);
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(outcomes.size).toBe(2);
});
