// What is laid over the sheet for the moment: the focus, the selection, the keys' labels.
import type { JSX } from 'preact';
import { overlaps, type Range } from '../../../server/core/text/span';
import { rowsOf, type Choosing } from '../choosing';
import type { State } from '../controller';
import { isEntity, itemsIn } from '../items';
import { right, WORD_HEIGHT, type Rect, type Row } from '../layout/geometry';
import { classes } from './classes';

const JUMP_KEYS = [...'1234567890'];

/** One for each row that has some of these words. Part of a word takes its share of the width. */
export function rectsOf(rows: readonly Row[], range: Range): Rect[] {
  return rows.flatMap((row) => {
    const parts = row.tokens
      .filter((token) => overlaps(token, range))
      .map(({ start, end, x, width }) => {
        const xOf = (offset: number): number => x + (width * (offset - start)) / (end - start);
        const left = xOf(Math.max(start, range.start));
        return { x: left, width: xOf(Math.min(end, range.end)) - left };
      });
    if (parts.length === 0) return [];
    const x = Math.min(...parts.map((part) => part.x));
    return [{ x: x - 2, width: Math.max(...parts.map(right)) - x + 4, y: row.textTop, height: WORD_HEIGHT }];
  });
}

export function Highlights({
  rows,
  ranges,
  kind,
}: {
  rows: readonly Row[];
  ranges: readonly Range[];
  kind: string;
}): JSX.Element {
  return (
    <>
      {ranges
        .flatMap((range) => rectsOf(rows, range))
        .map((rect, i) => (
          <rect key={i} class={kind} rx={4} {...rect} />
        ))}
    </>
  );
}

function Badge({
  rows,
  range,
  label,
  lit,
}: {
  rows: readonly Row[];
  range: Range;
  label: string;
  lit?: boolean;
}): JSX.Element | null {
  const rect = rectsOf(rows, range).at(0);
  if (!rect) return null;
  const width = 7 + 7 * label.length;
  return (
    <g class={classes({ badge: true, lit })} transform={`translate(${rect.x - 3} ${rect.y - 4})`}>
      <rect x={-width / 2} y={-7} width={width} height={14} rx={7} />
      <text>{label}</text>
    </g>
  );
}

function ChoiceLabels({ rows, choosing }: { rows: readonly Row[]; choosing: Choosing }): JSX.Element {
  const { choices = [], labels, typed } = choosing;
  const left = rowsOf(choosing);
  const lit = left[choosing.lit];
  const litRange = choices[lit]?.range;
  return (
    <>
      {litRange && <Highlights rows={rows} ranges={[litRange]} kind="candidate" />}
      {left.map((index) => {
        const [label, range] = [labels?.get(index), choices[index].range];
        return (
          label &&
          range && <Badge key={index} rows={rows} range={range} label={label.slice(typed.length)} lit={index === lit} />
        );
      })}
    </>
  );
}

/** The key that goes to each entity of the sentence, or that picks each choice. */
export function KeyLabels({
  rows,
  state: { drawing, place, choosing },
}: {
  rows: readonly Row[];
  state: State;
}): JSX.Element {
  if (choosing) return <ChoiceLabels rows={rows} choosing={choosing} />;
  const entities = itemsIn(drawing, place.sentence).filter(isEntity).slice(0, JUMP_KEYS.length);
  return (
    <>
      {entities.map(({ key, span }, i) => (
        <Badge key={key} rows={rows} range={span[0]} label={JUMP_KEYS[i]} />
      ))}
    </>
  );
}
