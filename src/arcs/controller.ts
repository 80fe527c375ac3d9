// The arc view without its picture: keys and gestures wait their turn, and each acts on what was on screen.
import { plural } from '../../server/core/base/plural';
import type { Action, Answer, ArcAction, ArcReply, Complaint, Drawing, Place } from '../../server/protocol';
import { overlaps, type Range } from '../../server/core/text/span';
import { changeInFocus, OFF_SCREEN, scopeOf, type Scope } from './aim';
import { pressInChoosing, startChoosing, type Choosing } from './choosing';
import { foresee } from './foresee';
import { entityAt, itemOf, nextOpen, placeIn } from './items';
import { BINDINGS, LEGEND, orderOf, type Order, type PageCommand } from './keymap';
import { keyLabel, type Key } from './keys';
import { MOVING_KEYS, placeAfter } from './moves';

export type Input = Key | (Order & { readonly at?: Place }) | { readonly place: Place } | { readonly answer: Answer };

export interface Host {
  act(request: ArcAction): Promise<ArcReply>;
  answer(answer: Answer): Promise<ArcReply>;
  run(command: PageCommand): Promise<unknown>;
  /** The text that is on screen when the focus is there. */
  visible(place: Place): Range;
  /** Scrolls until that much of the place is on screen. False if it was already. */
  reveal(place: Place, scope: Scope): boolean;
}

export interface State {
  readonly drawing: Drawing;
  readonly place: Place;
  /** Counts the moves after which the focus is to be brought on screen. */
  readonly journeys: number;
  /** While an action is under way, the items that are drawn ahead of their save. */
  readonly unsaved?: readonly string[];
  readonly choosing?: Choosing;
  readonly message?: string;
  readonly complaint?: Complaint;
}

interface Waiting {
  readonly input: Input;
  readonly revision: number;
}

/** Space leaves two copies of a selection, until one of them moves on. */
function withoutRepeats({ selections = [], ...place }: Place): Place {
  return {
    ...place,
    selections: selections.filter((range, i) => !selections.slice(0, i).some((other) => overlaps(other, range))),
  };
}

function settle(drawing: Drawing, place: Place | undefined): Place {
  if (!place || place.sentence >= drawing.sentences.length) return placeIn(drawing, nextOpen(drawing, 0) ?? 0);
  return place.selections?.length || itemOf(drawing, place.key) ? place : placeIn(drawing, place.sentence);
}

export class Controller {
  state: State;
  /** Resolves when nothing more can be done without the annotator. */
  idle: Promise<void> = Promise.resolve();
  private queue: Waiting[] = [];
  private isBusy = false;
  private hasMoved = false;
  /** The newest that the server sent by itself. It is held back until the keys that were typed before it have acted. */
  private offered?: Drawing;
  private onAnswer?: (answer: Answer) => Promise<void>;

  constructor(
    private readonly host: Host,
    drawing: Drawing,
    place?: Place,
    private readonly onChange: () => void = () => undefined,
  ) {
    this.state = { drawing, place: settle(drawing, place), journeys: 0 };
  }

  push(input: Input): void {
    const waiting = { input, revision: this.state.drawing.revision };
    if (this.asksName && !('key' in input)) this.queue.unshift(waiting);
    else this.queue.push(waiting);
    if (!this.isBusy) this.idle = this.drain();
  }

  offer(drawing: Drawing): void {
    this.offered = drawing;
    if (!this.isBusy) this.takeOffered();
  }

  /** Keys that were typed ahead of the first edit are meant for the note, and wait until the name is given. */
  private get asksName(): boolean {
    const { choosing, drawing } = this.state;
    return choosing !== undefined && !choosing.choices && !drawing.annotator;
  }

  private update(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    this.onChange();
  }

  private async drain(): Promise<void> {
    this.isBusy = true;
    while (this.queue.length > 0 && !(this.asksName && 'key' in this.queue[0].input)) {
      const waiting = this.queue.shift() as Waiting;
      await (this.state.choosing ? this.choose(this.state.choosing, waiting) : this.handle(waiting));
    }
    this.isBusy = false;
    this.takeOffered();
  }

  private takeOffered(): void {
    const { offered, state } = this;
    if (!offered || state.choosing) return;
    this.offered = undefined;
    if (offered.serial <= state.drawing.serial) return;
    const message = changeInFocus(state.drawing, offered, state.place) ?? state.message;
    this.update({ drawing: offered, place: settle(offered, state.place), message });
  }

  private moveTo(place: Place, isJourney: boolean): void {
    this.hasMoved = true;
    this.update({ place, journeys: this.state.journeys + Number(isJourney), message: undefined, complaint: undefined });
  }

