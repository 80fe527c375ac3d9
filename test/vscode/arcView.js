// The arc view of an `Editor`, as a person points at it.
import { expect } from 'vitest';

export class ArcView {
  constructor(editor) {
    this.page = editor.page;
  }

  get frame() {
    return this.frameAt(this.position ?? 0);
  }

  frameAt(position) {
    return this.page.locator('iframe.webview.ready:visible').nth(position).contentFrame().frameLocator('#active-frame');
  }

  /** Finds it again beside the timeline, and returns the timeline's page. */
  async besideTimeline() {
    await expect.poll(() => this.page.locator('iframe.webview.ready:visible').count()).toBe(2);
    const sheets = () => Promise.all([0, 1].map((position) => this.frameAt(position).locator('.sheet').count()));
    await expect.poll(sheets).toContain(1);
    this.position = (await sheets()).indexOf(1);
    return this.frameAt(1 - this.position);
  }

  button = (name) => this.frame.getByRole('button', { name, exact: true });
  textOf = (selector) =>
    this.frame
      .locator(selector)
      .allTextContents()
      .then((texts) => texts.join(' '));
  progress = () => this.textOf('.progress');

  async ready() {
    await this.frame.getByText('Suggested by').waitFor();
  }

  /** `across` is the share of the word's width, and `down` is in pixels. */
  async pointAt(word, across = 0.5, down = 0) {
    const { x, y, width, height } = await this.frame
      .locator('text.word, text.time')
      .getByText(word, { exact: true })
      .first()
      .boundingBox();
    return [x + width * across, y + height / 2 + down];
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 4 });
    await this.page.mouse.up();
  }

  /** Once nothing is being saved or scored. */
  async settled() {
    await this.frame.locator('.saving').waitFor({ state: 'detached' });
    await this.ready();
  }

  /** The keys of the items that are drawn in this way. */
  keysOf(selector) {
    return this.frame
      .locator(selector)
      .evaluateAll((shapes) => [...new Set(shapes.map(({ dataset }) => dataset.key))].sort());
  }

  /** The words under each entity, by its key. */
  values() {
    return this.frame
      .locator('.values')
      .evaluateAll((labels) => Object.fromEntries(labels.map(({ dataset, textContent }) => [dataset.of, textContent])));
  }
}
