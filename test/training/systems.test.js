import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findingsTable, scoreTable } from '../../bench/findings';
import { SYSTEMS } from '../../bench/systems';
import { sumCounts, toScore } from '../../server/core/scoring/scoring';
import { relationWindows } from '../../server/model/network/multiPass';
import { Random } from '../../server/model/network/random';
import { encodeSections, placeEntities } from '../../server/model/network/windows';
import { fitTemperature } from '../../server/model/training/calibrate';
import { trainingSettings } from '../../server/model/training/settings';
import { GOLD, makeTask, put, scratch } from '../support/files';
import { labelled, tinyModel, toyMarkup, writeTinyBert } from '../support/tinyBert';

test('every system is a valid setting of the trainer', () => {
  for (const [name, { settings }] of Object.entries(SYSTEMS))
    expect(trainingSettings.safeParse(settings).error, name).toBeUndefined();
});

test('a finding holds only if it does throughout the test notes and the seeds', () => {
  const run = (...right) => [
    { contains: right.map((n) => ({ reference: 10, predicted: 10, precisionCorrect: n, recallCorrect: n })) },
  ];
  const table = findingsTable({
    plain: run(5, 5, 5, 5, 5),
    cls: run(6, 6, 6, 6, 6),
    pooling: run(4, 4, 4, 4, 4),
    multitask: run(10, 3, 4, 3, 4),
    silver: [...run(10, 10, 10, 10, 10), ...run(4, 4, 4, 4, 4)],
    words: run(5, 5, 5, 5, 5),
  });
  expect(table.split('\n').slice(2)).toEqual([
    '| Silver data helps | +0.014 | +0.200 (−0.100 to +0.500) | Not shown |',
    '| [CLS] helps | +0.010 | +0.100 (+0.100 to +0.100) | Held |',
    '| Pooling beats [CLS] | +0.011 | −0.200 (−0.200 to −0.200) | Reversed |',
    '| One pass with pooling beats multi-pass | +0.011 | −0.100 (−0.100 to −0.100) | Reversed |',
    expect.stringMatching(/^\| Multi-task helps CONTAINS, with α = 0.05 .* \+0.080 \(−.*Not shown \|$/),
  ]);
});

test('a win over a system that trained for fewer epochs is not shown', () => {
  const run = (n) => [{ contains: [{ reference: 10, predicted: 10, precisionCorrect: n, recallCorrect: n }] }];
  expect(findingsTable({ pooling: run(9), words: run(5) })).toMatch(/\+0\.400 .* Not shown \|$/);
});

test('notes of another kind have a column and findings of their own', () => {
  const counts = (n) => [{ reference: 10, predicted: 10, precisionCorrect: n, recallCorrect: n }];
  const results = {
    pooling: [{ contains: counts(8), cross: counts(4) }],
    alpha: [{ contains: counts(7), cross: counts(6) }],
  };
  const [header, , pooling] = scoreTable(results).split('\n');
  expect(header).toContain('| F1 | Cross-domain F1 |');
  expect(pooling).toContain('| 0.800 | 0.400 |');
  expect(findingsTable(results).split('\n').slice(2)).toEqual([
    '| Multi-task helps CONTAINS, with α = 0.01 | +0.006 | −0.100 (−0.100 to −0.100) | Reversed |',
    '| Multi-task helps across domains | +0.016 | +0.200 (+0.200 to +0.200) | Held |',
  ]);
});

test.each([
  [
    'words',
    [
      '. A eas surgery eae was ebs scheduled ebe on March',
      '. A es surgery ee was scheduled on ts date te .',
      'surgery was es scheduled ee on ts date te .',
    ],
  ],
  [
    'xml',
    [
      '. A <ea> surgery </ea> was <eb> scheduled </eb> on March',
      '. A <e> surgery </e> was scheduled on <t> date </t> .',
      'surgery was <e> scheduled </e> on <t> date </t> .',
    ],
  ],
])('multi-pass instances with %s tags are those of figure 1 of Lin et al. 2019', async (pairTags, expected) => {
  const note = labelled('He is well. A {surgery|A} was {scheduled|B} on {March 11, 2014|DATE}.');
  const model = await tinyModel([note], { pairTags });
  const [section] = encodeSections(note.text, model.tokenizer, model.config);
  const windows = relationWindows(section, placeEntities(section, note.annotations.entities), model, { overlap: 0 });
  expect(windows.map(({ words }) => words.map(({ text }) => text).join(' '))).toEqual(expected);
});

test('a model that says 99% and is right nine times in ten is cooled to 90%', () => {
  const random = new Random(1);
  const outcomes = Array.from({ length: 4000 }, () => ({
    probabilities: [0.99, 0.01],
    allowed: [Number(random.next() > 0.9)],
  }));
  const temperature = fitTemperature(outcomes);
  expect(1 / (1 + (0.01 / 0.99) ** (1 / temperature))).toBeCloseTo(0.9, 1.5);
  expect(fitTemperature(outcomes.slice(0, 20))).toBe(1);
});

/** Runs `compare` on a corpus laid out as THYME is. Returns its output, and a reader of each run's files. */
function compare(systems, ...more) {
  const [corpus, out] = [scratch(), scratch()];
  const folders = [
    ['Train', 12],
    ['Dev', 2],
    ['Test', 3],
    ['Cross', 2],
  ].flatMap(([split, count], seed) => {
    toyMarkup(count, seed).forEach((markup, i) => {
      for (const kind of ['clinic', 'path'])
        makeTask(join(corpus, split), `ID${seed}${i}_${kind}_001`, markup, { [GOLD]: markup });
    });
    return [`--${split.toLowerCase()}`, join(corpus, split)];
  });
  // A tiny random encoder needs far higher rates than BERT does.
  const config = put(
    join(corpus, 'tiny.json'),
    JSON.stringify({
      epochs: 40,
      patience: 40,
      batchTokens: 128,
      learningRate: 0.003,
      headLearningRate: 0.01,
      dropout: 0,
      wordDropout: 0,
    }),
  );
  const values = [...folders, '--out', out, '--from', writeTinyBert(), '--config', config, '--systems', systems];
  const fixed = '--only clinic --seeds 1 --device cpu'.split(' ');
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ['scripts/run.js', 'bench/compare.ts', ...values, ...fixed, ...more],
    {
      encoding: 'utf8',
    },
  );
  return { stdout, stderr, read: (...path) => JSON.parse(readFileSync(join(out, ...path), 'utf8')) };
}

