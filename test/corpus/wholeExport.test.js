import fc from 'fast-check';
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { EMPTY_DOCUMENT } from '../../server/core/anafora/read';
import { writeAnafora } from '../../server/core/anafora/write';
import { entityKey, givenValues, linkKey, resolveLinks, withIds } from '../../server/core/annotation/annotations';
import { csv, withoutApostrophes } from '../../server/core/base/csv';
import { formatSpan } from '../../server/core/text/span';
import { readAlone } from '../../server/core/time/reader';
import { importNotes } from '../../server/project/exchange/formats';
import { Project } from '../../server/project/project';
import { recordOfText } from '../../server/project/work/knownText';
import { saveFiles } from '../../server/storage/save';
import { cli, GOLD, makeTask, put, readAnnotations, sayLinks, scratch, snapshot, xmlOf } from '../support/files';
import { scriptedModel } from '../support/notes';
import { choice, entity, exportWork, makeProject, relation, schemaXml } from '../support/projects';

const NOTE = 'In {May|DATE #d} a {scan|B in:d}.';
const FORMATS = ['anafora', 'brat', 'csv'];
const exportAs = (format, source, out, annotator = 'gold', more = {}) =>
  exportWork(source, annotator, out, 'utf-8', { format, ...more });
const read = (...path) => readFileSync(join(...path), 'utf8');
const tableOf = (out, name) =>
  Papa.parse(read(out, `${name}.csv`), {
    header: true,
    skipEmptyLines: true,
    delimiter: ',',
    transform: withoutApostrophes,
  }).data;
/** The content of all that a reader would take for the export. */
const current = (out) =>
  Object.entries(snapshot(out)).flatMap(([name, content]) => (/\.(xml|ann|csv)$/.test(name) ? [content] : []));

