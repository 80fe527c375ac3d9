// The custom messages between the extension and the server, described in docs/protocol.md.
// The extension imports this file, so of the server's other code it imports only types.
import type { Action } from './actions';
import type { Complaint } from './core/base/refusal';
import type { Choice } from './core/editing/wording';
import type { Range } from './core/text/span';
import type { Timeline } from './core/timeline/zones';
import type { Answer, Question } from './editor/review/dialogue';
import type { Drawing } from './editor/review/drawing';
import type { HistoryRow, NoteItems } from './editor/review/historyRows';
import type { Learned } from './model/runtime/modelClient';
import type { BuildProgress } from './model/runtime/pinnedEncoder';
import type { AgreementPage } from './project/agreement/agreementTables';
import type { ImportResult } from './project/exchange/destination';
import type { ExportResult } from './project/exchange/exportProject';
import type { ExportFormat } from './project/exchange/formats';
import type { TableCheck } from './project/exchange/setUp';
import type { TableOptions } from './project/tables/table';
import type { ProjectRules } from './project/files/projectRules';
import type { NoteState } from './project/files/whichFile';
import type { PatientProgress } from './project/patient/patientProgress';
import type { CorpusEntry, CorpusProgress } from './project/progress/corpus';
import type { RetrainProgress, RetrainReport } from './project/retraining/report';
import type { ListedRemark, RemarkList } from './project/team/remarks';

export * from './actions';
export type { ListedRemark } from './project/team/remarks';
export type { Complaint } from './core/base/refusal';
export type { Choice } from './core/editing/wording';
export type { AxisEvent, AxisLine } from './core/timeline/axis';
export type { Timeline, TimelineNode, TimelineZone } from './core/timeline/zones';
export type { Answer, Question } from './editor/review/dialogue';
export type { Drawing, DrawnEntity, DrawnItem, DrawnLink } from './editor/review/drawing';
export type { Excerpt, HistoryRow } from './editor/review/historyRows';
export type { PatientProgress } from './project/patient/patientProgress';
export type { BuildProgress } from './model/runtime/pinnedEncoder';
export type { AgreementPage, PairPage, Table } from './project/agreement/agreementTables';
export type { Disagreement, Disagreements } from './project/agreement/disagreements';
export type { Columns } from './project/tables/columns';
export type { Question as ImportQuestion, TableOptions } from './project/tables/table';
export type { PassedOverGroup } from './project/files/passedOver';
export type { ProjectRules } from './project/files/projectRules';
export type { NoteState } from './project/files/whichFile';
export type { CorpusEntry, CorpusProgress } from './project/progress/corpus';
export type { PassStatus } from './project/progress/noteStatus';
export type { RetrainProgress, RetrainReport } from './project/retraining/report';
export type { Stage } from './project/work/standing';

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

/** Where the annotator is. Offsets are those of the note's file. */
export interface Place {
  readonly sentence: number;
  readonly key?: string;
  readonly selections?: readonly Range[];
}

export interface ArcAction {
  readonly action: Action;
  /** The one that was on screen. */
  readonly revision: number;
  readonly at: Place;
  /** The annotator moved or pointed there, and was not left there by the last action. */
  readonly isChosen?: boolean;
  /** The text on screen, any word of which can be chosen. */
  readonly visible?: Range;
}

/** An action either asks something, which `chronolens/arcAnswer` answers, or has ended. */
export type ArcReply = { readonly question: Question } | ArcResult;

export interface ArcResult {
  readonly drawing: Drawing;
  readonly place: Place;
  readonly message?: string;
  readonly complaint?: Complaint;
}

/** The first rows of a list can be taken with one digit. */
export const NUMBERED_CHOICES = 9;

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

/** How many sentences live learning has learned from, and how many suggestions of recent notes were kept. */
export type LearningState = Omit<Learned, 'revision'> | { readonly problem: string };

