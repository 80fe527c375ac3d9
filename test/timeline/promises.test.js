// The numbered promises of `factsOf`, on generated notes.
import { expect, test, vi } from 'vitest';
import { sayValue } from '../../server/core/time/value';
import { axisOf } from '../../server/core/timeline/axis';
import { factsOf } from '../../server/core/timeline/facts';
import { hasHappened } from '../../server/core/timeline/standing';
import { csvRows, triplesOf } from '../../server/core/timeline/tables';
import { dayOf, muddles, noteOf, stories, tableOf } from '../support/timelines';

const STORIES = stories(100);
const ALL = [...STORIES, ...muddles(100)];

const standing = ({ polarity, modality, experiencer, planned }) => [polarity, modality, experiencer, planned].join();
const claim = (each) => [each.event, each.relation, each.value, each.start, standing(each)].join();
const cites = (fact, { source }) => fact.sources.find(({ path, key }) => path === source.path && key === source.key);
const dated = (facts) => facts.filter((fact) => hasHappened(fact) && fact.relation !== 'lasts');
const triple = ({ phrase, relation, value }) => [phrase, relation, value];

test('1. the order of the notes does not matter', () => {
  for (const { notes, shuffled } of ALL) expect(factsOf(shuffled)).toEqual(factsOf(notes));
});

test('2. nothing is invented', () => {
  for (const { shuffled } of ALL)
    for (const fact of factsOf(shuffled)) {
      const exact = shuffled.flat().filter((told) => cites(fact, told)?.role === 'exact');
      expect(new Set(exact.map(claim))).toEqual(new Set([claim(fact)]));
    }
});

test('3. nothing is lost', () => {
  for (const { shuffled } of ALL) {
    const facts = factsOf(shuffled);
    const isKept = (told) =>
      facts.some((fact) => cites(fact, told) && told.start <= fact.start && fact.end <= told.end);
    expect(shuffled.flat().filter((told) => !isKept(told))).toEqual([]);
  }
});

test('4. what did not happen to the patient stays so, but for a plan that was kept', () => {
  const roles = new Set();
  for (const { shuffled } of ALL)
    for (const fact of factsOf(shuffled))
      for (const told of shuffled.flat().filter((each) => cites(fact, each))) {
        const { role } = cites(fact, told);
        roles.add(role);
        expect(standing(told)).toBe(standing(role === 'plan' ? { ...fact, planned: 'yes' } : fact));
      }
  expect(roles).toEqual(new Set(['exact', 'vaguer', 'plan']));
});

test('5 and 6. each occasion is one fact, and the bars and the triples are what happened', () => {
  for (const { shuffled, truth, courses } of STORIES) {
    const facts = factsOf(shuffled);
    expect(dated(facts).map(triple)).toEqual(truth);
    expect(triplesOf(facts).triples).toEqual(truth.map(([phrase, ...rest]) => [phrase.split(' ').at(-1), ...rest]));
    const bars = axisOf(facts).flatMap(({ when, events }) =>
      events
        .filter(({ doubts }) => when.includes(' to ') && doubts.length === 0)
        .map(({ phrase }) => `${phrase} ${when}`),
    );
    expect(bars.sort()).toEqual(courses.toSorted());
  }
});

test('6. events that links put in order stay apart, however vaguely and often they are told', () => {
  for (const [i, { shuffled }] of STORIES.slice(0, 20).entries()) {
    const strokes = Array.from({ length: 2 + (i % 3) }, (_, n) => n);
    const say = (n) => `A {stroke|B #s${n} in:d${n}${n > 0 ? ` after:s${n - 1}` : ''}} in {2018|DATE #d${n}}.`;
    const recaps = [strokes, strokes.toReversed()].map((order, n) =>
      noteOf(`r${n}`, dayOf(n), order.map(say).join(' ')),
    );
    const sharp = strokes
      .slice(0, i % 2)
      .map(() => noteOf('s', dayOf(0), 'A {stroke|B in:d} on {2018-05-06|DATE #d}.'));
    const facts = factsOf([...recaps, ...shuffled, ...sharp]).filter(({ event }) => event === 'stroke');
    expect(facts).toHaveLength(strokes.length);
  }
});

test('7. a true story has no conflict, and a later note that denies or misdates an occasion is one', () => {
  let tried = 0;
  for (const { shuffled, truth } of STORIES) {
    expect(factsOf(shuffled).flatMap(({ conflicts }) => conflicts)).toEqual([]);
    const [phrase, , day] = truth.find(([, relation]) => relation === 'contains-1') ?? [];
    if (!day) continue;
    tried++;
    const conflictsWith = (tags, date) => {
      const markup = `A ${phrase.replace(/\w+$/, `{$&|${tags} in:d}`)} on {${date}|DATE #d}.`;
      const facts = dated(factsOf([noteOf('wrong', '2021-01-01', markup), ...shuffled]));
      return facts.find((fact) => fact.phrase === phrase && fact.value === day).conflicts;
    };
    const eve = new Date(Date.parse(day) - 86_400_000).toISOString().slice(0, 10);
    expect([conflictsWith('B neg', day), conflictsWith('B', eve)]).toEqual([[`negated ${day}`], [eve]]);
  }
  expect(tried).toBeGreaterThan(50);
});

