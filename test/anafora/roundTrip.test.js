import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { annotatorNameProblem, parseFileName } from '../../server/core/anafora/names';
import { EMPTY_DOCUMENT, highestIds, readAnafora } from '../../server/core/anafora/read';
import { writeAnafora } from '../../server/core/anafora/write';
import { DATA, hasData } from '../support/files';

const ODD = `\uFEFF<?xml version='1.0' encoding='UTF-8'?>
<!-- kept -->
<data>
<info><savetime>007</savetime><progress>completed</progress></info>
<annotations>
  <entity><id>1@e@t@a</id><span>0,3;5,9</span><type>EVENT</type><parentsType>TemporalEntities</parentsType>
    <properties><Note>caf&#233; &amp; <![CDATA[<b>]]></Note><DocTimeRel>BEFORE</DocTimeRel></properties><addition><x y="1">z</x></addition></entity>
  <entity><id>2@e@t@a</id><span>NaN,992</span><type>Thing</type><parentsType>Other</parentsType><properties></properties></entity>
  <relation><id>4@r@t@a</id><type>Identical</type><parentsType>Coref</parentsType><properties><Same>1@e@t@a</Same><Same>2@e@t@a</Same></properties></relation>
</annotations>
<adjudication><entity><id>90@e@t@gold</id></entity></adjudication>
</data>`;

const rewrite = (xml, change = (annotations) => annotations) => {
  const document = readAnafora(xml, 'file.xml');
  return writeAnafora(document, change(document.annotations));
};

describe('reading and writing', () => {
  test.each([
    ['LF', ODD],
    ['CRLF', ODD.replaceAll('\n', '\r\n')],
  ])('keeps what it does not understand, with %s', (_, xml) => {
    expect(rewrite(xml)).toBe(xml);
  });

  test('items that differ only in their numbers keep their own, wherever those stand', () => {
    const piece = fc.constantFrom(
      '0',
      '7',
      '1@e@t@a',
      ' 2',
      '3 &gt; 2',
      '4 > 3',
      'x',
      '<b></b>',
      '<a k="5">6</a>',
      '<!-- >8< -->',
      '<![CDATA[>9<]]>',
    );
    const item = fc
      .array(fc.array(piece, { maxLength: 3 }), { minLength: 3, maxLength: 3 })
      .map((parts) => parts.map((each) => each.join('')))
      .map(([before, within, after]) => `<entity>${before}<id>${within}</id>${after}</entity>`);
    const keepsAll = (items) => {
      const xml = `<data><annotations>${items.join('')}</annotations></data>`;
      expect(rewrite(xml)).toBe(xml);
    };
    fc.assert(fc.property(fc.array(item, { minLength: 1 }), keepsAll), { seed: 1, numRuns: 300 });
  });

  test('decodes escapes, disjoint spans and the highest ids', () => {
    const document = readAnafora(ODD, 'file.xml');
    const { annotations } = document;
    expect(annotations.entities[0]).toMatchObject({
      span: [
        { start: 0, end: 3 },
        { start: 5, end: 9 },
      ],
      properties: { Note: 'café & <b>' },
    });
    expect(highestIds(document)).toEqual({ e: 90, r: 4 });
  });

  test('a changed property changes nothing else', () => {
    const change = ({ entities: [first, ...rest], links }) => ({
      entities: [{ ...first, properties: { ...first.properties, DocTimeRel: 'AFTER' } }, ...rest],
      links,
    });
    expect(rewrite(ODD, change)).toBe(ODD.replace('BEFORE', 'AFTER'));
  });

  test('a deleted entity leaves no reference in a relation of another type', () => {
    const xml = rewrite(ODD, ({ entities, links }) => ({ entities: entities.slice(0, 1), links }));
    expect(xml).not.toContain('2@e@t@a');
    expect(xml).toContain('<Same>1@e@t@a</Same>');
  });

  test('a new entity has its children in the order that Anafora needs', () => {
    const xml = writeAnafora(EMPTY_DOCUMENT, {
      entities: [{ id: '1@e@t@a', type: 'TIMEX3', span: [{ start: 1, end: 2 }], properties: { Class: 'DATE' } }],
      links: [],
    });
    expect(xml.replace(/\s/g, '')).toContain(
      '<entity><id>1@e@t@a</id><span>1,2</span><type>TIMEX3</type><parentsType>TemporalEntities</parentsType><properties><Class>DATE</Class></properties></entity>',
    );
  });

  test('any printable value survives', () => {
    fc.assert(
      fc.property(fc.oneof(fc.string(), fc.string({ unit: 'grapheme' })), (value) => {
        const entity = {
          id: '1@e@t@a',
          type: 'EVENT',
          span: [{ start: 0, end: 1 }],
          properties: { Note: value.trim() },
        };
        expect(
          readAnafora(writeAnafora(EMPTY_DOCUMENT, { entities: [entity], links: [] }), 'f').annotations.entities,
        ).toMatchObject([entity]);
      }),
      { seed: 1 },
    );
  });

  test.each([
    [ODD.slice(0, 300), /not well-formed XML: it ends at line 7.*\(file.xml\)/],
    [
      ODD.replace('<annotations>', '<annotations>\n<<<<<<< HEAD'),
      /line 6 starts an unresolved merge conflict.*\(file.xml\)/,
    ],
    [ODD.replace('</span>', '</spam>'), /not well-formed XML: line 6.*\(file.xml\)/],
    ['', /not well-formed.*\(file.xml\)/],
    ['<html></html>', /not an Anafora file.*\(file.xml\)/],
    ['<!DOCTYPE data [<!ENTITY a "b">]><data>&a;</data>', /a DOCTYPE.*\(file.xml\)/],
  ])('refuses a damaged file by name and cause (%#)', (xml, message) => {
    expect(() => readAnafora(xml, 'file.xml')).toThrow(message);
  });

  test.skipIf(!hasData)('every real file survives, whether or not its annotations were touched', () => {
    const folder = join(DATA, 'anafora-real');
    const files = readdirSync(folder, { recursive: true }).filter((name) => /completed\.xml$/.test(name));
    expect(files.length).toBeGreaterThan(30);
    for (const name of files) {
      const xml = readFileSync(join(folder, name), 'utf8');
      // An empty element may come back as <a></a> for <a/>, which is the same XML.
      const plain = (text) => text.replace(/<(\w+)\s*\/>/g, '<$1></$1>');
      expect(plain(rewrite(xml)) === plain(xml), name).toBe(true);
      expect(plain(rewrite(xml, structuredClone)) === plain(xml), `${name}, touched`).toBe(true);
    }
  });
});

describe('names', () => {
  test('are parsed from the right', () => {
    expect(parseFileName('scan.v1.2.Temporal-Entity-Adjudication.gold.inprogress.xml')).toEqual({
      task: 'scan.v1.2',
      schema: 'Temporal-Entity-Adjudication',
      annotator: 'gold',
      progress: 'inprogress',
    });
    expect(parseFileName('settings.xml')).toBeUndefined();
  });

  test('of annotators exclude dots, paths and the reserved ones', () => {
    expect(
      ['ann', 'Zoë_2', 'a.b', '../x', 'a\\b', 'gold', 'Preannotation', ''].filter(
        (name) => !annotatorNameProblem(name),
      ),
    ).toEqual(['ann', 'Zoë_2']);
  });
});
