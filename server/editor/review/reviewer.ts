// Carries out the annotator's actions on one note. It knows no editor, so tests and benchmarks press the same keys.
import { GOLD } from '../../core/annotation/annotations';
import { Refusal } from '../../core/base/refusal';
import { isLink, isPending, type Item } from '../../core/editing/view';
import type { Range } from '../../core/text/span';
import type { Action, ActionName, Place } from '../../protocol';
import type { OpenNote } from '../session/openNote';
import { focusedItem, GONE, type ActionContext, type Handler } from './actionContext';
import { adjudicate, completeAdjudication, leaveSentence, takeSide } from './adjudication';
import { containAll, containRest, putInContainer, putInSameContainer } from './containers';
import { Cursor } from './cursor';
import { accept, acceptContainer, acceptCopied, acceptSentence, reject, rejectContainer, takeOut } from './deciding';
import { mark, markSelection, moveEdge, resize, retypeEntity, spanToSelection } from './entities';
import { takeEntityPass } from './entityPass';
import { complete, travel } from './finishing';
import { addLink, linkFrom, linkTo, retypeLink, reverse } from './links';
import { askModel } from './opinion';
import { fixProblem } from './problems';
import { Dismissed, type Prompter } from './prompter';
import { sameDocTimeRel, setDocTimeRel, setProperty, setValue, toggleExperiencer } from './properties';
import { answer, remark } from './remarks';
import { resume, takeOldWork } from './resuming';
import { chooseAnchor, typeValue } from './timeValues';
import { showAnnotationsOf, visit } from './visiting';

const LOOKING = {
  next: ({ cursor }) => void cursor.step(1),
  previous: ({ cursor }) => void cursor.step(-1),
  nextSentence: ({ cursor }) => cursor.stepSentence(1),
  previousSentence: ({ cursor }) => cursor.stepSentence(-1),
  nextPending({ cursor, note }) {
    const { items, disputes } = note.view;
    const waits = (item: Item): boolean => (disputes.size > 0 ? disputes.has(item.key) : isPending(item));
    const first = items.find(waits);
    if (!first) return 'Nothing is undecided.';
    if (!cursor.step(1, waits)) cursor.focus(first.key);
  },
  showAnnotationsOf,
  showGold: (ctx) => visit(ctx, { name: 'visit', annotator: GOLD }),
  askModel,
} satisfies Partial<Record<ActionName, Handler>>;

/** They work on a locked note, since they unlock it or leave its work alone. */
const UNLOCKING = {
  reopen: ({ note }) => note.reopen(),
  resume,
  takeOldWork,
  undo: (ctx) => travel(ctx, 'undo'),
  showOwnWork: ({ note }) => note.open({ viewing: undefined, adjudicates: false }),
  adjudicate,
  answer: (ctx) => answer(ctx),
  // The name is asked for before any handler runs.
  chooseName: () => undefined,
} satisfies Partial<Record<Action['name'], Handler>>;

const HANDLERS: Record<ActionName | 'adjudicate', Handler> = {
  ...UNLOCKING,
  ...LOOKING,
  acceptSentence: (ctx) => (ctx.note.context.contest ? leaveSentence : acceptSentence)(ctx),
  acceptCopied,
  accept,
  reject,
  acceptContainer,
  rejectContainer,
  before: (ctx) => setDocTimeRel(ctx, 'BEFORE'),
  overlap: (ctx) => setDocTimeRel(ctx, 'OVERLAP'),
  after: (ctx) => setDocTimeRel(ctx, 'AFTER'),
  beforeOverlap: (ctx) => setDocTimeRel(ctx, 'BEFORE/OVERLAP'),
  sameDocTimeRel,
  toggleExperiencer,
  setProperty,
  typeValue,
  chooseAnchor,
  markEvent: (ctx) => mark(ctx, 'EVENT'),
  markTime: (ctx) => mark(ctx, 'TIMEX3'),
  markOther: (ctx) => mark(ctx),
  growLeft: (ctx) => moveEdge(ctx, 'start', true),
  growRight: (ctx) => moveEdge(ctx, 'end', true),
  shrinkLeft: (ctx) => moveEdge(ctx, 'start', false),
  shrinkRight: (ctx) => moveEdge(ctx, 'end', false),
  spanToSelection,
  retype: (ctx) => (isLink(focusedItem(ctx)) ? retypeLink(ctx) : retypeEntity(ctx)),
  putInContainer,
  putInSameContainer,
  containRestOfSentence: (ctx) => containRest(ctx, 'sentence'),
  containRestOfParagraph: (ctx) => containRest(ctx, 'paragraph'),
  takeOut,
  addLink,
  reverse,
  takeFirst: (ctx) => takeSide(ctx, 0),
  takeSecond: (ctx) => takeSide(ctx, 1),
  remark,
  takeEntityPass,
  redo: (ctx) => travel(ctx, 'redo'),
  complete: (ctx) => (ctx.note.context.contest ? completeAdjudication : complete)(ctx),
};

