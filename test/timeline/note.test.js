import { expect, test } from 'vitest';
import { factsShown, timelineOf } from '../../server/core/timeline/zones';
import { GOLD } from '../support/files';
import { suggesting } from '../support/notes';

const HEADER = 'Date: {04/02/2019|DOCTIME}\n';

async function read(markup) {
  const { note } = await suggesting(markup, { files: { [GOLD]: markup }, settings: { annotator: 'gold' } });
  return timelineOf(note.view, note.context);
}

async function timeline(markup) {
  const draw = ({ label, children }) => (children.length > 0 ? `${label}(${children.map(draw).join(' ')})` : label);
  const { zones } = await read(markup);
  return Object.fromEntries(
    zones
      .map(({ name, containers, unanchored }) => [name, [...containers, ...unanchored].map(draw)])
      .filter(([, nodes]) => nodes.length > 0),
  );
}

const axis = async (markup) =>
  (await read(HEADER + markup)).axis
    .filter(({ shape }) => shape !== 'note')
    .map(
      ({ when, events }) => `${when}: ${events.map(({ phrase, doubts }) => [phrase, ...doubts].join(' ')).join(', ')}`,
    );

test('containers are nested, in date order, on their side of the document time', async () => {
  expect(
    await timeline(`[meta start_date="{04/02/2019|DOCTIME}"]
    {March 8|DATE #b} {scan|B #s in:b} {cyst|B in:s}. {1994|DATE #a} {repair|B in:a}. {stay|B #x} {fall|B in:x}.
    {Today|DATE #t} {pain|O in:t}. {December|DATE #f} {visit|A in:f}. {asthma|O}.`),
  ).toEqual({
    before: ['1994(repair)', 'March 8(scan(cyst))', 'stay(fall)'],
    at: ['Today(pain)', 'asthma'],
    after: ['December(visit)'],
  });
});

test('a cycle is drawn once round', async () => {
  expect(await timeline('{a|B #a in:b} {b|B #b in:a}')).toEqual({ before: ['a(b(a))'] });
});

test('a confirmed BEFORE orders containers that have no date, also through a third event', async () => {
  expect(await timeline('{stay|B #s} {fall|B in:s}. {trip|B #t} {bite|B in:t before:s}.')).toEqual({
    before: ['trip(bite)', 'stay(fall)'],
  });
  expect(
    await timeline('{stay|B #s} {fall|B in:s}. {rash|B #r before:s}. {trip|B #t before:r} {bite|B in:t}.'),
  ).toEqual({
    before: ['trip(bite)', 'stay(fall)', 'rash'],
  });
});

test('a time with no date still orders its events', async () => {
  expect(await timeline('At {Easter|DATE #a} a {fall|B in:a}. {Two days earlier|DATE #b}, a {fever|B in:b}.')).toEqual({
    before: ['Two days earlier(fever)', 'Easter(fall)'],
  });
});

test("a container's date is a day, a month or a year, as it was released", async () => {
  const { zones } = await read(`${HEADER}{two weeks ago|DATE #a} {x|B in:a}. {spring of 2009|DATE #b} {y|B in:b}.`);
  expect(zones[0].containers.map(({ date }) => date)).toEqual(['2009', '2019-03-19']);
});

test('dates reach events through closure, bounds and ALINKs, and the sharpest wins', async () => {
  expect(
    await axis(`In {March|DATE #m}, on {March 8|DATE #d in:m}, a {scan|B #s in:d} showed no {mass|B neg in:s}.
    {FOLFOX|B #f} {began|B asp initiates:f in:a} on {1/7/2019|DATE #a} and {ended|B asp terminates:f in:b} on {2/4/2019|DATE #b}.
    A {rash|BO begins:s}. On {Warfarin|O ends:e} until {June|DATE #e}.`),
  ).toEqual([
    '2019-01-07 to 2019-02-04: folfox',
    '2019-03-08: mass negated, scan',
    'from 2019-03-08: rash',
    'until 2019-06: warfarin planned',
  ]);
});

test('a start that did not happen, or may not, is not drawn as one that did', async () => {
  expect(
    await axis(`{FOLFOX|B #f} was not {started|B asp neg initiates:f in:a} on {1/7/2019|DATE #a}.
    {Radiation|A #r} may {start|A asp hyp initiates:r in:b} on {5/1/2019|DATE #b}.`),
  ).toEqual(['from 2019-01-07: folfox negated', 'from 2019-05-01: radiation hypothetical planned']);
});

test('a duration is a bar, from its start or up to the note', async () => {
  const lines = (
    await read(`${HEADER}A {cough|BO overlap:a} for {3 weeks|DURATION #a}.
    On {Keflex|B begins:d overlap:b} for {7 days|DURATION #b} from {1/7/2019|DATE #d}. A {stay|B overlap:c} of {2 days|DURATION #c}.`)
  ).axis.filter(({ shape }) => shape === 'bar');
  expect(lines.map(({ start, end }) => [start, end].map((time) => new Date(time).toISOString().slice(0, 10)))).toEqual([
    ['2019-01-07', '2019-01-14'],
    ['2019-03-13', '2019-04-03'],
  ]);
});

test('a fact is not confirmed while its polarity is only suggested', async () => {
  const { note } = await suggesting('No {fever|B neg in:d} on {3/4/2019|DATE #d}.');
  const shown = () => factsShown(note.view, note.context, { note: 'n', path: 'n' });
  note.edit({ op: 'accept', keys: [note.view.links[0].key] });
  expect(note.view.items.every(({ confirmed }) => confirmed)).toBe(true);
  expect(shown()).toMatchObject([{ polarity: 'NEG', confirmed: false }]);
  note.edit({ op: 'accept', keys: note.view.entities.map(({ key }) => key) });
  expect(shown()).toMatchObject([{ polarity: 'NEG', confirmed: true }]);
});
