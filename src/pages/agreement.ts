import { plural } from '../../server/core/base/plural';
import type { AgreementPage, Disagreement, Disagreements, PairPage, Table } from '../../server/protocol';
import { element, host, showOnMessage } from './page';

export type ToPage = { readonly page: AgreementPage } | { readonly message: string };
export type FromPage =
  'ready' | 'refresh' | { readonly path: string; readonly annotator: string; readonly key: string };

const send = (message: FromPage): void => host.postMessage(message);
const remark = (words: string): HTMLElement => element('p', 'remark', words);
const words = (text: string): HTMLElement => element('bdi', '', text);

function button(className: string, onClick: () => void, ...children: (Node | string)[]): HTMLElement {
  const node = element('button', className, ...children);
  node.addEventListener('click', onClick);
  return node;
}

function drawTable([heading, ...rows]: Table): HTMLElement {
  const line = (tag: 'th' | 'td', cells: readonly string[]): HTMLElement =>
    element('tr', '', ...cells.map((cell) => element(tag, '', words(cell))));
  return element('div', 'figures', element('table', '', line('th', heading), ...rows.map((row) => line('td', row))));
}

/** Its content is drawn when it is first opened, since a list can have thousands of rows. */
function fold(summary: (Node | string)[], content: () => Node[]): HTMLElement {
  const details = element('details', '', element('summary', '', ...summary));
  details.addEventListener('toggle', () => details.append(...content()), { once: true });
  return details;
}

function drawDisagreement({ note, path, context, sides }: Disagreement, annotators: readonly string[]): HTMLElement {
  const answers = sides.map(({ answer, key }, i) => {
    const annotator = annotators[i];
    const parts = [element('b', '', words(annotator)), ' ', words(answer)];
    if (!path || !key) return element('span', 'answer', ...parts);
    const node = button('answer', () => send({ path, annotator, key }), ...parts);
    node.title = `Show this among the annotations of ${annotator}`;
    return node;
  });
  return element(
    'li',
    '',
    element('div', 'place', element('bdi', 'note', note), ' ', words(context ?? '')),
    ...answers,
  );
}

function drawKind({ kind, count, items }: Disagreements, annotators: readonly string[]): HTMLElement {
  const more = `And ${count - items.length} more, which the command line lists: agreement --disagreements.`;
  return fold([element('span', 'count', String(count)), ' ', words(kind)], () => [
    element('ol', '', ...items.map((item) => drawDisagreement(item, annotators))),
    ...(count > items.length ? [remark(more)] : []),
  ]);
}

function drawPair({ annotators, disagreements, sections, footnotes, passedOver }: PairPage): Node[] {
  const total = disagreements.reduce((sum, { count }) => sum + count, 0);
  return [
    element('h2', '', plural(total, 'disagreement')),
    ...disagreements.map((kind) => drawKind(kind, annotators)),
    ...sections.flatMap(({ title, tables, confusions }) => [
      element('h2', '', title),
      ...tables.map(drawTable),
      ...(confusions.length > 0 ? [fold(['Who chose which value'], () => confusions.map(drawTable))] : []),
    ]),
    ...[...footnotes, ...passedOver].map(remark),
  ];
}

let chosen = '';

function drawPage({ pairs, passedOver }: AgreementPage, refresh: HTMLElement): Node[] {
  const body = element('div', '');
  const names = pairs.map(({ annotators }) => annotators.join(' and '));
  const tabs = names.map((name, i) => button('pair', () => choose(i), words(name)));
  const choose = (index: number): void => {
    chosen = names[index];
    tabs.forEach((tab, i) => (tab.ariaPressed = String(i === index)));
    body.replaceChildren(...drawPair(pairs[index]));
  };
  choose(Math.max(0, names.indexOf(chosen)));
  return [element('nav', '', ...tabs, refresh), body, ...passedOver.map(remark)];
}

showOnMessage<ToPage>((data) => {
  const refresh = button('refresh', () => send('refresh'), 'Measure again');
  return 'page' in data ? drawPage(data.page, refresh) : [element('nav', '', refresh), element('p', '', data.message)];
});
