// Shows what a drag will do, before it is let go.
import type { JSX } from 'preact';
import { plural } from '../../../server/core/base/plural';
import type { Action, Drawing } from '../../../server/protocol';
import type { Range } from '../../../server/core/text/span';
import { isEntity, itemOf, linkBetween } from '../items';
import type { Row } from '../layout/geometry';
import type { Hit } from '../layout/hits';
import { Highlights } from './overlays';
import type { Dragging } from './pointer';

function linkEffect(drawing: Drawing, source: string | undefined, target: string): string {
  const drawn = linkBetween(drawing, source, target);
  if (!drawn) return 'link (with Shift, all up to here)';
  const isAlong = drawn.source === source || drawn.isSymmetric;
  return `${isAlong ? 'accept' : 'reverse'} “${drawn.words}”`;
}

function effectOf(
  action: Action | undefined,
  from: Hit,
  drawing: Drawing,
): { ranges: readonly Range[]; words: string } {
  const spansOf = (keys: readonly string[]): Range[] =>
    keys
      .flatMap((key) => itemOf(drawing, key) ?? [])
      .filter(isEntity)
      .flatMap(({ span }) => span);
  switch (action?.name) {
    case 'resize':
      return { ranges: action.span, words: '' };
    case 'linkFrom':
      return { ranges: spansOf([action.source]), words: 'link from here instead' };
    case 'containAll':
      return { ranges: spansOf(action.targets), words: `contain ${plural(action.targets.length, 'event')}` };
    case 'linkTo':
      return typeof action.target === 'string'
        ? { ranges: spansOf([action.target]), words: linkEffect(drawing, from.entity?.key, action.target) }
        : { ranges: [action.target], words: 'mark as an event, and link' };
    default:
      return { ranges: [], words: '' };
  }
}

export function DragPreview({
  dragging,
  drawing,
  rows,
}: {
  dragging: Dragging;
  drawing: Drawing;
  rows: readonly Row[];
}): JSX.Element {
  const { from, to, outcome } = dragging;
  if (outcome && 'place' in outcome)
    return <Highlights rows={rows} ranges={outcome.place.selections ?? []} kind="selection" />;
  const { ranges, words } = effectOf(outcome && 'action' in outcome ? outcome.action : undefined, from.hit, drawing);
  const isEdge = from.hit.on === 'start' || from.hit.on === 'end';
  const crest = Math.min(from.point.y, to.point.y) - 36;
  return (
    <>
      <Highlights rows={rows} ranges={ranges} kind="candidate" />
      {!isEdge && (
        <path
          class="band"
          d={`M${from.point.x} ${from.point.y}C${from.point.x} ${crest} ${to.point.x} ${crest} ${to.point.x} ${to.point.y}`}
        />
      )}
      <text class="arc-label effect" x={to.point.x} y={to.point.y + 38}>
        {words}
      </text>
    </>
  );
}