  private async handle({ input, revision }: Waiting): Promise<void> {
    const { drawing, place } = this.state;
    if ('answer' in input) return;
    if ('place' in input) return this.moveTo(settle(drawing, input.place), false);
    if ('key' in input) {
      const [move, order] = [MOVING_KEYS.get(input.key), orderOf(input.key)];
      if (move) this.moveTo(move(drawing, place), true);
      return order && this.handle({ input: order, revision });
    }
    if ('command' in input)
      return input.command === 'showKeys' ? this.showKeys(revision) : void (await this.host.run(input.command));
    const moved = placeAfter(input.action, drawing, place);
    if (moved) return this.moveTo(moved, true);
    const scope = drawing.lock ? undefined : scopeOf(input.action, input.at !== undefined);
    if (scope && this.host.reveal(input.at ?? place, scope)) return this.holdBack(input.at ?? place);
    return this.act(input.action, input.at, revision);
  }

  /** In place of an action on what was scrolled away. The same key then carries it out. */
  private holdBack(place: Place): void {
    this.update({
      place: settle(this.state.drawing, place),
      message: [OFF_SCREEN, this.dropKeys()].filter(Boolean).join(' '),
      complaint: undefined,
    });
  }

  private async act(action: Action, pointedAt: Place | undefined, revision: number): Promise<void> {
    const { drawing, journeys } = this.state;
    const at = withoutRepeats(pointedAt ?? this.state.place);
    const travels = Number(!pointedAt || action.name === 'acceptSentence');
    const visible = this.host.visible(at);
    this.update({
      ...foresee(action, drawing, at),
      journeys: journeys + travels,
      message: undefined,
      complaint: undefined,
    });

    const follow = async (pending: Promise<ArcReply>): Promise<void> => {
      const reply = await pending.catch((error: Error): ArcReply => ({
        drawing,
        place: at,
        complaint: { message: error.message },
      }));
      if ('question' in reply) {
        this.update({ drawing, place: at, unsaved: undefined, choosing: startChoosing(reply.question, visible) });
        this.onAnswer = (answer) => follow(this.host.answer(answer));
        return;
      }
      const { message, complaint } = reply;
      const place = settle(reply.drawing, reply.place);
      const dropped = complaint ? this.dropKeys() : undefined;
      this.update({
        drawing: reply.drawing,
        place,
        journeys: this.state.journeys + travels,
        unsaved: undefined,
        message: dropped ?? message,
        complaint,
      });
    };
    const isChosen = this.hasMoved || pointedAt !== undefined;
    this.hasMoved = false;
    await follow(this.host.act({ action, revision, at, isChosen, visible }));
  }

  /** They were typed in the belief that the action would work. */
  private dropKeys(): string | undefined {
    const keys = this.queue.filter(({ input }) => 'key' in input).length;
    this.queue = this.queue.filter(({ input }) => !('key' in input));
    return keys > 0 ? `${plural(keys, 'key')} that you typed after it did nothing.` : undefined;
  }

  private showKeys(revision: number): void {
    const choices = BINDINGS.map(({ key, title }) => ({ label: title, description: key && keyLabel(key) }));
    this.update({
      choosing: startChoosing({ title: `${LEGEND} All ${choices.length} actions:`, choices }, { start: 0, end: 0 }),
    });
    this.onAnswer = async (answer) => {
      if (typeof answer !== 'number') return;
      const { order, key = '' } = BINDINGS[answer];
      await this.handle({ input: order ?? { key }, revision });
    };
  }

  /** A click on a labelled word takes it. Any other gesture ends the question, and then has its turn. */
  private async choose(choosing: Choosing, waiting: Waiting): Promise<void> {
    const { input } = waiting;
    let next: Choosing | { answer: Answer } = { answer: null };
    if ('key' in input) next = pressInChoosing(choosing, input);
    else if ('answer' in input) next = input;
    else if ('place' in input) next = { answer: this.choiceAt(choosing, input.place) };
    if (!('answer' in next)) return this.update({ choosing: next });

    if (next.answer === null && this.asksName) this.dropKeys();
    if (next.answer === null && !('key' in input) && !('answer' in input)) this.queue.unshift(waiting);
    this.update({ choosing: undefined, unsaved: [] });
    await this.onAnswer?.(next.answer);
    this.update({ unsaved: undefined });
  }

  private choiceAt({ choices = [] }: Choosing, place: Place): number | null {
    const words = place.selections?.at(0) ?? entityAt(this.state.drawing, place)?.span[0];
    const index = choices.findIndex(({ range }) => range && words && overlaps(range, words));
    return index < 0 ? null : index;
  }
}
