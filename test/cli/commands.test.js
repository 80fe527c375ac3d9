import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli, GOLD, makeTask, put, readAnnotations, sayEntities, sayLinks, scratch, snapshot } from '../support/files';
import { keyboard, suggesting } from '../support/notes';
import { TOY_SETTINGS, toyMarkup, writeTinyBert } from '../support/tinyBert';

const TEXT = 'On March 3, 2014, she had a colonoscopy. She denies fever.';
const MARKUP = 'On {March 3, 2014|DATE #d}, she had a {colonoscopy|B in:d}. She {denies|O evid} {fever|O neg}.';
const predict = (...values) => cli('predict', '--device', 'cpu', ...values);
const predicted = (out, name) =>
  readAnnotations(join(out, name, `${name}.Temporal-Relation.preannotation.completed.xml`));

test.each([
  [['predict', 'nowhere'], /There is no file or folder nowhere/],
  [['predict', 'media/example', '--model', 'media'], /Cannot load the model: config.json is missing \(media\)/],
  [['train', 'media', '--out', 'x'], /media has no note with a completed Temporal file/],
  [
    ['train', 'media', '--out', 'x', '--config', 'package.json'],
    /Cannot use the settings: Unrecognized keys.*\(package.json\)/,
  ],
  [['evaluate', '--reference', 'media', '--predicted', 'media'], /media has no Temporal annotation files/],
  [['export', 'media', '--annotator', '../x', '--out', 'x'], /no dots, spaces or path separators/],
  [['retrain', 'media', '--annotator', 'ann', '--device', 'cpu'], /no corrections to learn from yet. Open a note/],
])('%j fails with one clear line', (values, message) => {
  const { status, stdout, stderr } = cli(...values);
  expect([status, stdout]).toEqual([1, '']);
  expect(
    stderr
      .trim()
      .split('\n')
      .filter((line) => line.startsWith('chronolens: ')),
  ).toEqual([expect.stringMatching(message)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

describe('predict', () => {
  test('prints suggestions with their attributes', () => {
    const { stdout } = predict(put(join(scratch(), 'visit.txt'), TEXT));
    expect(stdout).toMatch(/EVENT +52,57 +fever +OVERLAP NEG\n/);
    expect(stdout).toMatch(/TLINK +\d+% +March 3, 2014 CONTAINS colonoscopy\n/);
  });

  test('gives the same for a note however it was saved, and goes on past a bad one', () => {
    const [folder, out] = [scratch(), scratch()];
    const text = `Renée\n\n${TEXT}\n`;
    const saved = {
      plain: text,
      crlf: `\uFEFF${text.replaceAll('\n', '\r\n')}`,
      mac: text.replaceAll('\n', '\r').trimEnd(),
      capitals: text.toUpperCase().replaceAll(' ', '\u00A0'),
    };
    for (const [name, content] of Object.entries({ ...saved, empty: '', latin: Buffer.from(text, 'latin1') }))
      put(join(folder, `${name}.txt`), content);
    const { status, stderr } = predict(folder, '--out', out);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/it is not utf-8 text.*latin.txt.*--encoding/)]);
    expect(predicted(out, 'empty').entities).toEqual([]);
    expect(predict(join(folder, 'latin.txt'), '--encoding', 'windows-1252', '--out', out).status).toBe(0);
    for (const [name, content] of Object.entries({ ...saved, latin: text })) {
      expect(sayLinks(predicted(out, name), content.toLowerCase()), name).toEqual([
        'march 3, 2014 CONTAINS colonoscopy',
      ]);
    }
  });

  test('takes the entities of a file beside the note, but never its links or DocTimeRel', () => {
    const [folder, out] = [scratch(), scratch()];
    makeTask(folder, 'note', MARKUP, {
      [GOLD]: 'On March 3, 2014, she had a {colonoscopy|A #c}. She denies {fever|A before:c}.',
    });
    predict(folder, '--out', out);
    const { entities, links } = predicted(out, 'note');
    expect(entities.map(({ id, properties }) => [id, properties.DocTimeRel])).toEqual([
      ['1@e@note@preannotation', 'BEFORE'],
      ['2@e@note@preannotation', 'OVERLAP'],
    ]);
    expect(links).toEqual([]);
    predict(folder, '--raw', '--out', out);
    expect(sayEntities(predicted(out, 'note'), TEXT)).toEqual(['March 3, 2014', 'colonoscopy', 'denies', 'fever']);
  });

  test("marks THYME's DOCTIME, and passes over the sections that it leaves out", () => {
    const text = `[meta rev_date="1/1/2015" start_date="2/2/2015" rev="1"]\n[start section id="20104"]\n${TEXT}\n[end section id="20104"]`;
    expect(predict(put(join(scratch(), 'n.txt'), text)).stdout).toMatch(/^n\n +DOCTIME +38,46 +2\/2\/2015\n$/);
  });
});

test('train, predict and evaluate work together from a BERT checkpoint, with silver data and pre-training', () => {
  const [notes, unlabelled, model, out] = [scratch(), scratch(), scratch(), scratch()];
  toyMarkup(16).forEach((markup, i) => makeTask(join(notes, 'deep', 'er'), `toy${i}`, markup, { [GOLD]: markup }));
  toyMarkup(4, 9).forEach((markup, i) => makeTask(unlabelled, `other${i}`, markup));
  const config = put(join(scratch(), 'settings.json'), JSON.stringify({ ...TOY_SETTINGS, silver: { threshold: 0.6 } }));
  const { stdout, stderr } = cli(
    'train',
    notes,
    '--out',
    model,
    '--from',
    writeTinyBert(),
    '--config',
    config,
    '--silver',
    unlabelled,
    '--pretrain',
    unlabelled,
    '--device',
    'cpu',
  );
  expect(stderr).toMatch(/on 14 notes, with 2 for dev[^]*\d+:\d\d left/);
  expect(stdout).toMatch(/\| silver \| [1-4] [^]*\| pre-training \|/);
  expect(readdirSync(model)).toEqual([
    'README.md',
    'card.json',
    'config.json',
    'model.safetensors',
    'tokenizer.json',
    'tokenizer_config.json',
  ]);
  predict(notes, '--raw', '--model', model, '--out', out);
  expect(
    JSON.parse(cli('evaluate', '--reference', notes, '--predicted', out, '--json').stdout).containsClosure.f1,
  ).toBeGreaterThan(0.8);
});

test('export keeps ids and progress, warns of what is open, and leaves its source alone', async () => {
  const { note, path } = await suggesting(MARKUP);
  await keyboard(note)('c');
  const [source, out] = [join(path, '..', '..'), scratch()];
  const before = snapshot(source);
  const { status, stderr } = cli('export', source, '--annotator', 'ann', '--out', out);
  expect([status, stderr]).toEqual([
    0,
    expect.stringMatching(/not finished[^]*attributes of 2 entities[^]*DocTimeRel is missing on 1 event/),
  ]);
  expect(Object.values(snapshot(join(out, 'note')))).toEqual(
    Object.entries(before)
      .filter(([name]) => !name.endsWith('.jsonl'))
      .map(([, content]) => content),
  );
  expect(cli('export', source, '--annotator', 'ann', '--out', source).stderr).toMatch(/Export to another folder/);
  expect(snapshot(source)).toEqual(before);
});

test("export and predict never overwrite people's other work", () => {
  const [source, out] = [scratch(), scratch()];
  makeTask(source, 'note', MARKUP, { [GOLD]: MARKUP.replace(' in:d', '') });
  const there = makeTask(out, 'note', MARKUP, { [GOLD]: MARKUP });
  const gold = readFileSync(`${there}.${GOLD}.xml`, 'utf8');
  expect(cli('export', source, '--annotator', 'gold', '--out', out).stderr).toMatch(
    /had 1 annotation that the export lacks, and is kept as/,
  );
  expect(readFileSync(`${there}.${GOLD}.xml.bak`, 'utf8')).toBe(gold);

  const adjudicated = put(`${there}.Temporal-Relation.preannotation.completed.xml`, gold);
  expect(predict(source, '--out', out)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/holds people's annotations/),
  });
  expect(readFileSync(adjudicated, 'utf8')).toBe(gold);
});

