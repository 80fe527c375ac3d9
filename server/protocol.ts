// The custom messages between the extension and the server, described in docs/protocol.md.
// This is the only server file that src/ imports, and it imports nothing.

export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface TextRange {
  readonly start: Position;
  readonly end: Position;
}

export const LANGUAGE = 'chronolens-note';

/** A review view's URI has this scheme, and its note's URI as its query. */
export const REVIEW_SCHEME = 'chronolens-review';

/** What can be done to the note and item in focus. Each is also the VS Code command `chronolens.<name>`. */
export const ACTIONS = {
  acceptSentence: { key: 'enter', title: 'Accept the Rest of the Sentence' },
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
  setProperty: { key: 'p', title: 'Set a Property…' },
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
  addLink: { key: 'l', title: 'Add a Link…' },
  reverse: { key: 'f', title: 'Reverse the Link' },
  undo: { key: 'u', title: 'Undo' },
  redo: { key: 'shift+u', title: 'Redo' },
  complete: { key: 'shift+c', title: 'Mark Completed' },
  reopen: { title: 'Reopen' },
  resume: { title: 'Resume on Changed Text' },
  showAnnotationsOf: { title: 'Show Annotations Of…' },
} as const;

export type ActionName = keyof typeof ACTIONS;

export type Action =
  | { readonly name: ActionName }
  /** The nth entity of the sentence in focus, from 1. */
  | { readonly name: 'jump'; readonly number: number }
  | { readonly name: 'focus'; readonly key: string };

/** The first rows of a list can be taken with one digit. */
export const NUMBERED_CHOICES = 9;

export interface Choice {
  readonly label: string;
  readonly description?: string;
}

export interface Mark {
  readonly range: TextRange;
  readonly kind: 'event' | 'time';
  readonly confirmed: boolean;
}

export interface NoteMarks {
  /** The document, which is a note or its review view. */
  readonly uri: string;
  readonly entities: readonly Mark[];
  readonly reviewed: readonly TextRange[];
}

export interface NoteFocus {
  readonly uri: string;
  readonly sentence?: TextRange;
  /** An entity is its own target. */
  readonly source: readonly TextRange[];
  readonly target: readonly TextRange[];
  readonly title: string;
  /** Where the caret should go, if an action moved the focus. */
  readonly caret?: Position;
}

export type NoteState = 'new' | 'inprogress' | 'completed' | 'gold';

export interface NoteSummary {
  /** The note's own URI. */
  readonly uri: string;
  readonly annotator: string;
  readonly state: NoteState;
  readonly sentences: number;
  readonly reviewed: number;
  readonly pending: number;
  readonly waiting: boolean;
  /** Of the suggestions that are shown. An action that names it acts on those. */
  readonly revision: number;
  /** Why the model made no suggestions for this note. */
  readonly failure?: string;
  /** Why it cannot be edited. */
  readonly lock?: string;
  /** Changes with the note's text, and so with its review view's. */
  readonly textVersion: number;
}

export interface ModelState {
  readonly state: 'loading' | 'ready' | 'failed';
  readonly name?: string;
  readonly device?: 'cpu' | 'gpu';
  /** Why it failed, or why it is not on the GPU. */
  readonly message?: string;
}

export interface TimelineNode {
  readonly key: string;
  readonly label: string;
  readonly kind: 'event' | 'time';
  /** Of the entity and of the link that puts it in its container. */
  readonly confirmed: boolean;
  readonly negated: boolean;
  /** `2014`, `2014-03` or `2014-03-03`, as far as it can be read. */
  readonly date?: string;
  readonly children: readonly TimelineNode[];
}

export interface TimelineZone {
  readonly name: 'before' | 'at' | 'after' | 'unplaced';
  readonly containers: readonly TimelineNode[];
  readonly unanchored: readonly TimelineNode[];
}

