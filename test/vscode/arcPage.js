// The arc view's page in Chromium alone, on a real open note. It starts in a second, where VS Code takes half a minute.
import { ArcSession } from '../../server/editor/review/arcSession';
import { Reviewer } from '../../server/editor/review/reviewer';
import { ArcView } from './arcView';

const THEME = `body {
  margin: 0;
  font: 13px sans-serif;
  --vscode-editor-foreground: #222;
  --vscode-editor-background: #fff;
  --vscode-editorWidget-background: #f3f3f3;
  --vscode-panel-border: #ddd;
  --vscode-chronolens-event: #0a66c2;
  --vscode-chronolens-time: #b35c00;
  --vscode-chronolens-focus: #8130d6;
  --vscode-chronolens-sentenceBackground: #8130d611;
  --vscode-chronolens-eventBackground: #0a66c222;
  --vscode-chronolens-timeBackground: #b35c0022;
}`;

function standInForVsCode() {
  window.unanswered = 0;
  window.acquireVsCodeApi = () => ({
    getState: () => undefined,
    setState: (state) => (window.kept = state),
    async postMessage(message) {
      window.unanswered++;
      for (const data of await window.serve(message)) window.dispatchEvent(new MessageEvent('message', { data }));
      window.unanswered--;
    },
  });
}

export class ArcPage extends ArcView {
  static async open(browser, note, viewport = { width: 918, height: 600 }) {
    const page = await browser.newPage({ viewport });
    const arcs = new ArcPage({ page });
    const session = new ArcSession(note, new Reviewer(note, {}));
    const methods = {
      open: () => ({ uri: 'note', drawing: session.draw() }),
      act: (action) => session.act(action),
      answer: (answer) => session.answer(answer),
      async configure({ name, value }) {
        await arcs.settingsSaved;
        note.configure({ ...note.settings, [name]: value });
        return session.draw().serial;
      },
    };
    const serve = async ({ id, method, params }) => {
      const result = await methods[method]?.(params);
      if (result?.question) return [{ id, result }];
      await note.settled();
      return [{ id, result }, { drawing: session.draw() }];
    };
    await page.exposeFunction('serve', (asked) =>
      serve(asked).catch(({ message }) => [{ id: asked.id, error: message }]),
    );
    await page.setContent('<!DOCTYPE html><main></main>');
    await page.evaluate(standInForVsCode);
    await page.addStyleTag({ content: THEME });
    await page.addStyleTag({ path: 'media/arcs.css' });
    await page.addScriptTag({ path: 'dist/arcs.js' });
    await page.locator('.sheet').waitFor();
    return arcs;
  }

  get frame() {
    return this.page;
  }

  /** Once every request is answered, and the answer drawn. */
  idle() {
    return this.page.evaluate(async () => {
      do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      while (window.unanswered > 0);
    });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.idle();
  }

  async scrollBy(pixels) {
    await this.page.locator('.sheet').evaluate((sheet, by) => (sheet.scrollTop += by), pixels);
    await this.idle();
  }
}
