// Dated events, a line for each date or stretch, beside a shared axis.
import type { AxisEvent, AxisLine } from '../../server/protocol';
import { element, host } from './page';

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

function goTo(button: HTMLElement, { path, key }: AxisEvent['sources'][number]): HTMLElement {
  button.addEventListener('click', () => host.postMessage({ path, key }));
  return button;
}

function drawEvent({ phrase, doubts, confirmed, conflicts, sources }: AxisEvent, namesNotes: boolean): HTMLElement {
  const names = ['event', confirmed ? 'confirmed' : 'suggested', ...doubts].join(' ');
  const chip = element(
    'button',
    names,
    element('bdi', '', phrase),
    ...doubts.map((doubt) => element('span', 'doubt', doubt)),
  );
  chip.title = `Go to these words in ${sources[0].note}`;
  const cited = namesNotes ? sources.map((source) => goTo(element('button', 'source', source.note), source)) : [];
  const warning = conflicts.length > 0 ? [element('span', 'conflict', `⚠ elsewhere ${conflicts.join(', ')}`)] : [];
  return element('span', 'told', goTo(chip, sources[0]), ...warning, ...cited);
}

export function drawAxis(lines: readonly AxisLine[], namesNotes: boolean): HTMLElement {
  const at = scaleOf(lines);
  const now = lines.find(({ shape }) => shape === 'note');
  const placed = (names: string, { start, end }: AxisLine): HTMLElement => {
    const mark = element('span', names);
    mark.style.left = `${at(start)}%`;
    mark.style.width = `${at(end) - at(start)}%`;
    return mark;
  };
  const drawLine = (line: AxisLine): HTMLElement => {
    const { shape, when, dateConfirmed, events } = line;
    const happened = events.some(({ doubts }) => doubts.length === 0);
    const mark = placed(`mark ${shape} ${happened || shape === 'note' ? '' : 'hollow'}`, line);
    const date = element('span', dateConfirmed ? 'when' : 'when read', when);
    if (!dateConfirmed) date.title = 'Read from the words by rules. Nobody has confirmed it.';
    return element(
      'li',
      shape,
      date,
      element('span', 'track', ...(now ? [placed('now', now)] : []), mark),
      element(
        'span',
        'chips',
        ...(shape === 'note' ? ['This note'] : events.map((event) => drawEvent(event, namesNotes))),
      ),
    );
  };
  return element('ol', 'axis', ...lines.map(drawLine));
}
