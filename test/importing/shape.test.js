import { describe, expect, test } from 'vitest';
import { imported, refusalOf, textsIn } from './tables';

const textsOf = async (content, options) => Object.values(textsIn(await imported(content, options)));

describe('quotation marks among tabs or bars', () => {
  const table = (delimiter, texts) =>
    [['id', 'mrn', 'text'], ...texts.map((text, i) => [i + 1, `P${i + 1}`, text])]
      .map((row) => row.join(delimiter))
      .join('\r\n');

  test.each([
    ['\t', ['"It burns, she says.', 'A rash.', 'A scar of 2"', 'Well.']],
    ['|', ['"It burns" since May.', 'A rash.']],
    ['|', ['"It burns"', 'A scar of 2" by 1".']],
    ['\t', ['"Never closed', 'A rash.']],
  ])('are text where the table shows it: %#', async (delimiter, texts) => {
    const result = await imported(table(delimiter, texts));
    expect([Object.values(textsIn(result)), result.warnings, result.failures]).toEqual([texts, [], []]);
  });

  test.each([
    [
      ['"A ""rash"""', '"Red, raised"', 'Well.'],
      ['A "rash"', 'Red, raised', 'Well.'],
    ],
    [
      ['Well.', '"Pain.\nPrinted by the ward"'],
      ['Well.', 'Pain.\nPrinted by the ward'],
    ],
  ])('enclose cells where the table shows that: %#', async (cells, texts) => {
    expect(await textsOf(table('\t', cells))).toEqual(texts);
  });

  test.each([
    [table('\t', ['"It burns"', 'A rash.']), ['"It burns"', 'A rash.'], ['It burns', 'A rash.']],
    [table(',', ['"It burns.', 'A scar of 2"']), ['"It burns.', 'A scar of 2"'], ['It burns.\r\n2,P2,A scar of 2']],
    [table('|', ['"Values:\nNa|K|Cl"']), ['"Values:', 'Cl"'], ['Values:\nNa|K|Cl']],
  ])('are asked about where it could be either: %#', async (content, none, quoted) => {
    expect(await refusalOf(content)).toMatch(/row 2 has a .*quotation mark.*--quoting none.*--quoting csv/);
    expect([await textsOf(content, { quoting: 'none' }), await textsOf(content, { quoting: 'csv' })]).toEqual([
      none,
      quoted,
    ]);
  });
});

test.each([
  ['id,mrn,text\n1,A,Well.\nTotal,,1\n', [3]],
  ['id,mrn,text\n1,A,Well.\n\nTotal rows: 1\nPrinted by the ward on 3/4/2019\n', [4, 5]],
  ['id,mrn,text\n1,A,"Well."\nFor internal use\n', [3]],
  ['text,mrn\nWell.,A\n,\nFor internal use,\n', [4]],
])('a footer is no note: %#', async (content, rows) => {
  const result = await imported(content);
  expect([Object.values(textsIn(result)), result.failures]).toEqual([['Well.'], []]);
  expect(result.warnings).toEqual(rows.map((row) => `Row ${row} is taken for a footer.`));
});

test('a space after each comma is no part of a note', async () => {
  expect(await textsOf('id, mrn, text\n1, A, Well.\n2, B, "A ""rash""."\n')).toEqual(['Well.', 'A "rash".']);
});

test('a note that starts as a footer might is a note', async () => {
  const texts = await textsOf('text,mrn\nPrinted by mistake.,\nTotal knee replacement.,7\n');
  expect(texts.sort()).toEqual(['Printed by mistake.', 'Total knee replacement.']);
});

test.each([
  ['windows-1252', Buffer.from('id,text\n1,\x93caf\xE9\x94', 'latin1')],
  ['utf-16le', Buffer.from('\uFEFFid\ttext\n1\t“café”', 'utf16le')],
  ['utf-16le', Buffer.from('\uFEFF{"id":1,"text":"“café”"}', 'utf16le')],
])('a table in %s is read once that is said', async (encoding, content) => {
  expect(await refusalOf(content)).toMatch(/not UTF-8 text.*--encoding/);
  expect(await textsOf(content, { encoding })).toEqual(['“café”']);
});
