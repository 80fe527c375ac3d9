// Open notes whose "model" suggests exactly what some markup says, for tests of everything but the model.
import { entityKey, tlinkRefs } from '../../server/core/annotation/annotations';
import { parseMarkup } from '../../server/core/annotation/markup';
import { isLink } from '../../server/core/editing/view';
import { linkWords, nameOf } from '../../server/core/editing/wording';
import { ACTIONS } from '../../server/protocol';
import { Reviewer } from '../../server/editor/review/reviewer';
import { OpenNote } from '../../server/editor/session/openNote';
import { parseSettings } from '../../server/project/settings';
import { makeTask, scratch } from './files';

export function scriptedModel(markup, moreLinks = []) {
  const { annotations } = parseMarkup(markup);
  const sure = (values) => Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { [value]: 1 }]));
  return {
    describe: async () => ({ name: 'scripted', thresholds: { CONTAINS: 0.5, BEFORE: 0.5, OVERLAP: 0.5 } }),
    tag: async () => ({
      mentions: annotations.entities.map(({ type, span }) => ({ type, span, score: 0.9 })),
      nearMisses: [],
    }),
    relate: async () => ({
      properties: Object.fromEntries(
        annotations.entities.map((entity) => [entityKey(entity), sure(entity.properties)]),
      ),
      links: [...tlinkRefs(annotations).map((ref) => ({ ...ref, score: 0.9 })), ...moreLinks],
    }),
  };
}

export async function openNote(path, model, settings = {}) {
  const note = new OpenNote({ path }, parseSettings({ annotator: 'ann', ...settings }), model);
  await note.settled();
  return note;
}

export async function suggesting(markup, { files, settings, moreLinks } = {}) {
  const path = makeTask(scratch(), 'note', markup, files);
  const model = scriptedModel(markup, moreLinks);
  return { path, note: await openNote(path, model, settings), reopen: () => openNote(path, model, settings) };
}

const SHORT = {
  contains: '⊃',
  BEFORE: 'B',
  OVERLAP: 'O',
  AFTER: 'A',
  'BEFORE/OVERLAP': 'B/O',
  HYPOTHETICAL: 'hyp',
  EVIDENTIAL: 'evid',
  DURATION: 'dur',
};

/** `scan B`, `May ⊃ scan`; a suggestion starts with `?`. */
export function say(note, item) {
  const name = (entity) => nameOf(entity, note.context.text);
  const valueOf = ({ value, confirmed }) => (SHORT[value] ?? value.toLowerCase()) + (confirmed ? '' : '?');
  const words = isLink(item)
    ? [name(item.source), SHORT[linkWords(item.ref)] ?? linkWords(item.ref), name(item.target)]
    : [name(item), ...item.values.filter(({ isDefault }) => !isDefault).map(valueOf)];
  return (item.confirmed ? '' : '?') + words.join(' ');
}

export const shown = (note, kind = 'items') => note.view[kind].map((item) => say(note, item));

export function keyOf(note, label) {
  const item = note.view.items.find((each) => say(note, each).replace(/^\?/, '').startsWith(label));
  if (!item) throw new Error(`Nothing is shown as ${label}: ${shown(note).join(', ')}`);
  return item.key;
}

/** Returns a function that presses keys. After a key that opens a list, `>words` picks the first choice with those words. */
export function keyboard(note) {
  let keys = [];
  const answer = () => keys.shift().slice(1);
  const reviewer = new Reviewer(note, {
    pick: async (_, choices) => {
      const words = answer();
      return choices.findIndex(({ label }) => label.includes(words));
    },
    input: async () => answer(),
  });
  const press = async (...pressed) => {
    for (keys = pressed; keys.length > 0; await note.settled()) {
      const key = keys.shift();
      await reviewer.act(
        /^\d$/.test(key)
          ? { name: 'jump', number: Number(key) }
          : { name: Object.keys(ACTIONS).find((name) => ACTIONS[name].key === key) },
      );
    }
  };
  return Object.assign(press, { cursor: reviewer.cursor });
}
