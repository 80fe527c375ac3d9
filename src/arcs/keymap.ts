// What each key of the arc view stands for, and which of them matter now.
import { ACTIONS, type Action, type ActionName, type Drawing, type Place } from '../../server/protocol';
import { isLink, isPending, itemOf, nextOpen } from './items';

/** The commands of the editor that the page can run. */
export type PageCommand = 'timeline' | 'nextNote' | 'review' | 'models' | 'export' | 'guideline' | 'howLabelled';

export type Order = { readonly action: Action } | { readonly command: PageCommand | 'showKeys' };

export interface Binding {
  readonly key?: string;
  readonly title: string;
  readonly order?: Order;
}

export const BINDINGS: readonly Binding[] = [
  ...Object.entries(ACTIONS).map(([name, action]) => ({ ...action, order: { action: { name: name as ActionName } } })),
  { key: 'f8', title: 'Next Problem' },
  { key: 'shift+f8', title: 'Next Question or Comment' },
  { key: 'ctrl+.', title: 'Fix the Problem Here…', order: { action: { name: 'fixProblem' } } },
  { key: 'w', title: 'Show Timeline', order: { command: 'timeline' } },
  { key: 'shift+n', title: 'Next Note', order: { command: 'nextNote' } },
  { key: 'shift+h', title: 'How Was This Labelled?', order: { command: 'howLabelled' } },
  { key: 'q', title: 'Back to the Note', order: { command: 'review' } },
  { title: 'Adjudicate', order: { action: { name: 'adjudicate' } } },
  { title: 'Export', order: { command: 'export' } },
  { key: 'right', title: 'Next Word; with Shift, Select It Too' },
  { key: 'space', title: 'Keep the Selection, and Begin Another' },
];

/** What the keys' list says of the sheet and the pointer. */
export const LEGEND =
  'Dashed is suggested, and solid is confirmed. A plain arrow runs from a container to what it holds, and a percentage is ' +
  "the model's score. Drag between words to link them, double-click to mark, drag an edge to resize, right-click to reject, " +
  'and click an item or its values for more.';

const ORDERS = new Map<string | undefined, Order | undefined>([
  ...BINDINGS.map(({ key, order }) => [key, order] as const),
  ...[...'1234567890'].map((key, i) => [key, { action: { name: 'jump', number: i + 1 } }] as const),
  ['ctrl+z', { action: { name: 'undo' } }],
  ['ctrl+shift+z', { action: { name: 'redo' } }],
  ['ctrl+y', { action: { name: 'redo' } }],
  ['delete', { action: { name: 'reject' } }],
  ['?', { command: 'showKeys' }],
  ['h', { command: 'showKeys' }],
]);

export function orderOf(key: string): Order | undefined {
  return ORDERS.get(key);
}

export type Hint = readonly [key: string, words: string];

function hintsFor(drawing: Drawing, place: Place): Hint[] {
  const item = itemOf(drawing, place.key);
  const accept: Hint = ['enter', 'accept sentence'];
  const undo: Hint = ['u', 'undo'];
  const mark: Hint = ['e', 'mark an event'];
  if (drawing.lock)
    return [
      ['shift+n', 'next note'],
      ['j', 'next item'],
      ['w', 'timeline'],
      ['q', 'back to the note'],
    ];
  if (place.selections?.length)
    return [
      ['e', 'event'],
      ['t', 'time'],
      ['b', 'event before'],
      ['s', 'resize to this'],
    ];
  if (drawing.between && item?.dispute) return [['shift+m', 'ask the model'], ['x', 'reject'], ['n', 'next'], undo];
  if (drawing.between) {
    const isSettled = nextOpen(drawing, 0) === undefined;
    const ending = drawing.toCome.length > 0 ? `go on to ${drawing.toCome[0]}` : 'write the gold';
    return [isSettled ? ['shift+c', ending] : ['n', 'next disagreement'], ['x', 'delete'], mark, undo];
  }
  if (nextOpen(drawing, 0) === undefined)
    return [
      ['shift+c', 'complete the note'],
      ['n', 'next undecided'],
      item && isPending(item) ? ['y', 'accept'] : ['w', 'timeline'],
      undo,
    ];
  if (!item) return [accept, mark, ['t', 'mark a time'], undo];
  const reject: Hint = ['x', item.confirmed ? 'delete' : 'reject'];
  if (drawing.problems.some(({ keys, severity }) => severity !== 'info' && keys.includes(item.key)))
    return [accept, ['ctrl+.', 'fix the problem'], reject, undo];
  if (isLink(item))
    return [
      accept,
      reject,
      item.type === 'CONTAINS' ? ['i', 'other container'] : ['r', 'other type'],
      ['f', 'reverse'],
    ];
  const grow: Hint = ['.', 'add a word'];
  if (item.isTime)
    return [accept, reject, ['shift+t', 'type its value'], item.anchor ? ['shift+a', 'other anchor'] : grow];
  const last: Hint = item.values.some(({ name }) => name === 'Experiencer') ? ['shift+f', "the patient's"] : mark;
  return [accept, reject, drawing.withLinks ? ['i', 'put in a container'] : grow, last];
}

/** Five. */
export function keysThatMatter(drawing: Drawing, place: Place): Hint[] {
  return [...hintsFor(drawing, place), ['?', 'all keys']];
}
