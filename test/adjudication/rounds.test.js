import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import {
  adjudicationOf,
  beside,
  completeAs,
  completedByTwo,
  disputes,
  expectGold,
  expectLoadable,
  goldOf,
  judging,
  RELATION,
} from '../support/adjudication';
import { cli, put, readAnnotations, scratch, snapshot, xmlOf } from '../support/files';

const ANN = 'In {May|DATE #m} a {scan|B in:m} showed a large {mass|B}. She has {pain|O} and fever and a rash.';
const BOB = 'In {May|DATE} a {scan|B} showed a {large mass|B}. She has {pain|BO} and {fever|O} and a rash.';
const withRash = (markup) => markup.replace('rash', '{rash|O}');

function completedByThree(cy, ann = ANN, bob = BOB, folder = scratch()) {
  const path = completedByTwo(ann, bob, RELATION, folder);
  completeAs(path, 'cy', cy);
  return path;
}

test('the third is named throughout, and is asked about only where they say something new', async () => {
  const path = completedByThree(withRash(BOB));
  const { note, view } = await judging(path);
  expect(view.state.message).toBe('4 disagreements left, with cy still to come.');
  expect(view.state.drawing).toMatchObject({ between: ['ann', 'bob'], toCome: ['cy'] });
  await view.type('z', 'z', 'z', 'z');
  expect(view.state.message).toBe('This round is settled. Shift+C goes on to cy.');
  const firstRound = readFileSync(adjudicationOf(path), 'utf8');

  await view.type('shift+c');
  expect(view.state.message).toBe('cy is compared with the gold so far. 1 disagreement left.');
  expect([disputes(note), existsSync(goldOf(path))]).toEqual([['nothing | event “rash”'], false]);
  expect(readFileSync(`${adjudicationOf(path)}.bak`, 'utf8')).toBe(firstRound);
  expectLoadable(adjudicationOf(path));
  await view.type('u');
  expect(view.state.message).toBe('Nothing to undo.');

  const again = await judging(path);
  expect(again.view.state.drawing).toMatchObject({
    between: ['gold so far', 'cy'],
    compared: ['ann', 'bob', 'cy'],
    toCome: [],
  });
  await again.view.type('shift+z', 'shift+c');
  expectGold(path, withRash(ANN));
});

test('what the first two agreed on is in dispute when the third lacks it, with its links', async () => {
  const { note, view } = await judging(
    completedByThree(ANN.replace('{scan|B in:m}', 'scan'), ANN, ANN.replace(' in:m', '')),
  );
  await view.type('z', 'shift+c');
  expect(disputes(note)).toEqual(['event “scan” | nothing', 'May contains scan | no link']);
});

test('rounds with nothing to decide pass by themselves, and opening writes nothing', async () => {
  const path = completedByThree(ANN, ANN, ANN);
  completeAs(path, 'di', withRash(ANN));
  completeAs(path, 'ed', ANN);
  const before = snapshot(dirname(path));
  const { view } = await judging(path);
  expect(view.state.message).toBe('di is compared with the gold so far. 1 disagreement left, with ed still to come.');
  expect(snapshot(dirname(path))).toEqual(before);
  await view.type('shift+z', 'shift+c');
  expect(view.state.message).toBe('Nothing was left to decide for ed. The gold is written.');
  expectGold(path, withRash(ANN));
});

test('someone who completes while the adjudication is open comes before the gold', async () => {
  const path = completedByTwo(ANN, BOB);
  const { note, view } = await judging(path);
  await view.type('z', 'z', 'z', 'z');
  completeAs(path, 'abe', withRash(ANN));
  expect(() => note.complete()).toThrow("The gold is not written yet. abe's work has not been compared.");
  await view.type('shift+c');
  expect([disputes(note), existsSync(goldOf(path))]).toEqual([['nothing | event “rash”'], false]);
});

test('a third who marked nothing is still a side after reopening', async () => {
  const path = completedByThree('a scan', 'a {scan|B}', 'a {scan|O}');
  await (await judging(path)).view.type('z', 'shift+c');
  const { note, view } = await judging(path);
  expect([view.state.drawing.between, disputes(note)]).toEqual([['gold so far', 'cy'], ['event “scan” | nothing']]);
});

test('without a record, the file says who was compared, and a change since is found', async () => {
  const path = completedByTwo(ANN, BOB);
  await (await judging(path)).view.type('z', 'shift+z', 'x');
  rmSync(`${path}.judge.decisions.jsonl`);
  completeAs(path, 'abe', ANN);
  expect((await judging(path)).view.state.drawing).toMatchObject({ between: ['ann', 'bob'], toCome: ['abe'] });
  completeAs(path, 'bob', withRash(BOB));
  expect((await judging(path)).view.state.drawing.toCome).toEqual(['abe', 'bob']);
});

test("an earlier pass's entities keep their ids through the rounds", async () => {
  const path = completedByTwo(ANN, ANN);
  for (const [name, markup] of Object.entries({ ann: ANN, bob: ANN, cy: ANN.replace(' in:m', '') })) {
    const xml = xmlOf(markup, 'note', name).replaceAll(`@e@note@${name}`, '0@e@note@gold');
    put(beside(path, `${RELATION}.${name}.completed`), xml);
  }
  const { view } = await judging(path);
  await view.type('z');
  expectLoadable(adjudicationOf(path));
  await (await judging(path)).view.type('shift+c');
  expect(readAnnotations(goldOf(path)).entities.map(({ id }) => parseInt(id))).toEqual([10, 20, 30, 40]);
});

test("the command writes gold only if all agree, and otherwise lists every annotator's side", () => {
  const folder = scratch();
  const cy = withRash(ANN).replace('pain|O', 'pain|A');
  const differing = completedByThree(cy, ANN, ANN.replace('large {mass', '{large mass'), join(folder, 'a'));
  const agreeing = completedByThree(ANN, ANN, ANN, join(folder, 'b'));
  const { stdout } = cli('adjudicate', folder, '--annotator', 'judge');
  expect(stdout.trim().split('\n')).toEqual([
    'note: ann, bob and cy have 3 disagreements.',
    '  29 “mass”: ann: “mass” | bob: “large mass” | cy: “mass”',
    '  43 “pain”: ann: overlap | bob: overlap | cy: after',
    '  64 “rash”: ann: nothing | bob: nothing | cy: event “rash”',
    'note: gold is written, from ann, bob and cy.',
  ]);
  expect(existsSync(goldOf(differing))).toBe(false);
  expectGold(agreeing, ANN);
});

test('the command makes no gold of a completed adjudication that lacks someone', async () => {
  const path = completedByThree(withRash(ANN));
  await (await judging(path)).view.type('z');
  renameSync(adjudicationOf(path), adjudicationOf(path, 'completed'));
  const { stdout } = cli('adjudicate', dirname(path), '--annotator', 'judge');
  expect([stdout, existsSync(goldOf(path))]).toEqual([expect.stringContaining("cy's work has not been"), false]);
});
