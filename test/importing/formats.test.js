import { join } from 'node:path';
import AdmZip from 'adm-zip';
import { describe, expect, test } from 'vitest';
import { importNotes } from '../../server/project/exchange/formats';
import { cli, put, readAnnotations, sayEntities, sayLinks, scratch } from '../support/files';
import { attachment, csv, documentReference, imported, jsonLines, notesIn, refusalOf, textsIn, xlsx } from './tables';

const HEADER = ['id', 'mrn', 'date', 'text'];
const RTF_START = String.raw`{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fswiss Arial;}}{\info{\author Dr Who}}`;

describe('.xlsx', () => {
  const name = 'a.xlsx';

  test('has typed cells, and rows that are numbered as Excel shows them', async () => {
    const rows = [
      [null],
      ['Ward 3'],
      HEADER,
      ['007', 12, new Date('2019-03-04T23:30:00Z'), ' A "scan" &\nno mass 😀'],
      [null],
      [8, 1234567890123450, 43528, 'Well.'],
      [9, 'B', 43528, 'Well.'],
      ['Total', 3],
    ];
    const result = await imported(await xlsx({ About: [['Made by the warehouse']], Notes: rows }), { name });
    expect(notesIn(result)).toEqual([
      { name: '007', patient: '12', date: '2019-03-04', text: ' A "scan" &\nno mass 😀' },
      { name: '9', patient: 'B', date: '2019-03-04', text: 'Well.' },
    ]);
    expect([result.failures, result.warnings]).toEqual([
      [expect.stringMatching(/^Row 6 has an id that a spreadsheet has rounded/)],
      [expect.stringMatching(/^Only the sheet Notes is read/), 'Row 8 is taken for a footer.'],
    ]);
  });

  test('with notes on two sheets is asked about, and zeros that are only shown are named', async () => {
    const sheet = (text) => [HEADER, [1, { value: 12, format: '0000' }, null, text]];
    const content = await xlsx({ March: sheet('Ill.'), April: sheet('Well.') });
    expect(await refusalOf(content, { name })).toMatch(/which sheet.*--sheet: March, April/);
    const result = await imported(content, { name, sheet: 'April' });
    expect([textsIn(result), result.warnings]).toEqual([{ 1: 'Well.' }, [expect.stringMatching(/only show zeros/)]]);
  });

  test.each([
    [201 * 2 ** 20, /unpacked, it is larger than the limit of 200 MB/],
    [10, /it is damaged/],
  ])('whose entry claims to have %i bytes is refused', async (size, cause) => {
    const content = new AdmZip(await xlsx({ Notes: [HEADER, [1, 2, null, 'Well.']] })).toBuffer();
    // The size in the central directory, which is 22 bytes before the entry's name.
    content.writeUInt32LE(size, content.lastIndexOf('xl/worksheets/sheet1.xml') - 22);
    expect(await refusalOf(content, { name })).toMatch(cause);
  });

  test('and markup are read by the bundled command', async () => {
    const [out, rows] = [scratch(), [HEADER, [1, 'A', null, `${RTF_START}Well.}`], [2, 'A', null, '<p>Ill.</p>']]];
    expect(cli('import', put(join(scratch(), name), await xlsx({ Notes: rows })), '--out', out).status).toBe(0);
    expect(textsIn({ out })).toEqual({ 1: 'Well.', 2: 'Ill.' });
  });
});

describe('FHIR', () => {
  test('in a Bundle gives each document its subject, date and best text', async () => {
    const resources = [
      { resourceType: 'Patient', id: 'p1' },
      documentReference('a', '', '', {
        subject: { reference: 'urn:uuid:0' },
        date: '2019-03-04T23:30:00-05:00',
        content: [attachment('<p>Markup</p>', 'text/html'), attachment('Plain café')],
      }),
      documentReference('b', '', '', {
        subject: { reference: 'https://example.org/fhir/Patient/p2/_history/3' },
        context: { period: { start: '2019-03-05' } },
        content: [attachment(Buffer.from('caf\xE9 &amp; tea', 'latin1'), 'text/html; charset=windows-1252')],
      }),
    ];
    const entry = resources.map((resource, i) => ({ fullUrl: `urn:uuid:${i}`, resource }));
    const result = await imported(JSON.stringify({ resourceType: 'Bundle', entry }, null, 2), { name: 'a.json' });
    expect(notesIn(result)).toEqual([
      { name: 'a', patient: 'p1', date: '2019-03-04', text: 'Plain café' },
      { name: 'b', patient: 'p2', date: '2019-03-05', text: 'café & tea' },
    ]);
    expect(result.warnings).toEqual(['Resources that are no DocumentReference are passed over: 1.']);
  });

  test('in NDJSON names what is withdrawn or cannot be read', async () => {
    const others = [
      { status: 'entered-in-error' },
      {
        content: [
          { attachment: { contentType: 'text/plain', url: 'Binary/1' } },
          attachment('%PDF-', 'application/pdf'),
        ],
      },
      { subject: { reference: '#contained' } },
      { content: [{ attachment: { data: 'U21pdGg' } }] },
      { content: 'Smith' },
      {},
    ];
    const lines = jsonLines(others.map((more, i) => documentReference(`n${i}`, 'p', 'Well.', more)));
    const result = await imported(`${lines}{"resourceType":`, { name: 'a.ndjson' });
    expect([textsIn(result), result.warnings]).toEqual([
      { n5: 'Well.' },
      [expect.stringMatching(/^Resource 1 is superseded or/)],
    ]);
    expect(result.failures).toEqual([
      expect.stringMatching(/^Resource 2 has no plain text, HTML or RTF inline/),
      'Resource 3 has a subject that is no reference to a Patient.',
      'Resource 4 has data that is not whole base64.',
      'Resource 5 has no valid content.',
      'Resource 7 is not one whole JSON object.',
    ]);
  });
});

