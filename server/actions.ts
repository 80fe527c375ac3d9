// What an annotator can ask for, with the key and title of each. The extension has it through protocol.ts.
import type { Cure } from './core/base/refusal';
import type { Range, Span } from './core/text/span';

/** What can be done to the note and item in focus. Each is also the VS Code command `chronolens.<name>`. */
export const ACTIONS = {
  acceptSentence: { key: 'enter', title: 'Accept the Rest of the Sentence' },
  acceptCopied: { key: 'shift+enter', title: 'Accept the Sentences That Were Copied Forward' },
  accept: { key: 'y', title: 'Accept' },
  reject: { key: 'x', title: 'Reject or Delete' },
  acceptContainer: { key: 'c', title: 'Accept the Whole Container' },
  rejectContainer: { key: 'shift+x', title: "Reject the Container's Links in This Sentence" },
  next: { key: 'j', title: 'Next Item' },
  previous: { key: 'k', title: 'Previous Item' },
  nextSentence: { key: 'shift+j', title: 'Next Sentence' },
  previousSentence: { key: 'shift+k', title: 'Previous Sentence' },
  nextPending: { key: 'n', title: 'Next Undecided Item' },
  before: { key: 'b', title: 'Set DocTimeRel to BEFORE' },
  overlap: { key: 'o', title: 'Set DocTimeRel to OVERLAP' },
  after: { key: 'a', title: 'Set DocTimeRel to AFTER' },
  beforeOverlap: { key: 'shift+b', title: 'Set DocTimeRel to BEFORE/OVERLAP' },
  sameDocTimeRel: { key: 'd', title: 'Give This DocTimeRel to the Rest of the Sentence' },
  toggleExperiencer: { key: 'shift+f', title: "Switch Between the Patient's and a Relative's Event" },
  setProperty: { key: 'p', title: 'Set a Property…' },
  typeValue: { key: 'shift+t', title: "Type the Time's Value…" },
  chooseAnchor: { key: 'shift+a', title: 'Choose What the Time Counts From…' },
  markEvent: { key: 'e', title: 'Mark an EVENT' },
  markTime: { key: 't', title: 'Mark a TIMEX3' },
  markOther: { key: 'm', title: 'Mark an Entity of Any Type…' },
  growLeft: { key: ',', title: 'Add a Word on the Left' },
  growRight: { key: '.', title: 'Add a Word on the Right' },
  shrinkLeft: { key: 'shift+,', title: 'Drop the First Word' },
  shrinkRight: { key: 'shift+.', title: 'Drop the Last Word' },
  spanToSelection: { key: 's', title: 'Resize to the Selection' },
  retype: { key: 'r', title: 'Change the Type…' },
  putInContainer: { key: 'i', title: 'Put in a Container…' },
  putInSameContainer: { key: 'g', title: 'Put in the Last Container Again' },
  containRestOfSentence: { key: 'shift+g', title: 'Put the Rest of the Sentence in the Last Container' },
  containRestOfParagraph: { key: 'v', title: 'Put the Rest of the Paragraph in the Last Container' },
  takeOut: { key: 'shift+i', title: 'Take Out of Its Container' },
  addLink: { key: 'l', title: 'Add a Link…' },
  reverse: { key: 'f', title: 'Reverse the Link' },
  takeFirst: { key: 'z', title: "Take the First Annotator's Side" },
  takeSecond: { key: 'shift+z', title: "Take the Second Annotator's Side" },
  askModel: { key: 'shift+m', title: "Ask the Model's Opinion of a Disagreement" },
  remark: { key: 'shift+q', title: 'Question or Comment…' },
  answer: { title: 'Answer the Question…' },
  undo: { key: 'u', title: 'Undo' },
  redo: { key: 'shift+u', title: 'Redo' },
  complete: { key: 'shift+c', title: 'Mark Completed' },
  reopen: { title: 'Reopen' },
  resume: { title: 'Resume on Changed Text' },
  takeOldWork: { title: 'Bring Over My Work from the Old Name' },
  takeEntityPass: { title: "Take the Entity Pass's Changes…" },
  showGold: { title: 'Show the Gold' },
  showOwnWork: { title: 'Show My Own Work' },
  chooseName: { title: 'Choose My Annotator Name…' },
  showAnnotationsOf: { title: 'Show Annotations Of…' },
} as const;

export type ActionName = keyof typeof ACTIONS;

/** The button of each cure, and its action if it is one. */
export const CURES = {
  reopen: { title: 'Reopen', action: 'reopen' },
  resume: { title: 'Resume on Changed Text', action: 'resume' },
  oldWork: { title: 'Bring the Work Over', action: 'takeOldWork' },
  ownWork: { title: 'Show My Own Work', action: 'showOwnWork' },
  chooseName: { title: 'Choose a Name…', action: 'chooseName' },
  entityPass: { title: 'See the Changes…', action: 'takeEntityPass' },
  showGold: { title: 'Show the Gold', action: 'showGold' },
  adjudicate: { title: 'Adjudicate', action: 'adjudicate' },
  choosePass: { title: 'Choose a Pass…' },
  chooseEncoding: { title: 'Choose the Encoding…' },
  openFile: { title: 'Open the File' },
} as const satisfies Record<Cure, { title: string; action?: ActionName | 'adjudicate' }>;

export interface QuestionName {
  readonly by: string;
  readonly id: string;
}

export type Action =
  | { readonly name: ActionName }
  /** The nth entity of the sentence in focus, from 1. */
  | { readonly name: 'jump'; readonly number: number }
  | { readonly name: 'focus'; readonly key: string }
  /** Turns from the annotator's own work to the note's adjudication. */
  | { readonly name: 'adjudicate' }
  /** Goes to an item, or else to some text, in the work of gold or of this annotator. By default it is one's own. */
  | { readonly name: 'visit'; readonly annotator?: string; readonly key?: string; readonly range?: Range }
  | ({ readonly name: 'answerTo' } & QuestionName)
  /** Does nothing, but the server learns from it where the arc view's focus is. */
  | { readonly name: 'tellPlace' }
  | Gesture;

/** The actions of the arc view that no command stands for. */
export type Gesture =
  /** Marks the selection as the type that the model finds likelier. */
  | { readonly name: 'markSelection' }
  | { readonly name: 'resize'; readonly span: Span }
  | { readonly name: 'setValue'; readonly property: string; readonly value: string }
  /** From the entity in focus to another, or to a word, which becomes an event. */
  | { readonly name: 'linkTo'; readonly target: string | Range }
  /** Puts these in the entity in focus. */
  | { readonly name: 'containAll'; readonly targets: readonly string[] }
  /** Gives the link in focus another source. */
  | { readonly name: 'linkFrom'; readonly source: string }
  | { readonly name: 'fixProblem' };
