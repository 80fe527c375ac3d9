import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Closure } from '../../server/core/annotation/closure';
import { parseMarkup } from '../../server/core/annotation/markup';
import { listTasks } from '../../server/project/files/listing';
import { scoreMergedLinks, scoreNotes } from '../../server/core/scoring/scoring';
import { cli, DATA, GOLD, hasData, makeTask, put, readAnnotations, scratch } from '../support/files';

const score = (reference, predicted) =>
  scoreNotes([
    { name: 'note', reference: parseMarkup(reference).annotations, predicted: parseMarkup(predicted).annotations },
  ]);

test('a link that the reference implies is correct, though it recalls nothing', () => {
  const report = score('{May|DATE #d} {scan|B #s in:d} {mass|B in:s}', '{May|DATE #d} {scan|O} {mass|B in:d}');
  expect(report.containsClosure).toMatchObject({ reference: 2, predicted: 1, precisionCorrect: 1, recallCorrect: 0 });
  expect(report.containsNoClosure.correct).toBe(0);
  expect(report.eventDocTimeRel).toMatchObject({ correct: 1, f1: 0.5 });
});

test('an OVERLAP is the same as its reverse', () => {
  expect(score('{a|B #a overlap:b} {b|B #b overlap:a}', '{a|B #a} {b|B overlap:a}').allTlinkClosure).toMatchObject({
    reference: 1,
    f1: 1,
  });
});

test('the closure of CONTAINS is reachability, cycles included', () => {
  const node = fc.constantFrom('a', 'b', 'c', 'd', 'e');
  fc.assert(
    fc.property(fc.array(fc.tuple(node, node), { maxLength: 8 }), (edges) => {
      const reach = new Set(edges.map((edge) => edge.join('')));
      for (const k of 'abcde')
        for (const i of 'abcde') for (const j of 'abcde') if (reach.has(i + k) && reach.has(k + j)) reach.add(i + j);
      const closure = new Closure(edges.map(([source, target]) => ({ source, type: 'CONTAINS', target })));
      for (const source of 'abcde')
        for (const target of 'abcde')
          expect(closure.has({ source, type: 'CONTAINS', target })).toBe(reach.has(source + target));
    }),
    { seed: 1 },
  );
});

test.skipIf(!hasData)("evaluate reproduces the official scorer's counts, in total and for each note", () => {
  const [reference, predicted] = ['reference', 'predicted'].map((side) => join(DATA, 'scorer', side));
  const expected = JSON.parse(readFileSync(join(DATA, 'scorer', 'expected.json'), 'utf8'));
  expect(JSON.parse(cli('evaluate', '--reference', reference, '--predicted', predicted, '--json').stdout)).toEqual(
    expected.total,
  );
  for (const [name, { scores }] of Object.entries(expected.documents)) {
    const read = (folder) => readAnnotations(listTasks([join(folder, name)]).tasks[0].files[0].path);
    const report = scoreNotes([{ name, reference: read(reference), predicted: read(predicted) }]);
    for (const [measure, counts] of Object.entries(scores))
      expect(counts, `${name} ${measure}`).toMatchObject(report[measure]);
  }
});

test('merged classes take links between events, with BEGINS-ON reversed', () => {
  const marked = (markup) => parseMarkup(markup).annotations;
  const notes = [
    {
      reference: marked('{a|B #a in:t} {b|B #b in:a} {c|B #c after:b} {d|B after:c} {t|DATE #t}'),
      predicted: marked('{a|B #a} {b|B #b overlap:a} {c|B #c begins:b} {d|B ends:c} {t|DATE #t}'),
    },
  ];
  expect(scoreMergedLinks(notes, false)).toMatchObject({ reference: 3, predicted: 3, correct: 2 });
  expect(scoreMergedLinks(notes, true).correct).toBe(1);
});

test('evaluate splits CONTAINS by sentence, with the closure of both parts, only if every text is there and fits', () => {
  const RIGHT = 'In {May|DATE #d} a {scan|B #s in:d} and a {biopsy|B in:d} were done. It showed a {mass|B in:s}.';
  const FOUND = 'In {May|DATE #d} a {scan|B #s in:d} and a {biopsy|B} were done. It showed a {mass|B in:d}.';
  const [reference, predicted] = [scratch(), scratch()];
  const [path] = ['a', 'b'].map((name) => {
    rmSync(makeTask(predicted, name, FOUND, { [GOLD]: FOUND }));
    return makeTask(reference, name, RIGHT, { [GOLD]: RIGHT });
  });
  const evaluate = () => cli('evaluate', '--reference', reference, '--predicted', predicted, '--json');
  expect(JSON.parse(evaluate().stdout)).toMatchObject({
    containsClosure: { reference: 6, predicted: 4, precisionCorrect: 4, recallCorrect: 2 },
    containsWithinSentence: { reference: 4, predicted: 2, precisionCorrect: 2, recallCorrect: 2 },
    containsCrossSentence: { reference: 2, predicted: 2, precisionCorrect: 2, recallCorrect: 0 },
  });
  put(path, 'Cut.');
  const { stdout, stderr } = evaluate();
  expect(Object.keys(JSON.parse(stdout))).toEqual(Object.keys(scoreNotes([])));
  expect(stderr).toMatch(/not split by sentence, because of a. 4 of 4 spans lie outside the text/);
});
