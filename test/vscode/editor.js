// Drives the packaged extension in a real VS Code: code-server, shown in Chromium.
// CHROMIUM may name the browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, inject, vi } from 'vitest';
import { put, QUICK_START, scratch } from '../support/files';
import { codeServerIn } from './codeServer';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
  '--no-first-run',
];
const SERVER_FLAGS = [
  '--auth=none',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-workspace-trust',
  '--disable-getting-started-override',
  '--disable-proxy',
];
const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'editor.cursorBlinking': 'solid',
  'workbench.reduceMotion': 'on',
};

export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath, args: QUIET });
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const tidy = (texts) => texts.map((text) => text.replace(/\s+/g, ' ').replaceAll('\u200B', '').trim());

export class Editor {
  static async open(folder, settings = {}, viewport = { width: 1280, height: 720 }) {
    const editor = new Editor();
    const home = scratch();
    put(join(home, 'data', 'User', 'settings.json'), JSON.stringify({ ...SETTINGS, ...settings }));
    // Only a workspace's settings are watched for changes.
    editor.settingsPath = put(join(folder, '.vscode', 'settings.json'), '{}');
    cpSync(inject('extensions'), join(home, 'extensions'), { recursive: true });
    [editor.installed] = readdirSync(join(home, 'extensions'))
      .filter((name) => name.startsWith('chronolens'))
      .map((name) => join(home, 'extensions', name));

    const address = `127.0.0.1:${await freePort()}`;
    const { node, flags, env } = codeServerIn(home);
    editor.server = spawn(node, [...flags, '--bind-addr', address, ...SERVER_FLAGS], {
      env: { ...env, ...QUICK_START },
      stdio: 'ignore',
      detached: true,
    });
    await vi.waitFor(() => fetch(`http://${address}/healthz`), { timeout: 30_000 });
    editor.browser = await launchBrowser();
    editor.page = await editor.browser.newPage({ viewport });
    editor.page.setDefaultTimeout(30_000);
    await editor.page.goto(`http://${address}/?folder=${encodeURIComponent(folder)}`);
    await editor.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
    await editor.page.locator('.activitybar [aria-label="Chronolens"]').first().waitFor();
    return editor;
  }

  async close() {
    await this.browser.close();
    process.kill(-this.server.pid);
  }

  /** For `afterEach`: leaves a picture of a failure in .cache. */
  async record({ task }) {
    if (task.result.state === 'fail')
      await this.page.screenshot({ path: join('.cache', `failed-${task.name.replace(/\W+/g, '-').slice(0, 30)}.png`) });
  }