test('check needs no text, names full ids and spans, and fails only on errors', () => {
  const cycle = '{a|B #a in:b} {b|B #b in:a}';
  const path = makeTask(scratch(), 'note', cycle, { [GOLD]: cycle });
  const alone = put(join(scratch(), `note.${GOLD}.xml`), readFileSync(`${path}.${GOLD}.xml`));
  const { status, stdout } = cli('check', alone, '--json');
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    [
      {
        code: 'cycle',
        ids: ['2@r@note@gold', '1@r@note@gold'],
        message: expect.stringContaining('1@e@note@gold (0,1) CONTAINS'),
      },
    ],
  ]);
  expect(cli('check', makeTask(scratch(), 'note', '{a|B} {b|B}', { [GOLD]: '{a|B #a} {b|A in:a}' }))).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/warning.*before-after/),
  });
});

test('agreement is given for the notes that both completed', () => {
  const folder = scratch();
  const files = (other, progress = 'completed') => ({
    'Temporal-Relation.ann.completed': MARKUP,
    [`Temporal-Relation.bo.${progress}`]: other,
  });
  makeTask(folder, 'same', MARKUP, files(MARKUP));
  makeTask(folder, 'unlinked', MARKUP, files(MARKUP.replace(' in:d', '')));
  makeTask(folder, 'waiting', MARKUP, files(MARKUP, 'inprogress'));
  const { groups, passedOver } = JSON.parse(cli('agreement', folder, 'ann', 'bo', '--json').stdout);
  expect(groups.at(-1)).toMatchObject({ notes: 2, links: [{ type: 'CONTAINS', f1: 2 / 3 }, { type: null }] });
  expect(passedOver).toEqual(['Skipped waiting. bo has not completed it.']);
});

// ANAFORA_PYTHON is a Python that has anaforatools.
test.skipIf(!process.env.ANAFORA_PYTHON)('the official scorer reads what predict and export write', async () => {
  const { note, path } = await suggesting(MARKUP);
  await keyboard(note)('enter', 'enter', 'shift+c');
  const [reference, out] = [scratch(), scratch()];
  cli('export', path, '--annotator', 'ann', '--out', reference);
  predict(path, '--raw', '--out', out);
  expect(JSON.stringify(snapshot(reference))).toContain('<value>2014-03-03</value>');
  const official = (...values) =>
    spawnSync(process.env.ANAFORA_PYTHON, ['-m', 'anafora.evaluate', '-r', reference, '-p', out, ...values], {
      encoding: 'utf8',
    }).stdout;
  expect(official('-i', 'TLINK:Type:CONTAINS', '--temporal-closure')).toMatch(
    /TLINK:Type:CONTAINS\s+1\s+1\s+\(1, 1\)\s+1.000/,
  );
  expect(official('-i', 'EVENT:DocTimeRel')).toMatch(/EVENT:DocTimeRel\s+3\s+3\s+3\s+1.000/);
});
