// Where a note has several people's files and no gold, nobody's is taken in silence.
import { expect, test } from 'vitest';
import { gatherLabels } from '../../server/project/learning/labelled';
import { Project } from '../../server/project/project';
import { annotate } from '../support/doubleNotes';
import { cli, scratch } from '../support/files';

const dated = (event, tags = '') => `No {${event}|B in:d ${tags}} on {May 2, 2019|DATE #d}.`;

function study() {
  const folder = scratch();
  annotate(folder, 'disputed', { ann: dated('fever'), bob: dated('fever', 'neg') });
  annotate(folder, 'settled', { ann: dated('rash'), bob: dated('rash'), gold: dated('rash', 'neg') });
  annotate(folder, 'single', { bob: dated('fall', 'neg') });
  return folder;
}

test('the timeline leaves such a note out and fails, and says whose work stands in for gold', () => {
  const folder = study();
  const events = ({ stdout }) =>
    [...stdout.matchAll(/^\w+,(\w+),.*,(POS|NEG),/gm)].map((match) => match.slice(1).join(' '));
  const result = cli('timeline', folder);
  expect([result.status, events(result)]).toEqual([1, ['rash NEG', 'fall NEG']]);
  expect(result.stderr).toMatch(
    /disputed is left out.* ann and bob .*--annotator[^]*bob's work was read for 1 note without gold/,
  );
  const named = cli('timeline', folder, '--annotator', 'bob');
  expect([named.status, events(named)]).toEqual([0, ['fever NEG', 'rash POS', 'fall NEG']]);
});

test('training and scoring name the file that they pass over', async () => {
  const folder = study();
  const skipped = async (annotator) =>
    (await gatherLabels(Project.open([folder]), annotator)).passedOver.map(({ name }) => name);
  expect([await skipped(), await skipped('bob')]).toEqual([["bob's file of disputed"], []]);
  expect(cli('evaluate', '--reference', folder, '--predicted', folder).stderr).toMatch(
    /Skipped bob's file of disputed\..*ann's/,
  );
});
