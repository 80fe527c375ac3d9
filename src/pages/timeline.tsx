import type { ComponentChild, VNode } from 'preact';
import type { Timeline, TimelineNode, TimelineZone } from '../../server/protocol';
import { Axis, chipLabel } from './axis';
import { host, renderOnMessage } from './page';

export interface TimelinePage {
  /** Of the note. */
  readonly uri: string;
  readonly timeline?: Timeline | null;
  readonly failure?: string;
}

const TITLES: Record<TimelineZone['name'], string> = {
  before: 'No date: before the note',
  at: 'No date: at the time of the note',
  after: 'No date: after the note',
  unplaced: 'No date, and no DocTimeRel yet',
};

const stateOf = ({ confirmed }: TimelineNode): string => (confirmed ? 'confirmed' : 'suggested');
const remark = (text: string): VNode => <p class="legend">{text}</p>;

function chip(node: TimelineNode): VNode {
  const { key, kind, label, doubts } = node;
  const [classes, title] = [[kind, stateOf(node), ...doubts].join(' '), `Go to this ${stateOf(node)} ${kind}`];
  return (
    <button class={classes} title={title} onClick={() => host.postMessage({ key })}>
      {chipLabel(label, doubts)}
    </button>
  );
}

function tree(node: TimelineNode): VNode {
  if (node.children.length === 0) return chip(node);
  return (
    <div class={`container ${node.kind} ${stateOf(node)}`}>
      <div class="head">{chip(node)}</div>
      <div class="chips">{node.children.map(tree)}</div>
    </div>
  );
}

function zone({ name, containers, unanchored }: TimelineZone): VNode | null {
  const [trees, singles] = [containers, unanchored].map((nodes) => nodes.filter(({ isOnAxis }) => !isOnAxis));
  if (trees.length + singles.length === 0) return null;
  return (
    <section class={name}>
      <h2>{TITLES[name]}</h2>
      <ol>
        {trees.map((node) => (
          <li>{tree(node)}</li>
        ))}
      </ol>
      <div class="chips">{singles.map(chip)}</div>
    </section>
  );
}

function header(hasRows: boolean): VNode {
  return (
    <nav>
      <button class="export" title="Show all of this patient's notes" onClick={() => host.postMessage('patient')}>
        The patient
      </button>
      {hasRows && (
        <button class="export" title="Save the dated events as a table" onClick={() => host.postMessage('export')}>
          Export…
        </button>
      )}
    </nav>
  );
}

const LEGEND = 'Solid is confirmed; dotted is only suggested. Long gaps on the axis are shortened.';
const UNDATED =
  'The note has no date, so words such as “yesterday” have none. Mark its DOCTIME, or give it one in notes.csv.';

function content({ documentDate, axis, zones }: Timeline): ComponentChild {
  return [!documentDate && remark(UNDATED), <Axis lines={axis} />, zones.map(zone)];
}

renderOnMessage<TimelinePage>(({ uri, timeline, failure = 'Open a note to see its timeline.' }) => {
  // VS Code hands this back to the extension after a reload.
  host.setState({ uri });
  const hasRows = timeline?.axis.some(({ events }) => events.length > 0) ?? false;
  return [header(hasRows), timeline ? [content(timeline), remark(LEGEND)] : remark(failure)];
});
