// The marks of the sheet: words, entities, values and arcs.
import type { JSX } from 'preact';
import type { Drawing, DrawnItem } from '../../../server/protocol';
import { isPending } from '../items';
import { boxRect, centre, labelRect, WORD_HEIGHT, type Arc, type Point, type Row } from '../layout/geometry';
import { DISPUTE, labelParts, VALUE_SEPARATOR } from '../layout/layout';
import { classes } from './classes';

/** A suggestion that scores less shows its score. */
const DOUBTFUL = 0.8;
const CORNER = 6;
const ARROW = { length: 7, halfWidth: 4 };
/** Values that turn an event into something that did not happen to the patient. */
const LOUD = new Set(['Polarity', 'ContextualModality', 'Experiencer']);

/** The classes that say what is happening to an item: focus, problems, saving. */
export type Standing = (item: DrawnItem) => Record<string, unknown>;

function towards(from: Point, to: Point, distance: number): Point {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const share = Math.min(distance / length, 0.5);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function roundedPath(points: readonly Point[]): string {
  const at = ({ x, y }: Point): string => `${x} ${y}`;
  const end = points[points.length - 1];
  const corners = points.slice(1, -1).map((corner, i) => {
    const [before, after] = [towards(corner, points[i], CORNER), towards(corner, points[i + 2], CORNER)];
    return `L${at(before)}Q${at(corner)} ${at(after)}`;
  });
  return `M${at(points[0])}${corners.join('')}V${end.y - ARROW.length + 1}`;
}

export function ArcShape({ arc, look }: { arc: Arc; look: string }): JSX.Element {
  const { link, points } = arc;
  const { x, y } = points[points.length - 1];
  return (
    <g class={`arc ${look}`} data-key={link.key}>
      <path class="line" d={roundedPath(points)} />
      <path class="head" d={`M${x} ${y}l${-ARROW.halfWidth} ${-ARROW.length}h${2 * ARROW.halfWidth}z`} />
    </g>
  );
}

export function ArcLabel({
  arc: { link, label, isNamed },
  hasProblem,
}: {
  arc: Arc;
  hasProblem: boolean;
}): JSX.Element | null {
  const isDoubtful = !link.confirmed && link.score !== undefined && link.score < DOUBTFUL;
  const mark = hasProblem ? '⚠' : isDoubtful && `${Math.round(100 * (link.score ?? 0))}%`;
  const words = [isNamed && link.words, link.dispute?.label ?? mark].filter(Boolean).join(' ');
  if (words === '') return null;
  return (
    <text
      class={classes({ 'arc-label': true, problem: hasProblem, disputed: link.dispute })}
      x={centre(label)}
      y={label.y + label.height / 2}
    >
      {words}
    </text>
  );
}

export function RowShape({ row, drawing, standing }: { row: Row; drawing: Drawing; standing: Standing }): JSX.Element {
  const { state, copy } = drawing.sentences[row.sentence];
  return (
    <g class={classes({ row: true, passed: state === 'passed', copied: copy === 'same' })}>
      {row.boxes.map((box, i) => {
        const { entity } = box;
        const doubtful = !entity.confirmed && (entity.score ?? 1) < DOUBTFUL;
        const names = {
          box: true,
          time: entity.isTime,
          confirmed: entity.confirmed,
          pending: isPending(entity),
          doubtful,
          ...standing(entity),
        };
        return <rect key={i} class={classes(names)} data-key={entity.key} rx={5} {...boxRect(box, row)} />;
      })}
      {row.tokens.map(({ start, x, font, text }) => (
        <text key={start} class={font} x={x} y={row.textTop + WORD_HEIGHT / 2}>
          {text}
        </text>
      ))}
      {row.labels.map((label) => {
        const { x, y, height } = labelRect(label, row);
        return (
          <text key={label.entity.key} class="values" data-of={label.entity.key} x={x} y={y + height / 2}>
            {labelParts(drawing, label.entity).map(({ name, words, confirmed }, i) => (
              <>
                {i > 0 && VALUE_SEPARATOR}
                <tspan
                  class={classes({
                    suggested: !confirmed && label.entity.confirmed,
                    loud: LOUD.has(name),
                    disputed: name === DISPUTE,
                  })}
                >
                  {words}
                </tspan>
              </>
            ))}
          </text>
        );
      })}
    </g>
  );
}
