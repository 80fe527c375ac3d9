import { describe, expect, test } from 'vitest';
import { IncrementalFit } from '../../server/model/live/incrementalFit';
import { shifted } from '../../server/model/live/linear';
import { OnlineLearner } from '../../server/model/live/onlineLearner';
import { NEVER, Tally, thresholdsOf } from '../../server/model/live/tally';

const config = {
  labels: { entityTypes: ['EVENT'], properties: {}, owners: {}, linkTypes: ['CONTAINS'], linkKinds: {} },
  thresholds: { CONTAINS: 0.5 },
};

/** A pair that the model gives this score, whose words are named by a number. */
const pair = (words, score, isLinked) => ({
  prior: [1 - score, score, 0],
  note: 1,
  general: [1],
  lexical: [1, 2, 3, 4, 5, 6, 7, 8].map((kind) => 1000 * words + 10 * kind),
  rules: [],
  sketches: [],
  allowed: [isLinked ? 1 : 0],
});
const sentences = (count, make) =>
  Array.from({ length: count }, (_, i) => ({ rows: { pairs: make(i) }, verdicts: [] }));

function trainedOn(all) {
  const learner = OnlineLearner.of({ config });
  for (const sentence of all) learner.learn(sentence);
  return learner.adaptation();
}

function scoreOf({ terms: { pairs } }, row) {
  return shifted(row.prior, pairs.linear.termOf(row), pairs.share)[1];
}

describe('an online learner', () => {
  const agreeing = (i) => [pair(100 + i, 0.97, true), pair(200 + i, 0.02, false)];

  test('learns a mistake that is mended again and again, and keeps what was right', () => {
    const learned = trainedOn(sentences(8, (i) => [pair(1, 0.9, false), ...agreeing(i)]));
    expect(scoreOf(learned, pair(1, 0.9))).toBeLessThan(0.4);
    expect(scoreOf(learned, pair(2, 0.97))).toBeGreaterThan(0.9);
  });

  test('is not moved by one slip', () => {
    const learned = trainedOn(sentences(6, (i) => (i === 2 ? [pair(1, 0.99, false)] : agreeing(i))));
    expect(learned.terms.pairs.share).toBe(0);
    expect(learned.thresholds.forEffort).toEqual(config.thresholds);
  });

  test('does not trust a term that fails on the sentences after it', () => {
    const learned = trainedOn(sentences(12, (i) => [pair(1, 0.5, i % 2 === 0)]));
    expect(learned.terms.pairs.share).toBe(0);
  });
});

describe('a habit that holds for a whole note', () => {
  const withValues = { ...config, labels: { ...config.labels, properties: { DocTimeRel: ['BEFORE', 'OVERLAP'] } } };
  /** An event that the model calls BEFORE. Its word is its own, but the words around it are common. */
  const event = (note, word, answer) => ({
    prior: [0.9, 0.1],
    note,
    general: [10, 20, 30],
    lexical: [1000 * note + 10 * word, 100 + 10 * (word % 7), 200 + 10 * (word % 5)],
    rules: [],
    sketches: [],
    allowed: [answer],
  });
  const [BEFORE, OVERLAP] = [0, 1];

  /** What it answers for a new event in the last of these notes, and in a further one. */
  function answersAfter(habits) {
    const learner = OnlineLearner.of({ config: withValues });
    habits.forEach((answer, n) => {
      for (let word = 0; word < 20; word += 2)
        learner.learn({
          rows: { DocTimeRel: [word, word + 1].map((each) => event(n + 1, each, answer)) },
          verdicts: [],
        });
    });
    const { linear, share } = learner.adaptation().terms.DocTimeRel;
    return [habits.length, habits.length + 1].map((note) => {
      const row = event(note, 50);
      return Math.round(shifted(row.prior, linear.termOf(row), share)[OVERLAP]);
    });
  }

  test.each([
    ['stays in the only note', [OVERLAP], [OVERLAP, BEFORE]],
    ['stays in the latest notes, if most lack it', [BEFORE, BEFORE, BEFORE, OVERLAP, OVERLAP], [OVERLAP, BEFORE]],
    ['reaches the next note once most have it', [OVERLAP, OVERLAP, OVERLAP], [OVERLAP, OVERLAP]],
    ['outlasts one note that lacks it', [OVERLAP, OVERLAP, OVERLAP, OVERLAP, OVERLAP, BEFORE], [BEFORE, OVERLAP]],
  ])('%s', (_, habits, expected) => expect(answersAfter(habits)).toEqual(expected));
});

describe('thresholds', () => {
  const tally = (...groups) => {
    const counted = new Tally();
    for (const [score, right, wrong] of groups) for (let i = 0; i < right + wrong; i++) counted.count(score, i < right);
    return counted;
  };

  test("are the model's own until something is known", () => {
    const own = { CONTAINS: 0.6, OVERLAP: 0.7 };
    expect(thresholdsOf({ CONTAINS: tally(), OVERLAP: tally() }, own, 1)).toEqual({ forEffort: own, forScore: own });
  });

  test('draw no link that is likelier wrong than right', () => {
    expect(tally().forEffort(0.35)).toBe(0.5);
  });

  test('leave out for the editor what is wrong more often than right, and F1 still gains from', () => {
    const counted = tally([0.92, 30, 5], [0.62, 40, 50], [0.02, 100, 900]);
    expect(counted.forEffort(0.5)).toBeGreaterThan(0.62);
    expect(counted.forEffort(0.5)).toBeLessThan(0.92);
    expect(counted.forScore()).toBeLessThan(0.62);
  });

  test('draw no link where every score costs more than it saves', () => {
    expect(tally([0.97, 10, 40], [0.62, 10, 50]).forEffort(0.5)).toBe(NEVER);
  });
});

test('an incremental fit depends only on its present sentences, whatever it learned before', async () => {
  const all = sentences(70, (i) => [pair(i % 5, 0.8, i % 5 > 2), pair(9, 0.3, i % 3 === 0)]);
  const incremental = new IncrementalFit(() => OnlineLearner.of({ config }));
  const changes = [all.slice(0, 40), all, all.slice(0, 69), all.toSpliced(50, 1), all.slice(3), all.slice(3, 20)];
  for (const now of changes) {
    const [learned, fresh] = [await incremental.fit(now, async () => undefined), trainedOn(now)];
    const bytes = ({ terms }) => Buffer.from(terms.pairs.linear.weights.buffer);
    expect(bytes(learned).equals(bytes(fresh))).toBe(true);
    expect([learned.terms.pairs.share, learned.thresholds]).toEqual([fresh.terms.pairs.share, fresh.thresholds]);
  }
});

test('an incremental fit that is prepared for its first sentences to drop out has little left to learn, and learns the same', async () => {
  const all = sentences(70, (i) => [pair(i % 5, 0.8, i % 5 > 2), pair(9, 0.3, i % 3 === 0)]);
  const incremental = new IncrementalFit(() => OnlineLearner.of({ config }));
  await incremental.fit(all.slice(0, 69), async () => undefined);
  let turns = 0;
  await incremental.prepare(all.slice(10, 69), async () => turns++ < 20);
  await incremental.prepare(all.slice(10, 69), async () => true);
  let learnedNow = 0;
  const learned = await incremental.fit(all.slice(10), async () => void learnedNow++);
  expect(learnedNow).toBe(12);
  const fresh = trainedOn(all.slice(10));
  const bytes = ({ terms }) => Buffer.from(terms.pairs.linear.weights.buffer);
  expect(bytes(learned).equals(bytes(fresh))).toBe(true);
  expect(learned.thresholds).toEqual(fresh.thresholds);
});
