// Carries out the annotator's actions on one note. It knows no editor, so tests and benchmarks press the same keys.
import { Refusal } from '../base/refusal';
import { isLink, isPending } from '../editing/view';
import type { Action, ActionName } from '../protocol';
import type { OpenNote } from '../session/openNote';
import { Cursor } from './cursor';
import { accept, acceptContainer, acceptSentence, reject, rejectContainer } from './deciding';
import { mark, moveEdge, retypeEntity, spanToSelection } from './entities';
import { complete, resume, showAnnotationsOf, travel } from './finishing';
import { addLink, putInContainer, putInSameContainer, retypeLink, reverse } from './links';
import { Dismissed, type Prompter } from './prompter';
import { sameDocTimeRel, setDocTimeRel, setProperty } from './properties';
import { focusedItem, type Handler, type Scene } from './scene';

const LOOKING = {
  next: ({ cursor }) => void cursor.step(1),
  previous: ({ cursor }) => void cursor.step(-1),
  nextSentence: ({ cursor }) => cursor.stepSentence(1),
  previousSentence: ({ cursor }) => cursor.stepSentence(-1),
  nextPending: ({ cursor }) => (cursor.step(1, isPending) ? undefined : 'Nothing after this is undecided.'),
  showAnnotationsOf,
} satisfies Partial<Record<ActionName, Handler>>;

const HANDLERS: Record<ActionName, Handler> = {
  ...LOOKING,
  acceptSentence,
  accept,
  reject,
  acceptContainer,
  rejectContainer,
  before: (scene) => setDocTimeRel(scene, 'BEFORE'),
  overlap: (scene) => setDocTimeRel(scene, 'OVERLAP'),
  after: (scene) => setDocTimeRel(scene, 'AFTER'),
  beforeOverlap: (scene) => setDocTimeRel(scene, 'BEFORE/OVERLAP'),
  sameDocTimeRel,
  setProperty,
  markEvent: (scene) => mark(scene, 'EVENT'),
  markTime: (scene) => mark(scene, 'TIMEX3'),
  markOther: (scene) => mark(scene),
  growLeft: (scene) => moveEdge(scene, 'start', true),
  growRight: (scene) => moveEdge(scene, 'end', true),
  shrinkLeft: (scene) => moveEdge(scene, 'start', false),
  shrinkRight: (scene) => moveEdge(scene, 'end', false),
  spanToSelection,
  retype: (scene) => (isLink(focusedItem(scene)) ? retypeLink(scene) : retypeEntity(scene)),
  putInContainer,
  putInSameContainer,
  addLink,
  reverse,
  undo: (scene) => travel(scene, 'undo'),
  redo: (scene) => travel(scene, 'redo'),
  complete,
  reopen: ({ note }) => note.reopen(),
  resume,
};

export function changesNote({ name }: Action): boolean {
  return Object.hasOwn(HANDLERS, name) && !(name in LOOKING);
}

export class Reviewer {
  readonly cursor: Cursor;
  private readonly scene: Scene;

  constructor(note: OpenNote, prompter: Prompter) {
    this.cursor = new Cursor(note);
    this.scene = { note, cursor: this.cursor, prompter, memory: {} };
  }

  /** Returns a line for the status bar, if there is something to say. `revision` is the one that was on screen. */
  async act(action: Action, revision?: number): Promise<string | undefined> {
    try {
      return await this.scene.note.asSeen(revision, () => this.perform(action));
    } catch (error) {
      if (error instanceof Dismissed) return undefined;
      throw error;
    } finally {
      this.scene.memory.lastAction = action.name;
    }
  }

  private async perform(action: Action): Promise<string | undefined> {
    const { cursor, note } = this.scene;
    cursor.hold();
    if (action.name === 'focus') return void cursor.focus(action.key);
    if (action.name === 'jump') return void cursor.focus(cursor.entitiesHere()[action.number - 1]?.key);
    if (!Object.hasOwn(HANDLERS, action.name)) throw new Refusal('That is not an action.');
    if (
      note.lock &&
      note.lock.cause !== 'away' &&
      changesNote(action) &&
      action.name !== 'reopen' &&
      action.name !== 'resume'
    )
      throw Refusal.from(note.lock);
    return (await HANDLERS[action.name](this.scene)) ?? undefined;
  }
}