export interface Timeline {
  readonly documentDate?: string;
  readonly zones: readonly TimelineZone[];
}

export interface CorpusEntry {
  readonly name: string;
  readonly path: string;
  readonly state: NoteState;
  /** Other people with a file for this pass. */
  readonly others: readonly string[];
}

/** Files that were not read, for one reason. */
export interface PassedOverGroup {
  readonly reason: string;
  /** The first ten. */
  readonly names: readonly string[];
  readonly count: number;
}

export interface ExportReport {
  readonly files: readonly string[];
  readonly warnings: readonly string[];
  readonly failures: readonly string[];
  readonly passedOver: readonly string[];
}

export interface RetrainProgress {
  readonly stage: string;
  /** From 0 to 1, in the stages that can tell. */
  readonly done?: number;
  readonly secondsLeft?: number;
}

/** One model's F1 by task on the held-out notes, and the number of corrected notes that it learned from. */
export interface CurvePoint {
  readonly name: string;
  readonly notes: number;
  readonly scores: Readonly<Record<string, number>>;
}

export interface RetrainReport {
  readonly name: string;
  /** The model that was active when it was compared. */
  readonly previous: string;
  readonly notes: number;
  /** Only `better` makes the new model active. */
  readonly verdict: 'better' | 'worse' | 'undecided';
  readonly reason: string;
  readonly tasks: readonly {
    readonly task: string;
    readonly title: string;
    readonly old: number;
    readonly new: number;
  }[];
  readonly curve: readonly CurvePoint[];
  /** The training loss of each epoch. */
  readonly losses: readonly number[];
  readonly skipped: readonly string[];
}

/** Client to server: `[params, result]` by method. */
export interface Requests {
  'chronolens/act': [{ uri: string; action: Action; revision?: number }, { message?: string }];
  'chronolens/select': [{ uri: string; selections: readonly TextRange[] }, null];
  /** The top of the view, so that the text there is scored first. */
  'chronolens/scrolled': [{ uri: string; top: TextRange['start'] }, null];
  /** The encoding that the editor reads this note in, in place of the setting. It may come before the note is opened. */
  'chronolens/encoding': [{ uri: string; encoding: string }, null];
  'chronolens/reviewText': [{ uri: string }, string];
  'chronolens/timeline': [{ uri: string }, Timeline | null];
  'chronolens/corpus': [object, CorpusEntry[]];
  'chronolens/passedOver': [object, PassedOverGroup[]];
  'chronolens/reviewedShare': [{ path: string }, number];
  'chronolens/export': [{ path: string; out: string }, ExportReport | null];
  'chronolens/agreement': [object, string | null];
  'chronolens/nextNote': [{ after?: string }, CorpusEntry | null];
  'chronolens/retrain': [object, RetrainReport | null];
  'chronolens/useModel': [{ name: string }, null];
  'chronolens/rollBack': [object, string];
  'chronolens/manageModels': [object, string | null];
}

/** Server to client. The server sends these, and the notifications, only to a client that set `ClientOptions.views`. */
export interface Prompts {
  'chronolens/pick': [{ title: string; choices: readonly Choice[] }, number | null];
  'chronolens/input': [{ title: string; value: string }, string | null];
}

export interface Notifications {
  'chronolens/marks': NoteMarks;
  'chronolens/focus': NoteFocus;
  'chronolens/summary': NoteSummary;
  'chronolens/model': ModelState;
  'chronolens/retrainProgress': RetrainProgress;
  'chronolens/openReview': { uri: string };
  'chronolens/annotatorChosen': { name: string };
}

/** The initialization options. All may be left out. */
export interface ClientOptions {
  readonly views?: boolean;
  readonly settings?: object;
}

/** VS Code draws `$(name)` as an icon in lenses, lists and the status bar. A note's words must stay words. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200B(');
}

/** VS Code makes `[text](target)` a link in notifications and input boxes, and the target can be a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200B(');
}