  configure(settings) {
    put(this.settingsPath, JSON.stringify({ ...JSON.parse(readFileSync(this.settingsPath, 'utf8')), ...settings }));
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Narrows the open list by typing, and takes its first row once that has these words. */
  async choose(typed, row = typed) {
    await this.page.locator('.quick-input-box input').waitFor();
    await this.page.keyboard.type(typed);
    await this.page.locator('.quick-input-list .monaco-list-row.focused', { hasText: row }).waitFor();
    await this.press('Enter');
  }

  /** Fills in the input box that shows these words. */
  async answer(question, text) {
    await this.page.locator('.quick-input-widget', { hasText: question }).waitFor();
    await this.press('Control+a');
    await this.page.keyboard.type(text);
    await this.press('Enter');
  }

  /** A view that is still loading takes the focus, which closes the palette, so it is opened until it stays. */
  async run(command) {
    const input = this.page.locator('.quick-input-box input');
    const open = async () => {
      await this.press('F1');
      await input.fill(`>${command}`, { timeout: 5000 });
      await this.page
        .locator('.quick-input-list .monaco-list-row.focused', { hasText: command })
        .waitFor({ timeout: 5000 });
    };
    await vi.waitFor(open, { timeout: 40_000 });
    await input.press('Enter');
  }

  /** The palette hands the focus back to a webview late, which would close the command's own list. So it goes elsewhere. */
  async runAndChoose(command, typed) {
    await this.page.locator('[id="workbench.parts.statusbar"]').focus();
    await this.run(command);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: typed }).first().waitFor();
    await this.choose(typed);
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.run('Developer: Reload Window')]);
  }

  /** The tab shows before its editor takes keys. */
  async openFile(name) {
    await this.press('Control+p');
    await this.choose(name);
    await this.page.locator('.tab.active', { hasText: name }).waitFor();
    await this.page.locator(`.monaco-editor.focused[data-uri*="${name}"]`).waitFor();
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents().then(tidy);
  }

  lenses = () => this.texts('.codelens-decoration a');
  hints = () => this.texts('.view-line span[class*="dyn-rule"]').then((texts) => texts.filter(Boolean));
  /** The drawn text with its hints, top to bottom. */
  screen = () =>
    this.page
      .locator('.editor-instance .view-line')
      .evaluateAll((lines) =>
        lines
          .sort((a, b) => a.offsetTop - b.offsetTop)
          .map((line) => line.textContent)
          .join(''),
      )
      .then((text) => tidy([text])[0]);
  status = (item) => this.texts(`[id="chronolens.chronolens.${item}"]`).then((texts) => texts.join(''));
  notifications = () => this.texts('.notification-list-item-message').then((texts) => texts.join('\n'));

  /** The lenses that lie over a line of text. */
  overprinted = () =>
    this.page.evaluate(() => {
      const lines = [...document.querySelectorAll('.editor-instance .view-line')].map((line) =>
        line.getBoundingClientRect(),
      );
      return [...document.querySelectorAll('.codelens-decoration a')]
        .filter((lens) => {
          const { top, bottom } = lens.getBoundingClientRect();
          return lines.some((line) => Math.min(bottom, line.bottom) - Math.max(top, line.top) > 2);
        })
        .map((lens) => lens.textContent);
    });

  /** WCAG's ratio, of each element's colour to its background as painted over the editor's. */
  leastContrast(selector) {
    return this.page.locator(selector).evaluateAll((nodes) => {
      const canvas = new OffscreenCanvas(1, 1).getContext('2d');
      const luminance = (...layers) => {
        for (const colour of layers) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
          byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
        );
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
      };
      const paper = getComputedStyle(
        document.querySelector('.editor-instance .monaco-editor-background'),
      ).backgroundColor;
      const ratios = nodes.map((node) => {
        const { color, backgroundColor } = getComputedStyle(node);
        const ratio = luminance(paper, backgroundColor) / luminance(paper, backgroundColor, color);
        return Math.max(ratio, 1 / ratio);
      });
      return Math.min(...ratios);
    });
  }

  async hover(word) {
    const measure = () =>
      this.page
        .locator('.view-line span span', { hasText: word })
        .first()
        .evaluate(({ firstChild }, target) => {
          const range = document.createRange();
          range.setStart(firstChild, firstChild.data.indexOf(target));
          range.setEnd(firstChild, range.startOffset + target.length);
          return range.getBoundingClientRect().toJSON();
        }, word);
    // A line that is redrawn just then has no size.
    const { x, y } = await vi.waitUntil(() => measure().then((box) => box.width > 0 && box), { timeout: 30_000 });
    // A pointer that travelled there could stay over another word for long enough to get its hover.
    for (const offset of [18, 20]) await this.page.mouse.move(x + offset, y + 8);
  }

  /** The ✓ or ✗ that follows a lens. */
  lensButton(title, sign) {
    return this.page
      .locator('.codelens-decoration a', { hasText: title })
      .locator(`xpath=following-sibling::a[normalize-space()="${sign}"][1]`)
      .first();
  }

  get webview() {
    return this.page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
  }

  /** Presses a key in the review view, and waits for the status bar to show its effect. */
  async key(key, focus) {
    await this.page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
    await this.press(key);
    await expect.poll(() => this.status('focus')).toMatch(focus);
  }
}
