import { plural } from '../../server/core/base/plural';
import type { PatientTimeline, Timeline, TimelineNode, TimelineZone } from '../../server/protocol';
import { drawAxis } from './axis';
import { element, host, showOnMessage } from './page';

export type Scope = 'note' | 'patient';

export interface TimelinePage {
  readonly scope: Scope;
  readonly timeline?: Timeline | PatientTimeline | null;
  readonly failure?: string;
}

const TITLES: Record<TimelineZone['name'], string> = {
  before: 'No date: before the note',
  at: 'No date: at the time of the note',
  after: 'No date: after the note',
  unplaced: 'No date, and no DocTimeRel yet',
};

const stateOf = ({ confirmed }: TimelineNode): string => (confirmed ? 'confirmed' : 'suggested');
const remark = (words: string): HTMLElement => element('p', 'legend', words);

function chip(node: TimelineNode): HTMLElement {
  const button = element(
    'button',
    [node.kind, stateOf(node), ...node.doubts].join(' '),
    element('bdi', '', node.label),
    ...node.doubts.map((doubt) => element('span', 'doubt', doubt)),
  );
  button.title = `Go to this ${stateOf(node)} ${node.kind}`;
  button.addEventListener('click', () => host.postMessage({ key: node.key }));
  return button;
}

function draw(node: TimelineNode): HTMLElement {
  if (node.children.length === 0) return chip(node);
  return element(
    'div',
    `container ${node.kind} ${stateOf(node)}`,
    element('div', 'head', chip(node)),
    element('div', 'chips', ...node.children.map(draw)),
  );
}

function drawZone({ name, containers, unanchored }: TimelineZone): HTMLElement[] {
  const [held, loose] = [containers, unanchored].map((nodes) => nodes.filter(({ isOnAxis }) => !isOnAxis));
  if (held.length + loose.length === 0) return [];
  const list = element('ol', '', ...held.map((node) => element('li', '', draw(node))));
  return [element('section', name, element('h2', '', TITLES[name]), list, element('div', 'chips', ...loose.map(chip)))];
}

function drawScopes(shown: Scope): HTMLElement {
  const tab = (scope: Scope, title: string): HTMLElement => {
    const button = element('button', 'scope', title);
    button.ariaPressed = String(scope === shown);
    button.addEventListener('click', () => host.postMessage({ scope }));
    return button;
  };
  return element('nav', '', tab('note', 'This note'), tab('patient', 'The patient'));
}

const LEGEND = 'Solid is confirmed; dotted is only suggested. Long gaps on the axis are shortened.';

function drawTimeline(timeline: Timeline | PatientTimeline): HTMLElement[] {
  if ('patient' in timeline)
    return [
      element('h2', '', `${timeline.patient}: what is confirmed in ${plural(timeline.notes, 'note')}`),
      drawAxis(timeline.axis, true),
      ...timeline.unread.map(remark),
      remark(LEGEND),
    ];
  const undated =
    'The note has no date, so words such as “yesterday” have none. Mark its DOCTIME, or give it one in notes.csv.';
  return [
    ...(timeline.documentDate ? [] : [remark(undated)]),
    drawAxis(timeline.axis, false),
    ...timeline.zones.flatMap(drawZone),
    remark(LEGEND),
  ];
}

showOnMessage<TimelinePage>(({ scope, timeline, failure = 'Open a note to see its timeline.' }) => [
  drawScopes(scope),
  ...(timeline ? drawTimeline(timeline) : [remark(failure)]),
]);
