// Dated events, a line for each date or period, beside a shared axis.
import type { ComponentChild, VNode } from 'preact';
import type { AxisEvent, AxisLine } from '../../server/protocol';
import { host } from './page';
import { DAY, scaleOf } from './scale';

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

function eventChip({ phrase, doubts, confirmed, conflicts, sources }: AxisEvent): VNode {
  const classes = ['event', confirmed ? 'confirmed' : 'suggested', ...doubts].join(' ');
  return (
    <span class="told">
      <button class={classes} title="Go to these words" onClick={() => host.postMessage({ key: sources[0].key })}>
        {chipLabel(phrase, doubts)}
      </button>
      {conflicts.length > 0 && conflictNotice(conflicts)}
    </span>
  );
}

export function Axis({ lines }: { lines: readonly AxisLine[] }): VNode {
  const scale = scaleOf(lines.flatMap(({ start, end }) => [start / DAY, end / DAY]));
  const at = (time: number): number => scale(time / DAY);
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
        <span class="chips">{shape === 'note' ? 'This note' : events.map(eventChip)}</span>
      </li>
    );
  };
  return <ol class="axis">{lines.map(row)}</ol>;
}
