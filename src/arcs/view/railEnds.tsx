// Names the ends of links that lie off screen, at the edge where their rails leave it.
import type { JSX } from 'preact';
import type { Drawing } from '../../../server/protocol';
import { wordsOfEntity } from '../items';
import { WORD_HEIGHT, type Layout } from '../layout/geometry';
import type { Viewport } from '../viewport';
import type { Props } from './page';

interface RailEndsProps extends Pick<Props, 'push'> {
  readonly drawing: Drawing;
  readonly layout: Layout;
  readonly viewport: Viewport;
  readonly edge: 'top' | 'bottom';
}

const MOST_ENDS = 8;

export function RailEnds({ drawing, layout, viewport: { top, height }, edge, push }: RailEndsProps): JSX.Element {
  const sideOf = (key: string): RailEndsProps['edge'] | undefined => {
    const textTop = layout.rowOf.get(key)?.textTop ?? top;
    if (textTop + WORD_HEIGHT / 2 < top) return 'top';
    return textTop + WORD_HEIGHT / 2 > top + height ? 'bottom' : undefined;
  };
  const ends = layout.arcs.flatMap(({ link: { source, target, type } }) => {
    if (sideOf(source) === edge && sideOf(target) !== edge) return [source];
    return type !== 'CONTAINS' && sideOf(target) === edge && !sideOf(source) ? [target] : [];
  });
  return (
    <nav class={`rail-ends ${edge}`}>
      {[...new Set(ends)].slice(0, MOST_ENDS).map((key) => (
        <button key={key} title="Go there" onClick={() => push({ action: { name: 'focus', key } })}>
          {edge === 'top' ? '↑' : '↓'} <bdi>{wordsOfEntity(drawing, key)}</bdi>
        </button>
      ))}
    </nav>
  );
}
