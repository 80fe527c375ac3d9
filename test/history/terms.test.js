import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTerms } from '../../server/project/files/termsFile';
import { TERMS, termsFrom } from '../support/histories';

const found = (content, text) =>
  termsFrom(content)
    .find(text)
    .map(({ start, end, concept }) => `${text.slice(start, end)}=${concept.name}`);

test.each([
  ['a compound', 'carboplatin\nalimta', 'Carboplatin/Alimta x4', ['Carboplatin=carboplatin', 'Alimta=alimta']],
  ['a wrapped phrase', 'radiation therapy', 'had RADIATION\r\n  therapy', ['RADIATION\r\n  therapy=radiation therapy']],
  ['no phrase over a blank line or a full stop', 'radiation therapy', 'radiation\n\nTherapy: radiation. Therapy', []],
  [
    'the longest',
    'paclitaxel\nnab-paclitaxel',
    'nab–paclitaxel, not paclitaxel',
    ['nab–paclitaxel=nab-paclitaxel', 'paclitaxel=paclitaxel'],
  ],
  ["a concept's own name", 'term,concept\ntaxol,paclitaxel', 'Paclitaxel', ['Paclitaxel=paclitaxel']],
  ['whole words', 'taxol', 'Taxoltere and antitaxol', []],
  ['either form of an accent', 'sézary', 'Se\u0301zary', ['Se\u0301zary=sézary']],
  ['words and never patterns', '.*a\n(b|c)+', 'aaa b .*a (b|c)+', ['.*a=.*a', '(b|c)+=(b|c)+']],
])('terms find %s', (_, content, text, expected) => expect(found(content, text)).toEqual(expected));

test("a concept has what any of its rows says, and a regimen its parts' concepts", () => {
  const [folfox, arimidex] = termsFrom(TERMS).find('FOLFOX, Arimidex');
  expect(folfox.concept.parts.toSorted()).toEqual(['fluorouracil', 'oxaliplatin']);
  expect(arimidex.concept).toEqual({ name: 'anastrozole', kind: 'drug', code: '1348265', parts: [] });
});

const quoted = (delimiter) => TERMS.replaceAll(',', delimiter).replace('oxaliplatin;5-FU', '"oxaliplatin; 5-FU"');

test.each([
  ['CSV UTF-8', `\uFEFF${TERMS.replaceAll('\n', '\r\n')}`],
  ['CSV in a locale with semicolons', quoted(';')],
  ['tab-separated text', quoted('\t')],
  [
    'empty rows and columns, and capitals',
    `,,,,,\n${TERMS.replaceAll('\n', ',\n').replace('term,concept', 'Term, Concept').replaceAll('drug', 'Drug')},,,,,\n`,
  ],
  ['parts with commas', TERMS.replace('oxaliplatin;5-FU', '"oxaliplatin, 5-FU"')],
  ['an old Mac', TERMS.replaceAll('\n', '\r')],
  ["pandas' numbers", TERMS.replace('1318011', '1318011.0')],
])('a file saved as %s reads like a clean one', (_, content) =>
  expect(termsFrom(content).all).toEqual(termsFrom(TERMS).all),
);

test('a plain list may come from Excel too', () => {
  const words = termsFrom('\uFEFFtaxol,\r\n"carcinoma, ductal",\r\n\r\n5,10-methylene\r\n').all.map(
    (term) => term.words,
  );
  expect(words).toEqual(['taxol', 'carcinoma, ductal', '5,10-methylene']);
});

test.each([
  ['term,concept\ntaxol,paclitaxel\n\nTaxol,docetaxel', 'row 4 puts the term of row 2 under another concept'],
  ['term,parts\na,\nb,a;b', 'the regimen in row 3 holds itself'],
  ['term,concept,parts\na,,b\nb,,other\nother,a,', 'the regimen in row 2 holds itself'],
  ['term,concept,code\na,x,1\nb,x,2', 'row 3 gives its concept another code'],
  ['term,code\na,1.35E+06', 'the code in row 2 is no OMOP concept id'],
  ['term,kind\na,medicine', 'the kind in row 2 is none of drug, procedure, condition'],
  ['term,concept\n,x', 'row 2 has no term'],
  ['term,concept name\na,b', 'its column "concept name" would be ignored'],
  ['term,concept\n', 'it has no terms'],
  ['anastrozole,arimidex\nletrozole,femara', 'row 1 has several cells, so the first row must name the columns'],
  [Buffer.from('term\ns\xe9zary', 'latin1'), 'it is not UTF-8'],
  [Buffer.from('\uFEFFterm\ntaxol', 'utf16le'), 'it is not UTF-8'],
])('%j is refused', (content, reason) => expect(() => termsFrom(content)).toThrow(reason));

test("the example reads, and has each regimen's drugs", () => {
  const [{ concept }] = readTerms(join('media', 'cancer-terms.csv')).find('mFOLFOX6');
  expect(concept).toMatchObject({
    name: 'folfox',
    kind: 'drug',
    parts: expect.arrayContaining(['oxaliplatin', 'fluorouracil']),
  });
});

test("a regimen's slash also stands for a plus or an and", () => {
  const found = termsFrom('gem/cis\ngem\n').find('Gem + cis, gem and cis, gem or cis');
  expect(found.map(({ words }) => words)).toEqual(['gem/cis', 'gem/cis', 'gem']);
});
