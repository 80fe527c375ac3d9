// The arc view without a browser: its real controller, layout and gestures, and a count of what a hand does to them.
import type { Action, Drawing, DrawnEntity, DrawnItem, Place } from '../../server/protocol';
import { ArcSession } from '../../server/editor/review/arcSession';
import { Reviewer } from '../../server/editor/review/reviewer';
import type { OpenNote } from '../../server/editor/session/openNote';
import { OFF_SCREEN } from '../../src/arcs/aim';
import { Controller, type Input, type State } from '../../src/arcs/controller';
import { click, doubleClick, drag, rightClick, type Modifiers } from '../../src/arcs/gestures';
import { isLink, placeOf } from '../../src/arcs/items';
import {
  centre,
  right,
  WORD_HEIGHT,
  type Arc,
  type Box,
  type Layout,
  type Measure,
  type Point,
  type Row,
  type Token,
} from '../../src/arcs/layout/geometry';
import { hitAt, type Hit } from '../../src/arcs/layout/hits';
import { layOut } from '../../src/arcs/layout/layout';
import { rowOfOffset, topToActOn, topToReveal, visibleText, type Viewport } from '../../src/arcs/viewport';

export type Counts = Record<'moving' | 'accepting' | 'entities' | 'values' | 'links', number>;
export type Purpose = keyof Counts;

/** The sheet in a window of 1280×720 with the side bar open, and the mean widths of a wide font. */
const SHEET = { width: 918, height: 494 };
export const measureRoughly: Measure = (text, font) => text.length * (font === 'label' ? 6.4 : 8.8);

export class Screen {
  readonly counts: Counts = { moving: 0, accepting: 0, entities: 0, values: 0, links: 0 };
  private readonly arcSession: ArcSession;
  private readonly controller: Controller;
  private viewport: Viewport = { top: 0, height: SHEET.height };
  private laidOut?: { drawing: Drawing; layout: Layout };

  constructor(private readonly note: OpenNote) {
    const unasked = (): Promise<never> => Promise.reject(new Error('The page asks its own questions.'));
    const arcSession = new ArcSession(note, new Reviewer(note, { pick: unasked, input: unasked }));
    this.arcSession = arcSession;
    this.controller = new Controller(
      {
        act: (request) => arcSession.act(request),
        answer: (answer) => arcSession.answer(answer),
        run: () => Promise.resolve(),
        visible: (place) => visibleText(this.layout, this.revealing(place)),
        reveal: (place, scope) => {
          const { viewport } = this;
          this.viewport = { ...viewport, top: topToActOn(this.layout, this.drawing, place, scope, viewport) };
          return this.viewport.top !== viewport.top;
        },
      },
      arcSession.draw(),
    );
  }

  get state(): State {
    return this.controller.state;
  }

  get drawing(): Drawing {
    return this.state.drawing;
  }

  get layout(): Layout {
    const { drawing } = this;
    if (this.laidOut?.drawing !== drawing)
      this.laidOut = { drawing, layout: layOut(drawing, measureRoughly, SHEET.width) };
    return this.laidOut.layout;
  }

  async press(purpose: Purpose, ...keys: string[]): Promise<void> {
    for (const key of keys)
      await this.send(purpose, { key: key === ' ' ? 'space' : key, character: key.length === 1 ? key : undefined });
  }

  /** One click opens the item's buttons or menu, and another takes the entry. */
  async choose(purpose: Purpose, item: DrawnItem, action: Action): Promise<void> {
    await this.click('moving', item);
    await this.send(purpose, { action, at: placeOf(item) });
  }

  /** Clicks the row of the open list that has this label. */
  async pick(purpose: Purpose, label: string): Promise<void> {
    const answer = this.state.choosing?.choices?.findIndex((choice) => choice.label === label) ?? -1;
    await this.send(purpose, answer < 0 ? undefined : { answer });
  }