function expectLearned(counts) {
  const [own, other] = [counts.contains, counts.cross].map((each) => toScore(sumCounts(each)));
  expect([own.reference, other.reference]).toEqual([6, 4]);
  expect(Math.min(own.f1, other.f1)).toBeGreaterThan(0.5);
}

test("the paper's configuration and the multi-pass model learn the clinic notes of a corpus laid out as THYME is", () => {
  const { stdout, stderr, read } = compare('paper,words');
  expect(stderr).toContain('as published, seed 1: 12 notes');
  expect(stdout).toMatch(/\| Lin et al. 2020, as published( \| [\d.]{5}){5} \|/);
  expect(read('paper-1', 'config.json').architecture).toMatchObject({
    pairHidden: 0,
    windowEntities: 10,
    typeEmbeddings: false,
  });
  for (const run of ['paper-1', 'words-1']) expectLearned(read(run, 'counts.json'));
});

test('the bi-LSTM is refused without a Python', () => {
  expect(compare('lstm').stderr).toContain('The bi-LSTM needs --python.');
});

test.skipIf(!process.env.TORCH_PYTHON)('the bi-LSTM learns them too', () => {
  expectLearned(compare('lstm', '--python', process.env.TORCH_PYTHON).read('lstm-1', 'counts.json'));
});