export interface NoteSummary {
  /** The note's own URI. */
  readonly uri: string;
  readonly annotator: string;
  readonly state: NoteState;
  readonly sentences: number;
  readonly reviewed: number;
  readonly pending: number;
  readonly waiting: boolean;
  /** The `folder` of the model that suggests for it. */
  readonly model: string;
  /** Of the suggestions that are shown. An action that names it acts on those. */
  readonly revision: number;
  /** Why the model made no suggestions for this note. */
  readonly failure?: string;
  /** Missing while live learning is off or starting. */
  readonly learning?: LearningState;
  /** Why it cannot be edited. */
  readonly lock?: string;
  /** The one that its annotations were made in, which its editor should use too. */
  readonly encoding?: string;
  /** Changes with the note's text, and so with its review view's. */
  readonly textVersion: number;
}

export interface ModelState {
  readonly folder: string;
  readonly state: 'loading' | 'ready' | 'failed';
  readonly name?: string;
  readonly device?: 'cpu' | 'gpu';
  /** Why it failed, or why it is not on the GPU, or why it is there in fp32. */
  readonly message?: string;
}

export interface HistoryPage {
  readonly patient: string;
  /** How many notes the patient has, and how many of them are read so far. */
  readonly notes: number;
  readonly read: number;
  /** Without them, the rows are the dated events that are confirmed. */
  readonly hasTerms: boolean;
  readonly rows: readonly HistoryRow[];
  readonly notices: readonly string[];
  readonly problem?: Complaint;
}

export interface RowDecision {
  /** `undo` takes back the last decision, and has no items. */
  readonly verdict: 'accept' | 'reject' | 'undo';
  /** Each with the revision that it was drawn at, if it was. */
  readonly items: readonly (NoteItems & { readonly revision?: number })[];
}

export interface ListedUse {
  readonly note: string;
  readonly path: string;
  /** Or else it is in the annotator's own work. */
  readonly isGold: boolean;
  readonly range: Range;
  readonly context: string;
  readonly details: string;
}

export interface UseList {
  /** Commonest first. A group may list fewer uses than it counts. */
  readonly groups: readonly { readonly label: string; readonly count: number; readonly uses: readonly ListedUse[] }[];
  /** A sentence on where it looked. */
  readonly scope: string;
  readonly warnings: readonly string[];
}

/** Any path in the workspace folder that is meant. Without one, it is the first. */
export interface InFolder {
  readonly path?: string;
}

