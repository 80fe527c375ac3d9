// Sets the words in rows, moving them apart where their values and arcs need the room.
import { addTo } from '../../../server/core/base/collections';
import type { DrawnEntity } from '../../../server/protocol';
import {
  assignLanes,
  centre,
  LABEL_GAP,
  right,
  RIGHT_MARGIN,
  TEXT_LEFT,
  type Measure,
  type Row,
  type Token,
} from './geometry';
import type { Run } from './tokens';

const PAD = 4;
const RIM = 3;
const SPACE = 7;
/** Clear of the rails. */
const LABELS_LEFT = TEXT_LEFT - 10;
const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}]/u;

/** The room that an entity asks for. */
export interface Needs {
  /** For the arcs that end on it. */
  readonly box: number;
  readonly label: number;
  /** The least distance from the entities, by key, with which it shares an arc that has a label. */
  readonly apart: ReadonlyMap<string, number>;
}

interface SizedRun extends Run {
  /** On either side of its words. */
  readonly pad: number;
  readonly width: number;
  readonly needs: Needs;
}

/** How far a row is filled. */
interface Pen {
  x: number;
  labelEnd: number;
  readonly centres: Map<string, number>;
}

function newPen(): Pen {
  return { x: TEXT_LEFT, labelEnd: LABELS_LEFT - LABEL_GAP, centres: new Map() };
}

/** Words in a script that runs from right to left take each other's places. */
function mirrorRuns(tokens: readonly Token[]): void {
  let run: Token[] = [];
  const mirror = (): void => {
    const words = run.slice(0, run.findLastIndex(({ text }) => RIGHT_TO_LEFT.test(text)) + 1);
    const axis = words.length > 0 ? words[0].x + right(words[words.length - 1]) : 0;
    for (const token of words) token.x = axis - right(token);
    run = [];
  };
  for (const token of tokens) {
    if (RIGHT_TO_LEFT.test(token.text)) run.push(token);
    else if (run.length > 0 && /\p{L}/u.test(token.text)) mirror();
    else if (run.length > 0) run.push(token);
  }
  mirror();
}

class Typesetter {
  private readonly opening = new Map<number, SizedRun[]>();
  private readonly closing = new Map<number, SizedRun[]>();
  /** The tokens before which a row must not break, since they continue a short entity. */
  private readonly glued = new Set<number>();

  constructor(
    private readonly tokens: readonly Token[],
    runs: readonly SizedRun[],
    private readonly limit: number,
  ) {
    for (const run of runs) {
      addTo(this.opening, run.first, run);
      addTo(this.closing, run.last, run);
      if (run.width < (limit - TEXT_LEFT) / 2) for (let i = run.first + 1; i <= run.last; i++) this.glued.add(i);
    }
  }

  /** Gives every token its `x`, and returns the position of each row's first. */
  set(): number[] {
    const { tokens } = this;
    const starts: number[] = [];
    let pen = newPen();
    const place = (from: number, to: number): void => {
      const continues = from > 0 && tokens[from].sentence === tokens[from - 1].sentence;
      if (continues && this.fit(pen, from, to)) return;
      pen = newPen();
      starts.push(from);
      if (this.fit(pen, from, to) || to - from === 1) return;
      pen = newPen();
      this.fit(pen, from, from + 1);
      for (let i = from + 1; i < to; i++) place(i, i + 1);
    };
    for (let from = 0, to = 1; from < tokens.length; from = to++) {
      while (to < tokens.length && !this.mayBreakBefore(to)) to++;
      place(from, to);
    }
    return starts;
  }

  private mayBreakBefore(i: number): boolean {
    const { tokens } = this;
    return tokens[i].sentence !== tokens[i - 1].sentence || (tokens[i].followsSpace && !this.glued.has(i));
  }

