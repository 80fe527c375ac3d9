// The arc view's controller, on a real arcSession and without a browser.
import { ArcSession } from '../../server/editor/review/arcSession';
import { Reviewer } from '../../server/editor/review/reviewer';
import { Controller } from '../../src/arcs/controller';
import { isLink, itemOf, wordsOfEntity } from '../../src/arcs/items';
import { layOut } from '../../src/arcs/layout/layout';

export const measure = (text, font) => [...text].length * (font === 'label' ? 6 : 9);

export function drawingOf(note) {
  return new ArcSession(note, new Reviewer(note, {})).draw();
}

/** `type` sends its keys at once, as a fast typist does. */
export function arcView(note, naming) {
  const arcSession = new ArcSession(note, new Reviewer(note, {}, naming));
  const host = {
    act: (request) => arcSession.act(request),
    answer: (answer) => arcSession.answer(answer),
    run: async () => undefined,
    visible: () => ({ start: 0, end: note.context.text.length }),
    reveal: () => false,
  };
  const controller = new Controller(host, arcSession.draw());
  const view = {
    controller,
    host,
    get state() {
      return controller.state;
    },
    get layout() {
      return layOut(controller.state.drawing, measure, 1200);
    },
    get focus() {
      const { drawing, place } = controller.state;
      const item = itemOf(drawing, place.key);
      return (
        item &&
        (isLink(item) ? [item.source, item.target] : [item.key]).map((key) => wordsOfEntity(drawing, key)).join(' > ')
      );
    },
    async send(...inputs) {
      for (const input of inputs) controller.push(input);
      await controller.idle;
      if (controller.state.choosing) return;
      await note.settled();
      controller.offer(arcSession.draw());
    },
    type: (...keys) =>
      view.send(
        ...keys.map((key) => ({ key: key === ' ' ? 'space' : key, character: key.length === 1 ? key : undefined })),
      ),
  };
  return view;
}
