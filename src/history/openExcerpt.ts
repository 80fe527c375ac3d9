// One excerpt on the page, with the arc view's own controller.
import type { ArcReply, Drawing, Excerpt, Place } from '../../server/protocol';
import { Controller, type Host } from '../arcs/controller';
import { request } from '../arcs/view/extension';
import { Scroller } from '../arcs/view/scroller';
import { excerptOf, sentenceOf } from './excerpt';

let lastView = 0;

export class OpenExcerpt {
  controller?: Controller;
  failure?: string;
  /** Whether it has ever had the keys. */
  isTouched = false;
  readonly scroller: Scroller = new Scroller(undefined, () => undefined);
  private readonly view = `excerpt ${++lastView}`;
  /** The whole note's. */
  private newest?: Drawing;

  constructor(
    public excerpt: Excerpt,
    private readonly onChange: () => void,
    private readonly onLeave: () => void,
  ) {
    request('openExcerpt', { uri: excerpt.uri, view: this.view, top: excerpt.offset }).then(
      (drawing) => this.start(drawing),
      (error: Error) => {
        this.failure = error.message;
        onChange();
      },
    );
  }

  /** Whether it shows all that accepting its row would confirm. */
  get isDrawn(): boolean {
    const drawing = this.controller?.state.drawing;
    return drawing !== undefined && !drawing.waiting;
  }

  offer(drawing: Drawing): void {
    this.newest = drawing;
    const wasDrawn = this.isDrawn;
    this.controller?.offer(excerptOf(drawing, this.excerpt));
    // The term's event may have come only now.
    if (!wasDrawn && !this.isTouched) this.controller?.push({ place: this.homeIn(drawing) });
  }

  close(): void {
    request('closeExcerpt', { uri: this.excerpt.uri, view: this.view }).catch(() => undefined);
  }

  private homeIn(drawing: Drawing): Place {
    return { sentence: sentenceOf(drawing, this.excerpt), key: this.excerpt.keys.at(0) };
  }

  private start(drawing: Drawing): void {
    const { uri } = this.excerpt;
    const home = this.homeIn(drawing);
    const narrowed = (reply: ArcReply): ArcReply => {
      if ('question' in reply) return reply;
      const shown = excerptOf(reply.drawing, this.excerpt);
      const { start, end } = shown.sentences.at(reply.place.sentence) ?? { start: 0, end: 0 };
      return { ...reply, drawing: shown, place: start < end ? reply.place : home };
    };
    const host: Host = {
      act: (action) => request('actInExcerpt', { uri, ...action }).then(narrowed),
      answer: (answer) => request('answerInExcerpt', { uri, answer }).then(narrowed),
      run: (command) => Promise.resolve(command === 'review' && this.onLeave()),
      visible: (place) => this.scroller.textShownAt(place),
      reveal: () => false,
    };
    this.controller = new Controller(host, excerptOf(drawing, this.excerpt), home, this.onChange);
    if (this.newest) this.offer(this.newest);
    this.onChange();
  }
}