function handlerOf(action: Action): Handler {
  switch (action.name) {
    case 'focus':
      return ({ cursor }) => cursor.focus(action.key);
    case 'jump':
      return ({ cursor }) => cursor.focus(cursor.entitiesHere()[action.number - 1]?.key);
    case 'visit':
      return (ctx) => visit(ctx, action);
    case 'answerTo':
      return (ctx) => answer(ctx, action);
    case 'tellPlace':
      return () => undefined;
    case 'markSelection':
      return markSelection;
    case 'resize':
      return (ctx) => resize(ctx, action.span);
    case 'setValue':
      return (ctx) => setValue(ctx, action.property, action.value);
    case 'linkTo':
      return (ctx) => linkTo(ctx, action.target);
    case 'linkFrom':
      return (ctx) => linkFrom(ctx, action.source);
    case 'containAll':
      return (ctx) => containAll(ctx, action.targets);
    case 'fixProblem':
      return fixProblem;
    default:
      if (!Object.hasOwn(HANDLERS, action.name)) throw new Refusal('That is not an action.');
      return HANDLERS[action.name];
  }
}

/** Settles whose work an edit is, by asking if need be or if `afresh`. False if the annotator would not say. */
export type NamePrompt = (prompter: Prompter, afresh: boolean) => Promise<boolean>;

/** How a view that keeps the focus itself asks for an action. */
export interface ActionOptions {
  readonly at?: Place;
  readonly isChosen?: boolean;
  readonly visible?: Range;
  readonly prompter?: Prompter;
}

export class Reviewer {
  readonly cursor: Cursor;
  private readonly memory: ActionContext['memory'] = {};
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly note: OpenNote,
    private readonly prompter: Prompter,
    private readonly askName: NamePrompt = () => Promise.resolve(true),
  ) {
    this.cursor = new Cursor(note);
  }

  /** Actions take turns. Each acts on `revision`, the one that was on screen, and may return a line to show. */
  act(action: Action, revision?: number, options: ActionOptions = {}): Promise<string | undefined> {
    const turn = this.lastTurn.then(() => this.takeTurn(action, revision, options));
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }

  private async takeTurn(
    action: Action,
    revision: number | undefined,
    options: ActionOptions,
  ): Promise<string | undefined> {
    const { note, cursor, memory } = this;
    const { at, visible, prompter = this.prompter } = options;
    if (options.isChosen) memory.fellOn = undefined;
    if (action.name === 'remark' && note.lock?.cause === 'theirs') action = { name: 'answer' };
    const handler = handlerOf(action);
    const ignoresLock = action.name in UNLOCKING || action.name === 'answerTo';
    const edits = !(action.name in LOOKING) && !['focus', 'jump', 'visit', 'tellPlace'].includes(action.name);
    try {
      if (edits && !(await this.askName(prompter, action.name === 'chooseName'))) return undefined;
      revision ??= note.revision.number;
      // Reviewing a sentence rules out whatever it does not accept, so the model must have had its say.
      if (action.name === 'acceptSentence' && note.waiting) await note.settled();
      return await note.asSeen(revision, async () => {
        // Another name brings other items, and these actions are about none.
        if (at && !cursor.moveTo(at) && !ignoresLock) throw new Refusal(GONE);
        cursor.hold();
        if (edits && note.lock && note.lock.cause !== 'away' && !ignoresLock) throw Refusal.from(note.lock);
        return (await handler({ note, cursor, memory, prompter, visible })) ?? undefined;
      });
    } catch (error) {
      if (error instanceof Dismissed) return undefined;
      throw error;
    } finally {
      memory.lastAction = action.name;
    }
  }
}
