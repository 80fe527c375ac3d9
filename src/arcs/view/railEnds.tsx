// Names the rails at the edge where they leave the screen.
import type { JSX } from 'preact';
import type { Drawing } from '../../../server/protocol';
import type { Arc, Layout } from '../layout/geometry';
import { NAME_HEIGHT, railEndsAt, type Edge } from '../layout/railEnds';
import type { Viewport } from '../viewport';
import { measure } from './measure';
import type { Props } from './page';

interface RailEndsProps extends Pick<Props, 'push'> {
  readonly drawing: Drawing;
  readonly layout: Layout;
  readonly viewport: Viewport;
  readonly edge: Edge;
  /** The classes that a rail is drawn with, given its arcs. */
  readonly lookOf: (arcs: readonly Arc[]) => string;
}

export function RailEnds({ drawing, layout, viewport, edge, lookOf, push }: RailEndsProps): JSX.Element {
  const y = edge === 'top' ? viewport.top : viewport.top + viewport.height;
  const { ends, height } = railEndsAt(drawing, layout, measure, edge, y);
  return (
    <nav class={`rail-ends ${edge}`}>
      {ends.length > 0 && (
        <svg width={layout.width} height={height}>
          {ends.map(({ line, arcs }, i) => (
            <g key={i} class={lookOf(arcs)}>
              <polyline class="line" points={line.map((point) => `${point.x},${point.y}`).join(' ')} />
            </g>
          ))}
        </svg>
      )}
      {ends.map(({ key, words, arcs, x, width }, i) => (
        <button
          key={i}
          class={lookOf(arcs)}
          style={{ left: `${x}px`, width: `${width}px`, height: `${NAME_HEIGHT}px` }}
          title={`${words}: go there`}
          onClick={() => push({ action: { name: 'focus', key } })}
        >
          {words}
        </button>
      ))}
    </nav>
  );
}
