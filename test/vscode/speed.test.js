// Timings mean something only on an idle machine, so they run when CHRONOLENS_TEST_SPEED is set.
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { largestNote, MOST_ENTITIES } from '../../bench/speed/largestNote';
import { percentile } from '../../bench/speed/timing';
import { put, scratch } from '../support/files';
import { ArcView } from './arcView';
import { Editor } from './editor';

const KEYS = ['j', 'b', 'j', 'x', '1', 'y', 'Enter'];

let editor;
afterAll(() => editor?.close());

/** From each key to the end of the first frame after the sheet changed, and to the save. */
function timeKeys() {
  window.times = { shown: [], saved: [] };
  let pressedAt;
  let savingSince;
  document.addEventListener('keydown', ({ timeStamp }) => (pressedAt = savingSince = timeStamp), true);
  new MutationObserver((changes) => {
    const since = pressedAt;
    pressedAt = undefined;
    if (since) requestAnimationFrame(() => setTimeout(() => window.times.shown.push(performance.now() - since)));
    if (changes.some(({ removedNodes }) => [...removedNodes].some(({ className }) => className === 'saving')))
      window.times.saved.push(performance.now() - savingSince);
  }).observe(document.querySelector('main'), { subtree: true, childList: true, attributes: true, characterData: true });
}

test.skipIf(!process.env.CHRONOLENS_TEST_SPEED)(
  `in a note of ${MOST_ENTITIES} entities, the arc view keeps up`,
  async () => {
    const folder = scratch();
    put(join(folder, 'large', 'large'), largestNote());
    editor = await Editor.open(folder, { 'chronolens.annotator': 'ann' });
    const arcs = new ArcView(editor);
    const inPage = (work) => arcs.frame.locator('main').evaluate(work);
    await editor.openFile('large');
    await expect.poll(() => editor.status('progress')).toMatch(/to decide/);

    const openings = [];
    for (let round = 0; round < 5; round++) {
      if (round > 0) await editor.page.locator('.tab.active .codicon-close').click();
      await editor.page.waitForTimeout(2000);
      const pressedAt = Date.now();
      await editor.press('Alt+r');
      await editor.page.waitForTimeout(2000);
      const [began, drawn] = await inPage(() =>
        ['page', 'first screen'].map(
          (name) => performance.timeOrigin + performance.getEntriesByName(name)[0].startTime,
        ),
      );
      openings.push({ page: drawn - began, key: drawn - pressedAt });
    }

    await inPage(timeKeys);
    for (let i = 0; i < 30 * KEYS.length; i++) {
      await editor.press(KEYS[i % KEYS.length]);
      await editor.page.waitForTimeout(350);
    }
    const { shown, saved } = await inPage(() => window.times);
    const figures = {
      firstScreen: percentile(
        openings.map(({ page }) => page),
        0.5,
      ),
      firstScreenFromKey: percentile(
        openings.map(({ key }) => key),
        0.5,
      ),
      shown: [shown.length, percentile(shown, 0.5), percentile(shown, 0.95)],
      saved: [saved.length, percentile(saved, 0.5), percentile(saved, 0.95)],
    };
    console.log(figures);
    expect(figures.firstScreen).toBeLessThan(300);
    expect(figures.shown[2]).toBeLessThan(50);
  },
);
