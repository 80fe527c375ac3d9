// A small line plot in SVG. Series differ in dash as well as colour; media/retraining.css has both.
import type { VNode } from 'preact';

export interface Series {
  readonly label: string;
  readonly points: readonly (readonly [x: number, y: number])[];
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [460, 240, 44, 100, 12, 40];
const LABEL_HEIGHT = 13;

function centredText(x: number, y: number, text: string | number): VNode {
  return (
    <text x={x} y={y} text-anchor="middle">
      {text}
    </text>
  );
}

export function Plot({ series, xTitle, yMax }: { series: readonly Series[]; xTitle: string; yMax: number }): VNode {
  const xs = [...new Set(series.flatMap(({ points }) => points.map(([value]) => value)))];
  const [xMin, xMax] = [Math.min(...xs), Math.max(...xs)];
  const x = (value: number): number => LEFT + ((value - xMin) / (xMax - xMin || 1)) * (WIDTH - LEFT - RIGHT);
  const y = (value: number): number => HEIGHT - BOTTOM - (value / yMax) * (HEIGHT - TOP - BOTTOM);
  const gridLine = (value: number): VNode[] => [
    <line class="grid" x1={LEFT} x2={WIDTH - RIGHT} y1={y(value)} y2={y(value)} />,
    <text x={LEFT - 8} y={y(value) + 4} text-anchor="end">
      {value.toFixed(2)}
    </text>,
  ];

  let labelY = -Infinity;
  const endOf = ({ points }: Series): number => y(points[points.length - 1][1]);
  const curve = (line: Series): VNode => {
    labelY = Math.max(endOf(line) + 4, labelY + LABEL_HEIGHT);
    return (
      <g class={`series series${series.indexOf(line)}`}>
        <polyline points={line.points.map(([a, b]) => `${x(a)},${y(b)}`).join(' ')} />
        {line.points.map(([a, b]) => (
          <circle cx={x(a)} cy={y(b)} r={3} />
        ))}
        <text x={WIDTH - RIGHT + 10} y={labelY}>
          {line.label}
        </text>
      </g>
    );
  };
  return (
    <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`Plot against ${xTitle}`}>
      {[0, 0.25, 0.5, 0.75, 1].map((share) => gridLine(share * yMax))}
      {xs.map((value) => centredText(x(value), HEIGHT - BOTTOM + 16, value))}
      {series.toSorted((a, b) => endOf(a) - endOf(b)).map(curve)}
      {centredText((LEFT + WIDTH - RIGHT) / 2, HEIGHT - 4, xTitle)}
    </svg>
  );
}
