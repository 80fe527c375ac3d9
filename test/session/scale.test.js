// Ten times the work may cost about ten times as much. A quadratic step would cost a hundred.
import { expect, test } from 'vitest';
import { findProblems } from '../../server/core/annotation/checks';
import { bySection, encodeSections, entityWindows, placeEntities } from '../../server/model/network/windows';
import { scoreLinks } from '../../server/core/scoring/scoring';
import { sentencesOf } from '../../server/core/text/sentences';
import { timelineOf } from '../../server/core/timeline/zones';
import { withFault } from '../support/faultyDisk';
import { suggesting } from '../support/notes';
import { tinyModel } from '../support/tinyBert';

async function growth(prepare, size) {
  const cost = async (n) => {
    const work = await prepare(n);
    const before = process.cpuUsage();
    await work();
    return process.cpuUsage(before).user;
  };
  const small = await cost(size);
  // The clock is coarse, and a small run can be lucky.
  return (await cost(10 * size)) / Math.max(small, 10_000);
}

const SHAPES = {
  prose: (i) => `On {May|DATE #d${i}} a {scan|B in:d${i}}. `,
  'days that count from each other': (i) =>
    `{${i > 0 ? 'The next day' : '3/4/2019'}|DATE #d${i}} a {scan|B in:d${i}}. `,
  sections: (i) => `[start section id="1"]\nOn {May|DATE #d${i}} a {scan|B in:d${i}}.\n[end section id="1"]\n`,
  'a chain in one sentence': (i) => `{pain|O #p${i}${i > 0 ? ` in:p${i - 1}` : ''}} and `,
  'one container': (i) => `{Pain|O #p${i}${i > 0 ? ' in:p0' : ''}}. `,
};
const markupOf = (shape, n) => Array.from({ length: n }, (_, i) => SHAPES[shape](i)).join('');

test.each(Object.keys(SHAPES))('opening, accepting, drawing and scoring %s', async (shape) => {
  const { tokenizer, config } = await tinyModel([]);
  const prepare = (n) => async () => {
    const { note, reopen } = await suggesting(markupOf(shape, n));
    const { text } = note.context;
    note.edit({ op: 'accept', keys: note.view.items.map(({ key }) => key), reviewed: { start: 0, end: text.length } });
    const { view, work } = await reopen();
    const reversed = work.annotations.links.map((link) => ({ ...link, source: link.target, target: link.source }));
    const score = (links) =>
      scoreLinks([{ reference: work.annotations, predicted: { ...work.annotations, links } }]).f1;
    expect([findProblems(work.annotations, text), score(work.annotations.links), score(reversed)]).toEqual([[], 1, 0]);
    expect(JSON.stringify(timelineOf(view, note.context).zones).match(/"key"/g)).toHaveLength(view.entities.length);
    const sections = encodeSections(text, tokenizer, config);
    bySection(sections, view.entities).forEach((entities, i) =>
      entityWindows(sections[i], placeEntities(sections[i], entities), config, { overlap: 0.5 }),
    );
  };
  expect(await growth(prepare, 300)).toBeLessThan(25);
});

test('splitting a text of unclosed markers', async () => {
  expect(await growth((n) => () => sentencesOf('[meta '.repeat(n)), 5000)).toBeLessThan(25);
});

test('an edit does not list the folder', async () => {
  const { note } = await suggesting('A {scan|B}.');
  const edit = () => [note.edit({ op: 'accept', keys: ['EVENT@2,6'] }), note.refresh(), note.state];
  expect(await withFault({ kind: 'fail', at: 1, of: 'readdirSync' }, edit)).toEqual({
    result: [true, false, 'inprogress'],
    struck: false,
  });
});
