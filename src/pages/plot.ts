// A small line plot in SVG. Series differ in dash as well as colour; media/retraining.css has both.
export interface Series {
  readonly label: string;
  readonly points: readonly (readonly [x: number, y: number])[];
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [460, 240, 44, 100, 12, 40];
const LABEL_HEIGHT = 13;

function shape(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

export function plot(series: readonly Series[], xTitle: string, yMax: number): SVGElement {
  const xs = [...new Set(series.flatMap(({ points }) => points.map(([value]) => value)))];
  const [xMin, xMax] = [Math.min(...xs), Math.max(...xs)];
  const x = (value: number): number => LEFT + ((value - xMin) / (xMax - xMin || 1)) * (WIDTH - LEFT - RIGHT);
  const y = (value: number): number => HEIGHT - BOTTOM - (value / yMax) * (HEIGHT - TOP - BOTTOM);
  const grid = [0, 0.25, 0.5, 0.75, 1]
    .map((share) => share * yMax)
    .flatMap((value) => [
      shape('line', { class: 'grid', x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
      shape('text', { x: LEFT - 8, y: y(value) + 4, 'text-anchor': 'end' }, value.toFixed(2)),
    ]);
  const ticks = xs.map((value) =>
    shape('text', { x: x(value), y: HEIGHT - BOTTOM + 16, 'text-anchor': 'middle' }, String(value)),
  );

  let lastLabel = -Infinity;
  const endOf = ({ points }: Series): number => y(points[points.length - 1][1]);
  const lines = series
    .toSorted((a, b) => endOf(a) - endOf(b))
    .map((line) =>
      shape(
        'g',
        { class: `series series${series.indexOf(line)}` },
        shape('polyline', { points: line.points.map(([a, b]) => `${x(a)},${y(b)}`).join(' ') }),
        ...line.points.map(([a, b]) => shape('circle', { cx: x(a), cy: y(b), r: 3 })),
        shape(
          'text',
          { x: WIDTH - RIGHT + 10, y: (lastLabel = Math.max(endOf(line) + 4, lastLabel + LABEL_HEIGHT)) },
          line.label,
        ),
      ),
    );
  const title = shape('text', { x: (LEFT + WIDTH - RIGHT) / 2, y: HEIGHT - 4, 'text-anchor': 'middle' }, xTitle);
  return shape(
    'svg',
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': `Plot against ${xTitle}` },
    ...grid,
    ...ticks,
    ...lines,
    title,
  );
}