/** Client to server: `[params, result]` by method. */
export interface Requests {
  /** With `selections`, it acts on what lies there, wherever the focus was. */
  'chronolens/act': [
    { uri: string; action: Action; revision?: number; selections?: TextRange[] },
    { message?: string },
  ];
  /** `view` tells several views of one note apart. */
  'chronolens/openArcs': [{ uri: string; view?: string; top?: number }, Drawing];
  'chronolens/drawArcs': [{ uri: string }, Drawing];
  'chronolens/closeArcs': [{ uri: string; view?: string }, null];
  'chronolens/arcAct': [{ uri: string } & ArcAction, ArcReply];
  /** The index of a choice, the text of an input, or null to dismiss the question. */
  'chronolens/arcAnswer': [{ uri: string; answer: Answer }, ArcReply];
  'chronolens/select': [{ uri: string; selections: readonly TextRange[] }, null];
  /** The top of the view, so that the text there is scored first. */
  'chronolens/scrolled': [{ uri: string; top: TextRange['start'] }, null];
  /** The encoding that the editor reads this note in, in place of the setting. It may come before the note is opened. */
  'chronolens/encoding': [{ uri: string; encoding: string }, null];
  'chronolens/reviewText': [{ uri: string }, string];
  'chronolens/timeline': [{ uri: string }, Timeline | null];
  /** Saves it as CSV, at the path `out`. */
  'chronolens/exportTimeline': [{ uri: string; out: string }, { rows: number; warnings: string[] }];
  /** Of this note's patient, or of the first. The page comes as `chronolens/history`, and again at each change. */
  'chronolens/openHistory': [{ uri?: string }, { path: string }];
  /** As `openArcs`, but with the work that the page's rows were read from. */
  'chronolens/openExcerpt': [{ uri: string; view: string; top: number }, Drawing];
  'chronolens/closeHistory': [object, null];
  /** Answers with how many notes it changed. */
  'chronolens/decideRow': [RowDecision, { notes: number }];
  /** The path of a note of the patient after the open one. */
  'chronolens/nextPatient': [object, string | null];
  'chronolens/exportHistory': [{ out: string }, { rows: number; warnings: string[] }];
  /** Of this note's patient. Null without terms. */
  'chronolens/patientProgress': [{ path: string }, PatientProgress | null];
  /** Copies a file, or else the example, to the folder's terms.csv. Answers with that path. */
  'chronolens/writeTerms': [{ folder: string; from?: string }, string];
  /** Looks again at `folders`, or else at all. Null if the edition is still the `known` one. */
  'chronolens/progress': [{ known?: string; folders?: readonly string[]; afresh?: boolean }, CorpusProgress | null];
  'chronolens/wordsInFocus': [{ uri: string }, string | null];
  /** `uri` is the note that it is asked from. Null if it was cancelled. */
  'chronolens/search': [{ words: string; uri?: string }, UseList | null];
  'chronolens/reviewedShare': [{ path: string }, number];
  'chronolens/export': [{ path: string; out: string; format?: string; suggestions?: boolean }, ExportResult | null];
  'chronolens/exportFormats': [object, readonly ExportFormat[]];
  'chronolens/tableColumns': [{ path: string; out: string; options?: TableOptions }, TableCheck];
  'chronolens/import': [{ path: string; out: string; options?: TableOptions; annotator?: string }, ImportResult];
  'chronolens/projectRules': [{ folder: string }, ProjectRules];
  /** What is wrong with these answers, if anything. */
  'chronolens/checkSetUp': [{ rules?: Partial<ProjectRules>; annotator?: string }, string | null];
  'chronolens/writeProjectRules': [{ folder: string; rules: Partial<ProjectRules> }, null];
  'chronolens/disagreements': [object, AgreementPage];
  /** After an adjudication, it is the next note to adjudicate, if there is one. */
  'chronolens/nextNote': [{ after?: string }, (CorpusEntry & { isToAdjudicate?: boolean }) | null];
  'chronolens/remarks': [object, RemarkList];
  /** An address, or the path of a file. */
  'chronolens/guideline': [{ uri: string }, string | null];
  'chronolens/retrain': [InFolder, RetrainReport | null];
  'chronolens/useModel': [InFolder & { name: string }, null];
  'chronolens/rollBack': [InFolder, string];
  'chronolens/startAfresh': [InFolder, null];
  'chronolens/manageModels': [InFolder, string | null];
  'chronolens/largeEncoder': [object, { name: string; megabytes: number; files: readonly string[] }];
  /** `from` is a folder with the encoder's files. Without it, they are downloaded. */
  'chronolens/getLargeModel': [InFolder & { from?: string; proxy?: string }, null];
}

/** Server to client. The server sends these, and the notifications, only to a client that set `ClientOptions.views`. */
export interface Prompts {
  'chronolens/pick': [{ title: string; choices: readonly Choice[] }, number | null];
  'chronolens/input': [{ title: string; value: string }, string | null];
}

export interface Notifications {
  'chronolens/drawing': { uri: string; drawing: Drawing };
  'chronolens/history': HistoryPage;
  'chronolens/marks': NoteMarks;
  'chronolens/usesSoFar': { words: string; list: UseList };
  'chronolens/focus': NoteFocus;
  'chronolens/summary': NoteSummary;
  'chronolens/model': ModelState;
  'chronolens/retrainProgress': RetrainProgress;
  'chronolens/buildProgress': BuildProgress;
  /** A GPU has passed its check in a folder that has never had the large model. */
  'chronolens/suitsLargeModel': InFolder;
  'chronolens/openReview': { uri: string; key: string };
  'chronolens/complaint': Complaint & { type: 'Error' | 'Warning'; uri: string };
  'chronolens/answered': { message: string; remark: ListedRemark };
  'chronolens/annotatorChosen': { name: string };
}

/** The initialization options. All may be left out. */
export interface ClientOptions {
  readonly views?: boolean;
  readonly settings?: object;
  /** A folder in which the undo history of each note may be kept from one run to the next. */
  readonly historyFolder?: string;
  /** One of the person's own, for what they were shown and told in any workspace. By default it is the same. */
  readonly marksFolder?: string;
}

/** VS Code draws `$(name)` as an icon in lenses, lists and the status bar. A note's words must stay words. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200B(');
}

/** VS Code makes `[text](target)` a link in notifications and input boxes, and the target can be a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200B(');
}
