// Dated events, a line for each date or period, beside a shared axis.
import type { ComponentChild, VNode } from 'preact';
import type { AxisEvent, AxisLine } from '../../server/protocol';
import { host } from './page';

const DAY = 86_400_000;

/** Percent along the axis. A gap grows with the logarithm of its days, so that 1994 leaves room for last week. */
function scaleOf(lines: readonly AxisLine[]): (time: number) => number {
  const times = [...new Set(lines.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  let length = 0;
  const places = new Map(
    times.map((time, i) => [time, (length += i > 0 ? Math.log1p((time - times[i - 1]) / DAY) : 0)]),
  );
  return (time) => (100 * (places.get(time) ?? 0)) / (length || 1);
}

export function chipLabel(text: string, doubts: readonly string[]): VNode[] {
  return [<bdi>{text}</bdi>, ...doubts.map((doubt) => <span class="doubt">{doubt}</span>)];
}

/** A line may break between these parts, and never at a date's hyphens. */
function unbroken(parts: readonly string[]): ComponentChild[] {
  return parts.flatMap((part, i) => [i > 0 && ' ', <span class="unbroken">{part}</span>]);
}

/** A bare date is one that another note gives. Any other conflict has its own words. */
function conflictNotice(conflicts: readonly string[]): VNode {
  const parts = conflicts.map((conflict, i) => (i < conflicts.length - 1 ? `${conflict},` : conflict));
  return <span class="conflict">{unbroken([/^[\dP]/.test(conflicts[0]) ? '⚠ elsewhere' : '⚠ but', ...parts])}</span>;
}

function eventChip({ phrase, doubts, confirmed, conflicts, sources }: AxisEvent, showsSources: boolean): VNode {
  const goTo = ({ path, key }: AxisEvent['sources'][number]): void => host.postMessage({ path, key });
  const classes = ['event', confirmed ? 'confirmed' : 'suggested', ...doubts].join(' ');
  return (
    <span class="told">
      <button class={classes} title={`Go to these words in ${sources[0].note}`} onClick={() => goTo(sources[0])}>
        {chipLabel(phrase, doubts)}
      </button>
      {conflicts.length > 0 && conflictNotice(conflicts)}
      {showsSources &&
        sources.map((source) => (
          <button class="source" onClick={() => goTo(source)}>
            {source.note}
          </button>
        ))}
    </span>
  );
}

export function Axis({ lines, showsSources }: { lines: readonly AxisLine[]; showsSources: boolean }): VNode {
  const at = scaleOf(lines);
  const now = lines.find(({ shape }) => shape === 'note');
  const mark = (classes: string, { start, end }: AxisLine): VNode => (
    <span class={classes} style={{ left: `${at(start)}%`, width: `${at(end) - at(start)}%` }} />
  );
  const row = (line: AxisLine): VNode => {
    const { shape, when, dateConfirmed, events } = line;
    const happened = events.some(({ doubts }) => doubts.length === 0);
    const title = dateConfirmed ? undefined : 'Read from the words by rules. Nobody has confirmed it.';
    return (
      <li class={shape}>
        <span class={dateConfirmed ? 'when' : 'when read'} title={title}>
          {unbroken(when.split(/ (?=(?:to|from|until|as of) )/))}
        </span>
        <span class="track">
          {now && mark('now', now)}
          {mark(`mark ${shape} ${happened || shape === 'note' ? '' : 'hollow'}`, line)}
        </span>
        <span class="chips">
          {shape === 'note' ? 'This note' : events.map((event) => eventChip(event, showsSources))}
        </span>
      </li>
    );
  };
  return <ol class="axis">{lines.map(row)}</ol>;
}
