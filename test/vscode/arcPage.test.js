// What only a browser shows of the arc view: what covers what, double clicks, Tab, and input methods.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { keyOf, shown, suggesting } from '../support/notes';
import { ArcPage } from './arcPage';
import { launchBrowser } from './editor';

const LIST = Array.from({ length: 20 }, (_, i) => `She has {pain${i}|O #p${i}} and {rash${i}|O after:p${i}} now.`).join(
  '\n',
);

let browser, arcs, note;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterEach(() => arcs.page.close());
afterAll(() => browser?.close());

async function open(markup, viewport) {
  ({ note } = await suggesting(markup));
  arcs = await ArcPage.open(browser, note, viewport);
  return arcs.page;
}

const confirmed = () => shown(note).filter((label) => !label.startsWith('?'));
const reviewed = () => note.view.reviewed.flatMap((is, i) => (is ? [i] : []));

test('a pointer that rests on values, an entity or an arc opens nothing over what it goes on to', async () => {
  const { mouse } = await open(LIST);
  for (const down of [-24, 0, 21]) {
    await mouse.move(...(await arcs.pointAt('rash0', 0.5, down)));
    await arcs.page.waitForTimeout(300);
    expect(await arcs.frame.locator('.floating').count()).toBe(0);
  }
  const { x, y } = await arcs.frame.locator('.box').nth(3).boundingBox();
  await mouse.click(x + 15, y + 10);
  await arcs.idle();
  expect([confirmed(), await arcs.textOf('.status')]).toEqual([[], expect.stringMatching(/^rash1 /)]);
});

test('a click opens the menu of values, whole on the last row too, and a key closes it', async () => {
  const { mouse } = await open(LIST);
  const sheet = await arcs.frame.locator('.sheet').boundingBox();
  const label = arcs.frame.locator('.values').nth(14);
  await arcs.scrollBy((await label.boundingBox()).y + 30 - sheet.y - sheet.height);
  const { x, y } = await label.boundingBox();
  await mouse.click(x + 10, y + 7);
  const menu = await arcs.frame.locator('.menu').boundingBox();
  expect([menu.y > sheet.y, menu.y + menu.height < y]).toEqual([true, true]);
  await arcs.press('Escape');
  expect(await arcs.frame.locator('.menu').count()).toBe(0);
  await mouse.click(x + 10, y + 7);
  await arcs.button('after').dblclick();
  await arcs.idle();
  expect(confirmed()).toEqual(['pain7 A']);
});

test('a double click does once what a click does, on ✓, a tick, a key and a right-clicked item', async () => {
  const { mouse } = await open(LIST);
  const slowly = async (point, button = 'left') => {
    await mouse.move(...point);
    for (const clickCount of [1, 2]) {
      await mouse.down({ button, clickCount });
      await mouse.up({ button, clickCount });
      await arcs.idle();
    }
  };
  const middleOf = (locator) =>
    locator.boundingBox().then(({ x, y, width, height }) => [x + width / 2, y + height / 2]);
  await mouse.click(...(await arcs.pointAt('pain0')));
  await slowly(await middleOf(arcs.button('Accept')));
  expect(confirmed()).toEqual(['pain0 O']);
  await slowly(await middleOf(arcs.frame.locator('.tick[data-sentence="1"]')));
  await slowly(await middleOf(arcs.button('Enter accept sentence')));
  expect(reviewed()).toEqual([1, 2]);
  await slowly(await middleOf(arcs.frame.locator('.box').nth(6)), 'right');
  expect(note.work.decisions.rejectedEntities).toHaveLength(1);
  await slowly(await middleOf(arcs.button('Undo')));
  expect([reviewed(), note.work.decisions.rejectedEntities]).toEqual([[1], []]);
});

test('Tab reaches no tick, and after a key for the note Enter accepts the shaded sentence', async () => {
  const page = await open(LIST);
  await arcs.press('ArrowDown', 'ArrowDown');
  const isOn = (selector) => page.evaluate((each) => document.activeElement.matches(each), selector);
  while (!(await isOn('footer button'))) {
    await arcs.press('Tab');
    expect(await isOn('.tick')).toBe(false);
  }
  await arcs.press('Tab', 'ArrowDown', 'Enter');
  expect([reviewed(), note.work.decisions.rejectedEntities]).toEqual([[3], []]);
});

test('Enter after scrolling away accepts nothing until the sentence is back on screen', async () => {
  await open(LIST);
  await arcs.scrollBy(600);
  await arcs.press('Enter');
  expect([confirmed(), await arcs.textOf('.remarks')]).toEqual([[], expect.stringMatching(/^Nothing was changed/)]);
  await arcs.press('Enter');
  expect(reviewed()).toEqual([0]);
});