  async click(purpose: Purpose, item: DrawnItem): Promise<void> {
    await this.send(purpose, click(this.drawing, this.state.place, this.reach(this.pointOn(item))));
  }

  async rightClick(purpose: Purpose, item: DrawnItem): Promise<void> {
    await this.send(purpose, rightClick(this.reach(this.pointOn(item))));
  }

  async doubleClick(purpose: Purpose, point: Point): Promise<void> {
    await this.send(purpose, doubleClick(this.drawing, this.reach(point)));
  }

  async drag(
    purpose: Purpose,
    from: Point,
    to: Point,
    modifiers: Modifiers & { byCharacter?: boolean } = {},
  ): Promise<void> {
    const hits = [from, to].map((point) => this.reach(point, modifiers.byCharacter));
    await this.send(purpose, drag(this.drawing, this.state.place, hits[0], hits[1], modifiers));
  }

  pointAt(offset: number): Point {
    const row = rowOfOffset(this.layout, offset) as Row;
    const { start, end, x, width } = row.tokens.find((token) => token.end > offset) as Token;
    return { x: x + (width * (Math.max(0, offset - start) + 0.5)) / (end - start), y: row.textTop + WORD_HEIGHT / 2 };
  }

  pointOnEdge({ key }: DrawnEntity, edge: 'start' | 'end'): Point {
    const isEdge = (box: Box): boolean => box.entity.key === key && (edge === 'start' ? box.opens : box.closes);
    const row = this.layout.rows.find(({ boxes }) => boxes.some(isEdge)) as Row;
    const box = row.boxes.find(isEdge) as Box;
    return { x: edge === 'start' ? box.x + 1 : right(box) - 1, y: row.textTop + WORD_HEIGHT / 2 };
  }

  /** An entity around others is taken by its rim, and a link by its arrow. */
  pointOn(item: DrawnItem): Point {
    if (isLink(item)) {
      const [, bend, foot] = (this.layout.arcs.find(({ link }) => link.key === item.key) as Arc).own;
      return { x: foot.x, y: Math.max(bend.y, foot.y - 8) };
    }
    const row = this.layout.rowOf.get(item.key) as Row;
    const box = row.boxes.find(({ entity }) => entity.key === item.key) as Box;
    return { x: centre(box), y: box.rim > 0 ? row.textTop - box.rim : row.textTop + WORD_HEIGHT / 2 };
  }

  /** Waits for the model, and takes in what it has changed. */
  async look(): Promise<void> {
    await this.note.settled();
    const drawing = this.arcSession.drawIfChanged();
    if (drawing) this.controller.offer(drawing);
  }

  private revealing(place: Place): Viewport {
    return { ...this.viewport, top: topToReveal(this.layout, this.drawing, place, this.viewport) };
  }

  /** Scrolls until the point is on screen. Each screenful, or part of one, is an action. */
  private reach(point: Point, byCharacter?: boolean): Hit {
    const { top, height } = this.viewport;
    const distance = Math.max(top - (point.y - WORD_HEIGHT), point.y + WORD_HEIGHT - top - height, 0);
    if (distance > WORD_HEIGHT) {
      this.counts.moving += Math.ceil(distance / height);
      this.viewport = { top: point.y < top ? top - distance : top + distance, height };
    }
    return hitAt(this.layout, point, byCharacter) as Hit;
  }

  private async send(purpose: Purpose, input: Input | undefined): Promise<void> {
    if (!input)
      throw new Error(`A gesture did nothing, in sentence ${this.state.place.sentence} of ${this.drawing.name}.`);
    const { journeys } = this.state;
    this.counts[purpose]++;
    this.controller.push(input);
    await this.controller.idle;
    const { complaint, choosing, message } = this.state;
    if (complaint) throw new Error(`${this.drawing.name}: ${complaint.message}`);
    if (choosing) return;
    await this.look();
    if (this.state.journeys !== journeys) this.viewport = this.revealing(this.state.place);
    if (message === OFF_SCREEN) await this.send(purpose, input);
  }
}
