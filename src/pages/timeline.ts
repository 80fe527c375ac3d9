import type { Timeline, TimelineNode, TimelineZone } from '../../server/protocol';
import { element, host, showOnMessage } from './page';

const TITLES: Record<TimelineZone['name'], string> = {
  before: 'Before',
  at: 'Document time',
  after: 'After',
  unplaced: 'No DocTimeRel yet',
};

const stateOf = ({ confirmed }: TimelineNode): string => (confirmed ? 'confirmed' : 'suggested');

function chip(node: TimelineNode): HTMLElement {
  const button = element(
    'button',
    `${node.kind} ${stateOf(node)}`,
    ...(node.negated ? [element('span', 'negation', 'no ')] : []),
    node.label,
  );
  button.title = `Go to this ${stateOf(node)} ${node.kind}`;
  button.addEventListener('click', () => host.postMessage({ key: node.key }));
  return button;
}

function draw(node: TimelineNode): HTMLElement {
  if (node.children.length === 0) return chip(node);
  const head = element(
    'div',
    'head',
    chip(node),
    ...(node.date && node.date !== node.label ? [element('span', 'date', node.date)] : []),
  );
  return element(
    'div',
    `container ${node.kind} ${stateOf(node)}`,
    head,
    element('div', 'chips', ...node.children.map(draw)),
  );
}

function drawZone({ name, containers, unanchored }: TimelineZone, documentDate: string | undefined): HTMLElement[] {
  if (name !== 'at' && containers.length + unanchored.length === 0) return [];
  const title = element(
    'h2',
    '',
    TITLES[name],
    ...(name === 'at' && documentDate ? [element('span', 'date', documentDate)] : []),
  );
  const loose =
    unanchored.length > 0 ? [element('h3', '', 'Unanchored'), element('div', 'chips', ...unanchored.map(chip))] : [];
  return [
    element(
      'section',
      name,
      title,
      element('ol', '', ...containers.map((node) => element('li', node.date ? 'dated' : '', draw(node)))),
      ...loose,
    ),
  ];
}

showOnMessage<Timeline | null>((timeline) =>
  timeline
    ? [
        ...timeline.zones.flatMap((zone) => drawZone(zone, timeline.documentDate)),
        element('p', 'legend', 'Solid is confirmed; dotted is only suggested.'),
      ]
    : [element('p', 'legend', 'Open a note to see its timeline.')],
);