test('a drag that is let go over the footer links nothing behind it', async () => {
  await open(LIST);
  const { y } = await arcs.frame.locator('footer').boundingBox();
  const pointOn = (word) =>
    arcs.frame
      .locator(`.box[data-key="${keyOf(note, word)}"]`)
      .boundingBox()
      .then((box) => [box.x + 15, box.y + 12]);
  await arcs.scrollBy((await pointOn('pain8'))[1] - y - 22);
  const [from, to] = [await pointOn('pain5'), await pointOn('pain8')];
  // The sheet scrolls on by a step as the pointer passes its edge.
  await arcs.page.mouse.move(...from);
  await arcs.page.mouse.down();
  await arcs.page.mouse.move(to[0], to[1] - 16);
  await arcs.page.mouse.up();
  await arcs.idle();
  expect(confirmed()).toEqual([]);
});

test('Escape in an input method drops its word, and keeps the comment', async () => {
  const page = await open(LIST);
  await arcs.press('Shift+Q');
  await page.keyboard.type('Is it ');
  const session = await page.context().newCDPSession(page);
  await session.send('Input.imeSetComposition', { text: 'いた', selectionStart: 2, selectionEnd: 2 });
  await session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Escape', windowsVirtualKeyCode: 229 });
  await session.send('Input.imeSetComposition', { text: '', selectionStart: 0, selectionEnd: 0 });
  await session.send('Input.insertText', { text: '痛み?' });
  await arcs.press('Enter');
  expect(note.work.decisions.remarks).toMatchObject([{ text: 'Is it 痛み?' }]);
});

test('the Blind box and the pass stay as they were set, though the page is drawn again before that is saved', async () => {
  const page = await open(LIST);
  const [blind, pass] = [page.getByLabel('Blind'), page.getByLabel('Pass')];
  const header = async () => [await blind.isChecked(), await pass.inputValue()];
  let save;
  arcs.settingsSaved = new Promise((resolve) => (save = resolve));
  await blind.click();
  await pass.selectOption('Temporal-Entity');
  await page.mouse.click(...(await arcs.pointAt('rash1')));
  await page.locator('.status', { hasText: 'rash1' }).waitFor();
  expect(await header()).toEqual([true, 'Temporal-Entity']);
  save();
  await arcs.idle();
  expect([await header(), await arcs.values()]).toEqual([[true, 'Temporal-Entity'], {}]);
});

test('the Blind box shows what holds when its change cannot be saved, and when the setting changes elsewhere', async () => {
  const page = await open(LIST);
  const blind = page.getByLabel('Blind');
  arcs.settingsSaved = { then: (_, reject) => reject(new Error('The disk is full.')) };
  await blind.click();
  await arcs.idle();
  expect(await blind.isChecked()).toBe(false);
  arcs.settingsSaved = undefined;
  await blind.click();
  await arcs.idle();
  note.configure({ ...note.settings, blind: false });
  await arcs.press('u');
  expect(await blind.isChecked()).toBe(false);
});

test('the defaults of an event that was marked blind are not called suggestions', async () => {
  const page = await open(LIST);
  await page.getByLabel('Blind').click();
  await arcs.idle();
  await page.mouse.dblclick(...(await arcs.pointAt('rash1')));
  await expect.poll(() => arcs.textOf('.status')).toBe('rash1 · event · values to confirm');
});

test.each([640, 1280])("at %i px, a line off the top leads to its source's name, in its colour", async (width) => {
  const page = await open(
    `On {day four|DATE #d} of the {admission|B #a} she fell.\n${'She had {pain|B in:a} and a {scan|B in:d}.\n'.repeat(12)}`,
    { width, height: 600 },
  );
  await arcs.scrollBy(60);
  const ends = await page.evaluate(() =>
    [...document.querySelectorAll('.rail-ends.top .line')].map((line) => {
      const [from, to] = [line.points[0], line.points[line.points.length - 1]];
      const name = document.elementFromPoint(to.x + 2, line.ownerSVGElement.getBoundingClientRect().y + to.y - 2);
      const rail = [...document.querySelectorAll('.arc .line')].find((path) =>
        path.getAttribute('d').includes(`Q${from.x} `),
      );
      const colours = [
        getComputedStyle(rail).stroke,
        getComputedStyle(line).stroke,
        getComputedStyle(name).borderColor,
      ];
      return [name.textContent, rail.parentElement.dataset.key.split('|')[1], new Set(colours).size];
    }),
  );
  const [day, admission] = note.view.entities;
  expect(ends.sort()).toEqual([
    ['↑ admission', admission.key, 1],
    ['↑ day four', day.key, 1],
  ]);
});