test('8. what people confirmed never gives way to a suggestion', () => {
  for (const { shuffled } of ALL) {
    const notes = shuffled.map((note, i) => note.map((told) => ({ ...told, confirmed: i % 2 === 0 })));
    const confirmed = factsOf(notes).filter((fact) => fact.confirmed);
    expect(notes.flat().filter((told) => told.confirmed && !confirmed.some((fact) => cites(fact, told)))).toEqual([]);
  }
});

test('9. ten times the undated notes give about ten times the table', () => {
  const say = (i) => `A {dialysis|B in:d} on {${dayOf(i)}|DATE #d}. A {dialysis|B in:y} in {2019|DATE #y}.`;
  const notes = Array.from({ length: 300 }, (_, i) => noteOf(`n${i}`, undefined, say(i)));
  const [few, many] = [30, 300].map((count) => factsOf(notes.slice(0, count)));
  expect(csvRows('p', many).length).toBeLessThan(12 * csvRows('p', few).length);
  expect(many.map(({ conflicts }) => conflicts.at(-1))).toEqual(notes.map(() => 'and more'));
});

// The page is read as the tree that Preact would draw.
const textOf = (node) =>
  Array.isArray(node) ? node.map(textOf).join('') : node?.props ? textOf(node.props.children) : node || '';
function partsOf(node, name) {
  if (Array.isArray(node)) return node.flatMap((child) => partsOf(child, name));
  if (!node?.props) return [];
  return node.type === name || node.props.class?.split(' ').includes(name)
    ? [node]
    : partsOf(node.props.children, name);
}

/** What a person reads off the page, as a line for each row that the table should have. */
function readScreen(page, lines) {
  return partsOf(page, 'li').flatMap((line, i) => {
    const when = textOf(partsOf(line, 'when'));
    const [, length, way, date] = /^(\d+ days) (from|until|as of) (.+)/.exec(when) ?? [];
    const [start, end] = when.split(' to ');
    let dates = [`contains-1 ${when}`];
    if (length) dates = [`lasts ${length} ${way} ${date}`];
    else if (end) dates = [`begins-on ${start}`, `ends-on ${end}`];
    else if (/^(from|until) /.test(when)) dates = [when.replace('from', 'begins-on').replace('until', 'ends-on')];
    return partsOf(line, 'told').flatMap((told, j) =>
      dates.map((each) => ({
        row: [each, textOf(partsOf(told, 'bdi')), ...partsOf(told, 'doubt').map(textOf).sort()].join(' | '),
        conflict: textOf(partsOf(told, 'conflict')),
        notes: lines[i].events[j].sources.map(({ note }) => note),
      })),
    );
  });
}

function readTable(facts) {
  const words = { NEG: 'negated', HYPOTHETICAL: 'hypothetical', HEDGED: 'hedged', FAMILY: 'family' };
  const doubtOf = (cell) => ({ ...words, OTHER: 'someone else', yes: 'planned', '': 'undecided' })[cell] ?? [];
  return tableOf(facts).map((row) => {
    const doubts = new Set([row.polarity, row.modality, row.experiencer, row.planned].flatMap(doubtOf));
    const date = `${row.relation} ${sayValue(row.date)}${row.relation === 'lasts' ? ` as of ${row.date_max}` : ''}`;
    return {
      row: [date, row.phrase, ...[...doubts].sort()].join(' | '),
      conflicts: row.conflict.split('; '),
      notes: row.sources.split('; ').map((source) => source.split(':')[0]),
    };
  });
}

test("the screen's rows are the table's", async () => {
  vi.stubGlobal('acquireVsCodeApi', () => ({}));
  const { Axis } = await import('../../src/pages/axis');
  for (const { notes, shuffled } of ALL) {
    const lines = axisOf(factsOf(notes));
    const screen = readScreen(Axis({ lines }), lines);
    const table = readTable(factsOf(shuffled));
    expect(screen.map(({ row }) => row).sort()).toEqual(table.map(({ row }) => row).sort());
    // A bar has the sources and the conflicts of both its ends.
    const isShown = ({ row, conflicts, notes: sources }) =>
      screen.some(
        (shown) =>
          shown.row === row &&
          conflicts.every((conflict) => shown.conflict.includes(conflict)) &&
          sources.every((source) => shown.notes.includes(source)),
      );
    expect(table.filter((row) => !isShown(row))).toEqual([]);
  }
});