  /** Moves the pen over these tokens. False if they run past the margin. */
  private fit(pen: Pen, from: number, to: number): boolean {
    for (let i = from; i < to; i++) {
      const token = this.tokens[i];
      const opening = this.opening.get(i) ?? [];
      if (token.followsSpace && pen.x > TEXT_LEFT) pen.x += SPACE;
      pen.x += Math.max(0, ...opening.map(({ pad }) => pad));
      for (const run of opening) if (run.range === 0 && run.depth === 0) this.makeRoom(pen, run);
      token.x = pen.x;
      pen.x += token.width + Math.max(0, ...(this.closing.get(i) ?? []).map(({ pad }) => pad + 1));
    }
    return pen.x <= this.limit;
  }

  private makeRoom(pen: Pen, { entity, width, needs }: SizedRun): void {
    let middle = pen.x + width / 2;
    if (needs.label > 0) middle = Math.max(middle, pen.labelEnd + LABEL_GAP + 1 + needs.label / 2);
    for (const [key, distance] of needs.apart)
      middle = Math.max(middle, (pen.centres.get(key) ?? -Infinity) + distance);
    pen.x = middle - width / 2;
    pen.centres.set(entity.key, middle);
    if (needs.label > 0) pen.labelEnd = middle + needs.label / 2;
  }
}

function addBoxes(rows: readonly Row[], starts: readonly number[], run: SizedRun, firstRow: number): void {
  const { entity, range, first, last, pad, depth } = run;
  for (let i = firstRow; i < rows.length && starts[i] <= last; i++) {
    const tokens = rows[i].tokens.slice(Math.max(0, first - starts[i]), last + 1 - starts[i]);
    const [opens, closes] = [i === firstRow, (starts[i + 1] ?? Infinity) > last];
    const x = Math.min(...tokens.map((token) => token.x)) - (opens ? pad : PAD);
    const width = Math.max(...tokens.map(right)) + (closes ? pad : PAD) - x;
    rows[i].boxes.push({ entity, range, opens, closes, x, width, rim: RIM * depth });
  }
}

/** Labels that would still meet, as those of overlapping entities do, take further lines. */
function addLabels(row: Row, needsOf: (entity: DrawnEntity) => Needs, width: number): void {
  const labels = row.boxes.flatMap((box) => {
    const { label } = needsOf(box.entity);
    const x = Math.max(LABELS_LEFT, Math.min(centre(box) - label / 2, width - label - 2));
    return box.range === 0 && box.opens && label > 0 ? [{ entity: box.entity, x, width: label }] : [];
  });
  for (const [label, line] of assignLanes(labels, (each) => ({ start: each.x, end: right(each) + LABEL_GAP })))
    row.labels.push({ ...label, line });
}

export function setRows(
  tokens: readonly Token[],
  runs: readonly Run[],
  needsOf: (entity: DrawnEntity) => Needs,
  measure: Measure,
  width: number,
): Row[] {
  for (const { entity, first, last } of runs)
    if (entity.isTime) for (let i = first; i <= last; i++) tokens[i].font = 'time';
  for (const token of tokens) token.width = measure(token.text, token.font);
  const sized = runs.map((run): SizedRun => {
    const own = tokens.slice(run.first, run.last + 1);
    const words = own.reduce((sum, token, i) => sum + token.width + (i > 0 && token.followsSpace ? SPACE : 0), 0);
    const needs = needsOf(run.entity);
    return { ...run, needs, width: words, pad: Math.max(PAD + RIM * run.depth, (needs.box - words) / 2) };
  });

  const starts = new Typesetter(tokens, sized, width - RIGHT_MARGIN).set();
  const rowOfToken = new Uint32Array(tokens.length);
  const rows = starts.map((start, i): Row => {
    const own = tokens.slice(start, starts[i + 1]);
    rowOfToken.fill(i, start, start + own.length);
    mirrorRuns(own);
    return { sentence: own[0].sentence, tokens: own, boxes: [], labels: [], lanes: 0, top: 0, textTop: 0, bottom: 0 };
  });
  for (const run of sized) addBoxes(rows, starts, run, rowOfToken[run.first]);
  for (const row of rows) addLabels(row, needsOf, width);
  return rows;
}
