// A row of the patient's page: a course as a bar, with its uncertain ends drawn faint.
import type { JSX } from 'preact';
import type { HistoryRow } from '../../server/protocol';
import { classes } from '../arcs/view/classes';
import { DAY, scaleOf } from '../pages/scale';

/** Percent at each side of the track, for ends that have no bound. */
const MARGIN = 6;

export type Scale = (day: number) => number;

function daysOf(rows: readonly HistoryRow[]): number[] {
  return rows.flatMap(({ bar }) => bar?.flatMap((day) => day ?? []) ?? []).sort((a, b) => a - b);
}

/** The first and the last day of the chart, above it. */
export function Ends({ rows }: { rows: readonly HistoryRow[] }): JSX.Element | null {
  const days = daysOf(rows);
  const ends = [...new Set([days.at(0), days.at(-1)])].flatMap((day) =>
    day === undefined ? [] : new Date(day * DAY).toISOString().slice(0, 10),
  );
  return ends.length > 0 ? (
    <div class="ends">
      {ends.map((day) => (
        <span key={day}>{day}</span>
      ))}
    </div>
  ) : null;
}

export function scaleFor(rows: readonly HistoryRow[]): Scale {
  const at = scaleOf(daysOf(rows));
  return (day) => MARGIN + (at(day) * (100 - 2 * MARGIN)) / 100;
}

function Bar({ row: { bar, isOngoing, doubts }, at }: { row: HistoryRow; at: Scale }): JSX.Element | null {
  if (!bar || bar.every((day) => day === null)) return null;
  const [earliest, begun, lasted, latest] = bar.map((day) => (day === null ? undefined : at(day)));
  const part = (kind: string, from: number, to: number): JSX.Element => (
    <span class={kind} style={{ left: `${from}%`, width: `${to - from}%` }} />
  );
  const isSure = begun !== undefined && lasted !== undefined && begun <= lasted;
  return (
    <>
      {part(
        classes({ maybe: true, early: earliest === undefined, late: latest === undefined }),
        earliest ?? 0,
        latest ?? 100,
      )}
      {isSure && part(classes({ surely: true, hollow: doubts.length > 0, ongoing: isOngoing }), begun, lasted)}
    </>
  );
}

export function RowLine({ row, at, onClick }: { row: HistoryRow; at: Scale; onClick: () => void }): JSX.Element {
  const { kind, title, doubts, words, isConfirmed, conflicts } = row;
  return (
    <div class={classes({ line: true, [kind]: true, confirmed: isConfirmed })} onClick={onClick}>
      <span class="state" role="img" aria-label={isConfirmed ? 'confirmed' : 'suggested'}>
        {isConfirmed && '✓'}
      </span>
      <span class="title">
        <bdi>{title}</bdi>
      </span>
      <span class="words">
        {doubts.length > 0 && <b class="doubt">{doubts.join(', ')} </b>}
        <bdi>{words}</bdi>
        {conflicts.length > 0 && <span class="conflict"> ⚠ {conflicts.join('; ')}</span>}
      </span>
      {kind !== 'sentence' && (
        <span class="track">
          <Bar row={row} at={at} />
        </span>
      )}
    </div>
  );
}