describe('a round trip', () => {
  const ENCODINGS = { 'utf-8': 'utf8', 'windows-1252': 'latin1', 'utf-16le': 'utf16le' };
  const odd = fc.constantFrom('', 'a b', '<x>|,', '50%20', '=1;-2', 'true', 'Körper--_x0041_-');
  const word = fc.record({
    word: fc.constantFrom('scan', 'fièvre', '-ve', '"a,b"', 'x;=y', 'two\r\nlines', '😀'),
    gap: fc.constantFrom(' ', '', '\n', '\r\n', '. '),
    type: fc.constantFrom('EVENT', 'TIMEX3', undefined),
    value: odd,
  });
  const link = fc.record({
    kind: fc.constantFrom('TLINK', 'ALINK'),
    type: fc.oneof(odd, fc.constantFrom('CONTAINS', 'contains', 'AFTER', 'INITIATES', 'Suggested', 'TLINK')),
    ends: fc.tuple(fc.nat(), fc.nat()),
  });
  const note = fc.record({
    words: fc.array(word, { maxLength: 8 }),
    links: fc.array(link, { maxLength: 3 }),
    patient: fc.constantFrom('007', '7', 'P;-1', "'=A", undefined),
    date: fc.constantFrom('2019-04-02', '3/4/2019', undefined),
    encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
    pass: fc.constantFrom('Temporal-Relation', 'Temporal-Relation', 'Temporal-Entity'),
    progress: fc.constantFrom('completed', 'inprogress'),
  });

  function makeStudy(notes, dateOrder) {
    const root = scratch();
    put(join(root, 'chronolens.json'), JSON.stringify({ dateOrder }));
    const rows = notes.map(({ patient = '', date = '' }, i) => [`0${i}`, patient, date]);
    put(join(root, 'notes.csv'), csv([['note', 'patient', 'date'], ...rows]));
    for (const [i, { words, links, encoding, pass, progress }] of notes.entries()) {
      let text = 'Seen ';
      const mentions = [{ type: 'EVENT', span: [{ start: 0, end: 4 }], properties: { DocTimeRel: 'BEFORE' } }];
      for (const { word, gap, type, value } of words) {
        const written = encoding === 'windows-1252' ? word.replace('😀', 'é') : word;
        const span = [{ start: text.length, end: text.length + written.length }];
        if (type) mentions.push({ type, span, properties: { Remark: value } });
        text += written + gap;
      }
      const end = (number) => entityKey(mentions[number % mentions.length]);
      const refs = links.map(({ ends: [source, target], ...rest }) => ({
        ...rest,
        source: end(source),
        target: end(target),
      }));
      const task = { name: `0${i}`, folder: join(root, `0${i}`) };
      const annotations = withIds(mentions, pass === 'Temporal-Entity' ? [] : refs, {
        task: task.name,
        annotator: 'ann',
      });
      const path = put(join(task.folder, task.name), Buffer.from(text, ENCODINGS[encoding]));
      put(`${path}.${pass}.ann.${progress}.xml`, writeAnafora(EMPTY_DOCUMENT, annotations, { progress }));
      saveFiles(recordOfText(task, 'ann', { text, encoding }));
    }
    return root;
  }

  function contentOf(folder) {
    const project = Project.open([folder]);
    return project.notes.map((each) => {
      const { text, file, confirmed } = project.read(each, each.files[0]);
      const { tableDate = '', order = 'month-first' } = each.dating;
      return {
        name: each.name,
        text,
        patient: each.patientLabel,
        date: readAlone(tableDate, order) ?? '',
        files: [each.files.length, file.pass.name, file.progress],
        entities: confirmed.annotations.entities.map((one) => [entityKey(one), givenValues(one.properties)]),
        links: resolveLinks(confirmed.annotations).map(({ ref }) => linkKey(ref)),
      };
    });
  }

  function inTables(out, name) {
    const [events, times, links] = ['events', 'times', 'links'].map((table) =>
      tableOf(out, table).filter((row) => row.note === name),
    );
    const rows = [...events, ...times].sort((a, b) => a.start - b.start);
    const keyOf = ({ kind, start, end }) => `${kind}@${formatSpan([{ start, end }])}`;
    const end = (id) => keyOf(rows.find((row) => row.id === id));
    const values = ({ DocTimeRel, other }) => givenValues({ DocTimeRel, Remark: other.slice('Remark='.length) });
    return {
      patient: rows[0].patient,
      date: rows[0].note_date,
      entities: rows.map((row) => [keyOf(row), values(row)]),
      links: links.map((row) => linkKey({ ...row, source: end(row.source), target: end(row.target) })),
    };
  }

  test('gives the same texts, patients, dates and labels in every format', async () => {
    const copies = scratch();
    const study = fc.tuple(fc.array(note, { minLength: 1, maxLength: 4 }), fc.constantFrom('day-first', undefined));
    let run = 0;
    const property = fc.asyncProperty(study, async ([notes, dateOrder]) => {
      const source = makeStudy(notes, dateOrder);
      const outs = { anafora: join(copies, `${++run}`), brat: scratch(), csv: scratch() };
      for (const format of FORMATS) expect((await exportAs(format, source, outs[format], 'ann')).failures).toEqual([]);
      const back = scratch();
      expect((await importNotes(outs.brat, back, { annotator: 'ann' })).failures).toEqual([]);
      const expected = contentOf(source);
      expect(contentOf(outs.anafora)).toEqual(expected);
      expect(contentOf(back)).toEqual(expected);
      for (const each of expected) expect(each).toMatchObject(inTables(outs.csv, each.name));

      const [names, ann] = [read(outs.brat, 'annotation.conf').match(/^[^\s[<]\S*/gm), current(outs.brat).join('')];
      expect(names.filter((name) => !/^[\w-]+$/.test(name))).toEqual([]);
      expect(names).toEqual(expect.arrayContaining(ann.match(/(?<=^[TRA]\d+\t)\S+/gm)));
      expect(ann).not.toMatch(/^A\d+\t\S+ R/m);
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
    for (const name of readdirSync(copies)) rmSync(join(copies, name, '.chronolens-export-v1'));
    const { stdout, stderr } = cli('check', copies, '--json');
    const faults = JSON.parse(stdout).filter(({ code }) =>
      /unreadable|changed|misaligned|bad-span|dangling|not-checked/.test(code),
    );
    expect([faults, stderr]).toEqual([[], expect.stringMatching(/Checked \d\d+ tasks/)]);
  });
});

test('no piece of a table starts a formula, whatever it is split on, and each cell can be restored', () => {
  const cell = fc.array(fc.constantFrom(...'a=+-@;|, \'"\n'), { maxLength: 8 }).map((parts) => parts.join(''));
  const property = fc.property(fc.array(cell, { minLength: 2, maxLength: 3 }), (cells) => {
    const table = csv([cells]);
    expect(table.split(/[;|\t\r\n]/).filter((piece) => /^[\s"]*[=+\-@]/.test(piece))).toEqual([]);
    const [parsed] = Papa.parse(table, { delimiter: ',', newline: '\r\n' }).data;
    expect(parsed.filter((piece) => /^\s*[=+\-@]/.test(piece))).toEqual([]);
    expect(parsed.map(withoutApostrophes)).toEqual(cells);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each(['brat', 'csv'])('%s counts what it cannot hold', async (format) => {
  const source = scratch();
  const chain =
    '<relation><id>9@r@n@gold</id><type>Same</type><properties><First>1@e@n@gold</First><Next>2@e@n@gold</Next><Next>1@e@n@gold</Next></properties></relation>';
  const xml = xmlOf(NOTE, 'n', 'gold')
    .replace('</Target>', '</Target><Certainty>low</Certainty><Empty/>')
    .replace('</Class>', '</Class><Part>a</Part><Part>b</Part>')
    .replace('</annotations>', `${chain}${chain}</annotations>`);
  put(`${makeTask(source, 'n', NOTE)}.${GOLD}.xml`, xml);
  expect((await exportAs(format, source, scratch())).warnings).toEqual([
    'n: Left out 1 value of Part, 1 value of Certainty, 2 Same relations, which only an Anafora export keeps.',
  ]);
});

test('gold of the entity pass is marked, and is finished work on links only once some are added', async () => {
  const [source, tables, brat, back] = [scratch(), scratch(), scratch(), scratch()];
  makeTask(source, 'n', NOTE, { 'Temporal-Entity.gold.completed': NOTE.replace(' in:d', '') });
  expect((await exportAs('csv', source, tables)).warnings).toEqual([
    expect.stringMatching(/only the pass Temporal-Entity/),
  ]);
  expect(tableOf(tables, 'events')[0].pass).toBe('Temporal-Entity');
  await exportAs('brat', source, brat);
  await importNotes(brat, back, { annotator: 'gold' });
  expect(readdirSync(join(back, 'n'))).toEqual(['n', 'n.Temporal-Entity.gold.completed.xml']);
  appendFileSync(join(brat, 'n.ann'), 'R1\tCONTAINS Arg1:T1 Arg2:T2\n');
  await importNotes(brat, back, { annotator: 'gold' });
  expect(existsSync(join(back, 'n', `n.${GOLD}.xml`))).toBe(true);
});

test('a suggested link is accepted in brat by changing its type', async () => {
  const [source, out, back] = [scratch(), scratch(), scratch()];
  makeTask(source, 'n', NOTE, { 'Temporal-Relation.ann.inprogress': NOTE.replace(' in:d', '') });
  await exportAs('brat', source, out, 'ann', { suggester: scriptedModel(NOTE) });
  expect(read(out, 'n.ann').match(/.*(Suggested|R1).*/g)).toEqual(['R1\tSuggested--CONTAINS Arg1:T1 Arg2:T2']);
  expect(read(out, 'annotation.conf').match(/^\S*CONTAINS/gm)).toEqual(['CONTAINS', 'Suggested--CONTAINS']);
  put(join(out, 'n.ann'), read(out, 'n.ann').replace('Suggested--', ''));
  await importNotes(out, back, { annotator: 'ann' });
  const own = readAnnotations(join(back, 'n', 'n.Temporal-Relation.ann.inprogress.xml'));
  expect(sayLinks(own, 'In May a scan.')).toEqual(['May CONTAINS scan']);
});

describe.each(FORMATS)('a repeated export as %s', (format) => {
  async function exportedOnce() {
    const [source, out] = [scratch(), scratch()];
    const values = { a: 'neg', b: 'hedge', c: 'gen' };
    for (const [name, value] of Object.entries(values))
      makeTask(source, name, 'A scan.', { [GOLD]: `A {scan|B ${value}}.` });
    await exportAs(format, source, out);
    const held = () => ['NEG', 'HEDGED', 'GENERIC'].filter((value) => current(out).join().includes(value));
    return { source, out, held };
  }

  test('changes nothing while the work is the same, or where the name is mistyped', async () => {
    const { source, out } = await exportedOnce();
    const before = snapshot(out);
    expect((await exportAs(format, source, out)).warnings).toEqual([]);
    await expect(exportAs(format, source, out, 'glod')).rejects.toThrow(/no annotations/);
    expect(snapshot(out)).toEqual(before);
  });

  test('loses gold that was withdrawn, with its note or to the last, and keeps it as .bak', async () => {
    const { source, out, held } = await exportedOnce();
    rmSync(join(source, 'a', `a.${GOLD}.xml`));
    rmSync(join(source, 'b'), { recursive: true });
    expect((await exportAs(format, source, out)).warnings.join()).toMatch(/kept as .*\.bak/);
    expect(held()).toEqual(['GENERIC']);
    rmSync(join(source, 'c', `c.${GOLD}.xml`));
    expect((await exportAs(format, source, out)).failures).toEqual([expect.stringMatching(/no annotations/)]);
    expect(held()).toEqual([]);
    expect(Object.values(snapshot(out)).join()).toMatch(/NEG[^]*HEDGED[^]*GENERIC/);
  });

  test.skipIf(format === 'csv')('keeps other notes, and one that cannot be read just now', async () => {
    const { source, out, held } = await exportedOnce();
    await exportAs(format, join(source, 'a', 'a'), out);
    put(join(source, 'b', `b.${GOLD}.xml`), '<data>');
    expect(await exportAs(format, source, out)).toMatchObject({ failures: [expect.any(String)] });
    expect(held()).toHaveLength(3);
  });

  test('refuses a list of files that is damaged, and touches nothing', async () => {
    const { source, out } = await exportedOnce();
    put(join(out, '.chronolens-export.json'), read(out, '.chronolens-export.json').replace('"file":"', '"file":"../'));
    const before = snapshot(out);
    await expect(exportAs(format, source, out)).rejects.toThrow(/must lie in the folder/);
    expect(snapshot(out)).toEqual(before);
  });
});

test("a brat folder with another person's files says so", async () => {
  const [source, out] = [scratch(), scratch()];
  makeTask(source, 'a', NOTE, { [GOLD]: NOTE });
  makeTask(source, 'b', NOTE, { 'Temporal-Relation.bo.completed': NOTE });
  await exportAs('brat', source, out, 'bo');
  expect((await exportAs('brat', source, out)).warnings).toEqual([expect.stringMatching(/first bo's b.ann/)]);
});

test('a table that only grows is replaced, and one with a row of its own is kept', async () => {
  const [source, out] = [scratch(), scratch()];
  makeTask(source, 'b', NOTE, { [GOLD]: NOTE });
  await exportAs('csv', source, out);
  appendFileSync(join(out, 'events.csv'), 'b,typed in\r\n');
  const edited = read(out, 'events.csv');
  makeTask(source, 'a', NOTE, { [GOLD]: NOTE });
  expect((await exportAs('csv', source, out)).warnings).toHaveLength(1);
  expect(read(out, 'events.csv.bak')).toBe(edited);
});

test('a corrected patient reaches the export, and a date in doubt does not', async () => {
  const [source, out] = [scratch(), scratch()];
  makeTask(source, 'n', NOTE, { [GOLD]: NOTE });
  makeTask(source, 'other', NOTE);
  put(join(source, 'notes.csv'), 'note,patient,date\nn,1,3/4/2019\nother,9,25/4/2019\n');
  expect((await exportAs('anafora', source, out)).warnings).toEqual([
    expect.stringMatching(/date in notes.csv cannot be read/),
    expect.stringMatching(/^n: Its date is left out/),
  ]);
  expect(tableOf(out, 'notes')).toEqual([{ note: 'n', patient: '1', date: '' }]);
  put(join(source, 'notes.csv'), 'note,patient,date\nn,22,2019-04-03\n');
  expect((await exportAs('anafora', source, out)).warnings).toEqual([expect.stringMatching(/notes.csv.bak/)]);
  expect(tableOf(out, 'notes')).toEqual([{ note: 'n', patient: '22', date: '2019-04-03' }]);
  put(join(source, 'notes.csv'), 'note,patient,date\nn,,2019-04-03\n');
  await exportAs('anafora', source, out);
  expect(tableOf(out, 'notes')).toEqual([{ note: 'n', patient: '', date: '2019-04-03' }]);
});

test("an Anafora export is read by its project's own schema", async () => {
  const types = entity('EVENT', choice('DocTimeRel', 'BEFORE')) + entity('TIMEX3');
  const source = makeProject('<schema name="Own"><file>own.xml</file></schema>', {
    'own.xml': schemaXml(types, relation('TLINK', 'CONTAINS')),
  });
  makeTask(source, 'n', NOTE, { 'Own.gold.completed': NOTE });
  const out = scratch();
  await exportAs('anafora', source, out);
  expect(Project.open([out]).notes.map(({ files }) => files.map(({ pass }) => pass.name))).toEqual([['Own']]);
});

test('warnings quote the note only where that is asked for', async () => {
  const [source, cycle] = [scratch(), '{fever|B #a in:b} {rash|B #b in:a}'];
  makeTask(source, 'n', cycle, { [GOLD]: cycle });
  expect((await exportAs('anafora', source, scratch())).warnings.join()).toMatch(/cycle: \d@e@n@gold/);
  const { warnings } = await exportAs('anafora', source, scratch(), 'gold', { quotes: true });
  expect(warnings).toEqual([expect.stringMatching(/^n: CONTAINS cycle: [^@]*“fever”[^@]*$/)]);
});
