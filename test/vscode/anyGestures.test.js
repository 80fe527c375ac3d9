// Random clicks, double clicks, drags, scrolls and keys in the arc view change only what they were aimed at, on screen.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { entityKey, linkKey, parseEntityKey, resolveLinks } from '../../server/core/annotation/annotations';
import { extent, overlaps } from '../../server/core/text/span';
import { suggesting } from '../support/notes';
import { ArcPage } from './arcPage';
import { launchBrowser } from './editor';

const STEPS = 200;
const MOVING_KEYS = ['j', 'k', 'n', 'ArrowDown', 'ArrowUp', 'ArrowRight', '1', '3', 'Escape'];
const EDITING_KEYS = ['Enter', 'Enter', 'd', 'y', 'x', 'b', 'a', 'f', '.'];

/** No word comes twice, so that a word on screen tells its place in the text. */
function markupOfSentence(i) {
  const word = (name) => `${name}${'abcdefghijklmnopqrstuvwx'[i]}`;
  const earlier = i > 0 ? `in:d${i - (i % 3 || 1)}` : '';
  const tail =
    i % 2 ? ` ${word('with')} ${word('longstanding')} {${word('swelling')}|B neg in:s${i}} ${word('afterwards')}` : '';
  return `${word('In')} {${word('Spring')}|DATE #d${i}} ${word('the')} {${word('scan')}|B #s${i} in:d${i}} ${word('showed')} {${word('polyps')}|O after:s${i}} ${word('and')} {${word('fever')}|B ${earlier}}${tail}.`.replace(
    ' }',
    '}',
  );
}

/** All that a person could aim at: what is on screen and not covered, with its middle. */
function look() {
  const sheet = document.querySelector('.sheet').getBoundingClientRect();
  const isWithin = (box) => sheet.top <= box.top && box.bottom <= sheet.bottom;
  const targets = (selector, describe) =>
    [...document.querySelectorAll(selector)].flatMap((element) => {
      const box = element.getBoundingClientRect();
      const point = [box.x + box.width / 2, box.y + box.height / 2 - (element.matches('.head') ? 2 : 0)];
      const part = 'button, svg';
      const isFree = document.elementFromPoint(...point)?.closest(part) === element.closest(part);
      return isWithin(box) && isFree ? [{ point, ...describe(element) }] : [];
    });
  const band = document.querySelector('.sentence').getBoundingClientRect();
  const words = [...document.querySelectorAll('text.word, text.time')].map((word) => word.getBoundingClientRect());
  const shaded = words.filter(({ top }) => band.top < top && top < band.bottom);
  const { place } = window.kept;
  const focus = [...document.querySelectorAll('.box.focus, .box.end, .selection')];
  return {
    place,
    showsSentence: shaded.length > 0 && shaded.every(isWithin),
    showsFocus: focus.some((shape) => {
      const { top, bottom } = shape.getBoundingClientRect();
      return isWithin({ top: top + 8, bottom: bottom - 8 });
    }),
    words: targets('text.word, text.time', ({ textContent }) => ({ word: textContent })).filter(
      ({ word }) => word !== '.',
    ),
    values: targets('.values', ({ dataset }) => ({ key: dataset.of })),
    arcs: targets('.arc .head', ({ parentElement }) => ({ key: parentElement.dataset.key })),
    ticks: targets('.tick', ({ dataset }) => ({ sentence: Number(dataset.sentence) })),
    buttons: targets('.floating button', ({ title }) => ({
      title,
      key: place.key,
      selections: place.selections,
    })).filter(({ title }) => !/type|property|\(Shift|rest of|container/.test(title)),
  };
}

/** Every saved fact, by the key of the item or the range of the sentence that it is about. */
function savedIn({ work: { annotations, decisions } }) {
  return new Map([
    ...decisions.rejectedEntities.map(({ entity }) => [entity, 'rejected']),
    ...decisions.rejectedLinks.map((link) => [linkKey(link), 'rejected']),
    ...annotations.entities.map((entity) => [entityKey(entity), Object.values(entity.properties).join('')]),
    ...resolveLinks(annotations).map(({ ref }) => [linkKey(ref), 'confirmed']),
    ...decisions.reviewed.map(({ start, end }) => [`sentence@${start},${end}`, 'reviewed']),
  ]);
}

/** An entity's range, or those of a link's two ends. */
const rangesOf = (key) =>
  key.split('|').flatMap((part) => (part.includes('@') ? [extent(parseEntityKey(part).span)] : []));

/** What stands on the aimed words may change. So may the links of one entity or sentence, whose far ends are then marked. */
function strayChanges(before, after, aim) {
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter((key) => before.get(key) !== after.get(key));
  const isAimed = (range) => aim.ranges.some((aimed) => overlaps(aimed, range));
  const hasOneAim = aim.ranges.length === 1 || aim.resizes;
  const allowed = changed.filter((key) => (hasOneAim ? rangesOf(key).some(isAimed) : rangesOf(key).every(isAimed)));
  const isFarEnd = (key) => after.get(key) === '' && allowed.some((link) => link.split('|').includes(key));
  const strays = changed.filter((key) =>
    after.get(key) === 'reviewed'
      ? !(aim.isSentence && allowed.includes(key))
      : !allowed.includes(key) && !isFarEnd(key),
  );
  return { changed, strays };
}

let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser?.close());