describe('markup', () => {
  const importedText = (text) => imported(csv([HEADER, [1, 'A', '', text]]));

  test.each([
    [
      '<!DOCTYPE html><html><head><title>T</title><style>p{}</style></head><body><h1>Plan</h1><p>A <a href="x">scan</a> on\nMay&nbsp;2.<br>No <b>ma</b>ss &lt; 1 cm</p><ul><li>rest</li></ul></body></html>',
      'Plan\n\nA scan on May 2.\nNo mass < 1 cm\n\n- rest',
    ],
    [
      '<table><tr><td>WBC</td><td>4 x10<sup>9</sup></td></tr><tr><td>K</td><td>4.1</td></tr></table>',
      'WBC\t4 x10^9\nK\t4.1',
    ],
    ['No fever.<br/>Seen May 4<sup>th</sup>.', 'No fever.\nSeen May 4th.'],
    [
      String.raw`${RTF_START}\pard \b Plan\b0\par Caf\'e9 \'93rest\'94 \u8805? 5 µg\line non\_tender{\v hidden}{\deleted  not}{\pict 0a1b}\par}`,
      'Plan\nCafé “rest” ≥ 5 µg\nnon-tender',
    ],
    [String.raw`${RTF_START}\trowd WBC\cell 4 x10{\super 9}\cell\row K\cell 4.1\cell\row}`, 'WBC\t4 x10^9\nK\t4.1'],
  ])('becomes text with its lines: %#', async (text, plain) => {
    expect(textsIn(await importedText(text))).toEqual({ 1: plain });
  });

  test.each([
    '<NAME> has a mass <5 mm, and BP >140.',
    'Seen by <DOCTOR>.<br>Well.',
    'Fever.\nA stray <br> here.\nWell.',
  ])('is not seen in %j', async (text) => expect(textsIn(await importedText(text))).toEqual({ 1: text }));

  test.each([
    [`${RTF_START}There is no`, /^Row 2 has HTML or RTF that is damaged or cut short/],
    ['<?xml version="1.0"?><ClinicalDocument/>', /^Row 2 has XML or a PDF for its text/],
  ])('that cannot be opened is not added: %#', async (text, failure) => {
    expect(await importedText(text)).toMatchObject({ notes: { added: 0 }, failures: [expect.stringMatching(failure)] });
  });

  test('in a folder is a note for each file', async () => {
    const [folder, out] = [scratch(), scratch()];
    put(join(folder, 'a.html'), '<h2>Well.</h2>');
    put(join(folder, 'old', 'b.RTF'), `${RTF_START}Ill.}\0`);
    put(join(folder, 'c.pdf'), '');
    put(join(folder, 'd.htm'), Buffer.from('Caf\xE9', 'latin1'));
    const { warnings, questions } = await importNotes(folder, out, {});
    expect(textsIn({ out })).toEqual({ a: 'Well.', b: 'Ill.' });
    expect(warnings).toContain('Skipped c.pdf. That is neither HTML nor RTF.');
    await importNotes(folder, out, questions[0].answers[0].options);
    expect(textsIn({ out }).d).toBe('Café');
  });
});

describe("doccano's labels", () => {
  const labelled = (record, options) =>
    imported(jsonLines([{ id: 1, mrn: 'A', ...record }]), { name: 'a.jsonl', ...options });
  const labelsIn = ({ out }, annotator) =>
    readAnnotations(join(out, '1', `1.Temporal-Relation.${annotator}.completed.xml`));

  test("become a person's entities and links, and replace nobody's", async () => {
    const text = 'A scan in May.';
    const entities = [
      { id: 5, start_offset: 2, end_offset: 6, label: 'event' },
      { id: 9, start_offset: 10, end_offset: 13, label: 'TIMEX3' },
    ];
    const record = { text, entities, relations: [{ from_id: 9, to_id: 5, type: 'contains' }] };
    const result = await labelled(record, { annotator: 'ann' });
    expect([sayLinks(labelsIn(result, 'ann'), text), result.warnings]).toEqual([['May CONTAINS scan'], []]);
    expect((await labelled(record, { annotator: 'ann', out: result.out })).warnings).toEqual([]);
    expect(await labelled({ text, entities }, { annotator: 'ann', out: result.out })).toMatchObject({
      files: result.files,
      warnings: [expect.stringMatching(/not taken, first in row 1: the note has others/)],
    });
  });

  test.each([[[8, 12]], [[7, 11]], [[6, 10]]])('are found at %j after an emoji and CRLF', async (offsets) => {
    const text = '😀 A\r\n  scan now';
    const result = await labelled({ text, label: [[...offsets, 'EVENT']] });
    expect(sayEntities(labelsIn(result, 'preannotation'), text)).toEqual(['scan']);
  });

  test.each([
    [{ label: ['urgent'] }, /those in label are not doccano's spans/],
    [{ spans: [{ start: 0, end: 4, label: 'EVENT' }] }, /those in spans are not/],
    [{ label: [[0, 40, 'EVENT']] }, /one lies outside the text/],
  ])('are named if they are not taken: %#', async (labels, reason) => {
    const { files, warnings } = await labelled({ text: 'Scan.', ...labels });
    expect([Object.keys(files), warnings]).toEqual([['1/1', 'notes.csv'], [expect.stringMatching(reason)]]);
  });
});
