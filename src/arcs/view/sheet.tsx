// The note itself. Only the rows near the screen are in the page.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { State } from '../controller';
import { isEntity, isLink, itemOf } from '../items';
import type { Arc, Layout } from '../layout/geometry';
import { layOut } from '../layout/layout';
import { classes } from './classes';
import { DragPreview } from './dragPreview';
import { measure } from './measure';
import { Highlights, KeyLabels } from './overlays';
import type { Props } from './page';
import { usePointer } from './pointer';
import { RailEnds } from './railEnds';
import type { Scroller } from './scroller';
import { ArcLabel, ArcShape, RowShape, type Standing } from './shapes';
import { Tick } from './tick';
import { ItemTools, SelectionTools } from './tools';

const SCROLLBAR = 14;
/** Drawn beyond each edge of the screen, so that scrolling shows no gap. */
const OVERSCAN = 200;

function standingIn({ drawing, place, unsaved = [] }: State, hovered: string | undefined): Standing {
  const focus = itemOf(drawing, place.key);
  const ends = focus && isLink(focus) ? [focus.source, focus.target] : [focus?.anchor?.key];
  const problems = new Set(
    drawing.problems.filter(({ code }) => code !== 'missing-doctimerel').flatMap(({ keys }) => keys),
  );
  return ({ key, dispute }) => ({
    disputed: dispute,
    focus: key === place.key,
    end: ends.includes(key),
    hovered: key === hovered,
    problem: problems.has(key),
    unsaved: unsaved.includes(key),
  });
}

function Band({ layout, sentence }: { layout: Layout; sentence: number }): JSX.Element | null {
  const rows = layout.rows.filter((row) => row.sentence === sentence);
  if (rows.length === 0) return null;
  const band = { y: rows[0].top, height: rows[rows.length - 1].bottom - rows[0].top };
  return (
    <>
      <rect class="sentence" width={layout.width} {...band} />
      <rect class="sentence-bar" width={4} {...band} />
    </>
  );
}

/** An excerpt is as tall as its rows, and does not scroll. */
export function Sheet({
  scroller,
  isExcerpt,
  ...props
}: Props & { scroller: Scroller; isExcerpt?: boolean }): JSX.Element {
  const { state, push } = props;
  const { drawing, place, choosing } = state;
  const element = useRef<HTMLDivElement>(null);
  const [viewport, setViewport] = useState({
    top: 0,
    height: window.innerHeight,
    width: window.innerWidth - SCROLLBAR,
  });
  const layout = useMemo(() => layOut(drawing, measure, viewport.width), [drawing, viewport.width]);
  const { hover, clicked, dragging, handlers, leave } = usePointer(layout, props);

  const look = (): void => {
    const { scrollTop: top, clientHeight: height, offsetWidth } = element.current as HTMLElement;
    const now = { top, height, width: offsetWidth - SCROLLBAR };
    // A hidden page has no size.
    if (height > 0)
      setViewport((old) => (old.top === top && old.height === height && old.width === now.width ? old : now));
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(look);
    observer.observe(element.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    scroller.follow({ element: element.current as HTMLElement, layout, state });
    look();
  }, [layout, state]);

  const isNear = ({ top, bottom }: { top: number; bottom: number }): boolean =>
    bottom > viewport.top - OVERSCAN && top < viewport.top + viewport.height + OVERSCAN;
  const rows = layout.rows.filter(isNear);
  const standing = standingIn(state, (hover?.hit.link ?? hover?.hit.entity)?.key);
  const prominence = ({ link }: Arc): number => Number(link.confirmed) + 2 * Number(link.key === place.key);
  const arcs = layout.arcs.filter(isNear).sort((a, b) => prominence(a) - prominence(b));
  const times = new Set(drawing.items.filter((item) => isEntity(item) && item.isTime).map(({ key }) => key));
  // Of arcs that share a line, the most prominent is drawn last, and so gives the line its look.
  const lookOf = (sharing: readonly Arc[]): string => {
    const { link } = sharing.reduce((a, b) => (prominence(b) >= prominence(a) ? b : a));
    const { source, type, confirmed } = link;
    return classes({ link: true, time: times.has(source), other: type !== 'CONTAINS', confirmed, ...standing(link) });
  };
  const around = { drawing, layout, push };
  const onScroll = (): void => {
    look();
    leave();
    scroller.report();
  };

  return (
    <>
      <RailEnds {...around} viewport={viewport} lookOf={lookOf} edge="top" />
      <div class="sheet" ref={element} onScroll={onScroll} onPointerLeave={leave}>
        <svg
          class={`over-${dragging ? 'drag' : hover?.hit.on}`}
          width={layout.width}
          height={layout.height + (isExcerpt ? 0 : viewport.height / 2)}
          {...handlers}
        >
          <Band layout={layout} sentence={place.sentence} />
          <Highlights rows={rows} ranges={place.selections ?? []} kind="selection" />
          {arcs.map((arc) => (
            <ArcShape key={arc.link.key} arc={arc} look={lookOf([arc])} />
          ))}
          {arcs.map((arc) => (
            <ArcLabel key={`label ${arc.link.key}`} arc={arc} hasProblem={Boolean(standing(arc.link).problem)} />
          ))}
          {rows.map((row) => (
            <RowShape key={row.tokens[0].start} row={row} drawing={drawing} standing={standing} />
          ))}
          {dragging ? (
            <DragPreview dragging={dragging} drawing={drawing} rows={rows} />
          ) : (
            <KeyLabels rows={rows} state={state} />
          )}
        </svg>
        {rows.map((row) => (
          <Tick key={row.tokens[0].start} row={row} {...props} />
        ))}
        {!choosing && !dragging && <SelectionTools {...around} place={place} />}
        {!choosing && !dragging && clicked && <ItemTools {...around} clicked={clicked} />}
      </div>
      <RailEnds {...around} viewport={viewport} lookOf={lookOf} edge="bottom" />
    </>
  );
}