test.each([
  [2020, 918],
  [2021, 640],
])('with seed %i, at %i px', async (seed, width) => {
  const { note } = await suggesting(Array.from({ length: 24 }, (_, i) => markupOfSentence(i)).join('\n'));
  const { text, sentences } = note.context;
  const arcs = await ArcPage.open(browser, note, { width, height: 600 });
  const { mouse } = arcs.page;
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 10 * STEPS });
  const pick = (list) => list[numbers.pop() % list.length];

  const wordAt = (word) => ({ start: text.indexOf(word), end: text.indexOf(word) + word.length });
  const rangesIn = ({ word, key, selections, sentence }) => {
    if (selections?.length) return selections;
    if (word)
      return [
        wordAt(word),
        ...note.view.entities.flatMap(({ span }) => span).filter((range) => overlaps(range, wordAt(word))),
      ];
    return key ? rangesOf(key) : [sentences[sentence]];
  };
  const aimAt = (target) => {
    const ranges = rangesIn(target);
    return { ranges: target.word ? [extent(ranges)] : ranges, isSentence: target.sentence !== undefined };
  };
  const NOTHING = { ranges: [] };
  const anyOf = (...kinds) => pick(pick(kinds.filter((kind) => kind.length > 0)));
  const clicks = async (target, button, count) => {
    await mouse.move(...target.point, { steps: 3 });
    for (let clickCount = 1; clickCount <= count; clickCount++) {
      await mouse.down({ button, clickCount });
      await mouse.up({ button, clickCount });
      await arcs.idle();
    }
    return aimAt(target);
  };
  const edit = async ({ place, showsSentence, showsFocus }, key) => {
    await arcs.press(key);
    if (key === 'Enter' || key === 'd') return showsSentence ? aimAt({ sentence: place.sentence }) : NOTHING;
    return showsFocus ? { ranges: rangesIn(place), resizes: key === '.' } : NOTHING;
  };
  const gestures = {
    click: (on) => clicks(anyOf(on.words, on.values, on.arcs), 'left', 1).then(() => NOTHING),
    async button(on) {
      await clicks(anyOf(on.words, on.values, on.arcs), 'left', 1);
      const { buttons } = await arcs.page.evaluate(look);
      return buttons.length > 0 ? clicks(pick(buttons), 'left', pick([1, 2])) : NOTHING;
    },
    doubleClick: (on) => clicks(anyOf(on.words, on.values, on.arcs, on.ticks), 'left', 2),
    rightClick: (on) => clicks(anyOf(on.words, on.values, on.arcs), 'right', pick([1, 2])),
    async drag(on) {
      const [from, to] = [anyOf(on.words, on.values, on.arcs), pick(on.words)];
      const ranges = [...aimAt(from).ranges, ...aimAt(to).ranges];
      await arcs.drag(from.point, to.point);
      return { ranges };
    },
    async scrollAndEdit() {
      await arcs.scrollBy(pick([-700, -200, -40, 40, 200, 700]));
      return edit(await arcs.page.evaluate(look), pick(EDITING_KEYS));
    },
    async tabAndEnter() {
      await arcs.press(...Array(pick([1, 5, 9, 12])).fill('Tab'));
      // A control of the header or the footer, or a rail's name, keeps Enter for itself, and shows that it will.
      await arcs.page.evaluate(
        () => document.activeElement.closest('header, footer, nav') && document.activeElement.blur(),
      );
      return edit(await arcs.page.evaluate(look), 'Enter');
    },
    move: () => arcs.press(pick(MOVING_KEYS)).then(() => NOTHING),
    edit: (on) => edit(on, pick(EDITING_KEYS)),
  };

  const edits = new Set();
  for (let step = 0; step < STEPS; step++) {
    const [name, before] = [pick(Object.keys(gestures)), savedIn(note)];
    const aim = await gestures[name](await arcs.page.evaluate(look));
    await arcs.idle();
    const { changed, strays } = strayChanges(before, savedIn(note), aim);
    expect(strays, `step ${step}, ${name} at ${JSON.stringify(aim)}`).toEqual([]);
    if (changed.length > 0) edits.add(name);
  }
  expect([...edits].sort()).toEqual(
    Object.keys(gestures)
      .filter((name) => name !== 'click' && name !== 'move')
      .sort(),
  );
  await arcs.page.close();
});
