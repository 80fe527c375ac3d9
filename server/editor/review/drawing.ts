// All that the arc view draws of a note, as plain data.
import { isTime } from '../../core/annotation/annotations';
import type { Problem } from '../../core/annotation/checks';
import { EXPERIENCER } from '../../core/annotation/experiencer';
import { linkName } from '../../core/annotation/linkForms';
import { isSymmetric } from '../../core/annotation/linkTypes';
import type { Schema } from '../../core/annotation/schema';
import { memoizeLast } from '../../core/base/memoize';
import type { Complaint } from '../../core/base/refusal';
import { copiedSentences } from '../../core/editing/copied';
import { disputeWords, type DisputeWords } from '../../core/editing/disputeWording';
import {
  isLink,
  isPending,
  sentencesToReview,
  type Item,
  type NoteContext,
  type NoteView,
  type ShownEntity,
  type ShownLink,
  type SuggestionSource,
} from '../../core/editing/view';
import { anchorWords, linkWords, valueWords, wordsOfValue } from '../../core/editing/wording';
import type { Range, Span } from '../../core/text/span';
import type { NoteState } from '../../project/files/whichFile';
import { namesIn } from '../../project/work/compared';
import type { OpenNote } from '../session/openNote';
import { noticeOf } from './notices';
import { placedProblems } from './problems';
import { placedRemarks, type PlacedRemark } from './remarks';
import { mayAdjudicate, namesToCome } from './teamNotices';

export interface DrawnValue {
  readonly name: string;
  readonly value: string;
  readonly words: string;
  readonly confirmed?: boolean;
  readonly isDefault?: boolean;
}

interface Drawn {
  readonly key: string;
  readonly type: string;
  readonly sentence: number;
  readonly confirmed: boolean;
  /** Who suggests it. */
  readonly by?: SuggestionSource;
  readonly score?: number;
  /** Where it stands for a disagreement that is open. */
  readonly dispute?: DisputeWords;
}

export interface DrawnEntity extends Drawn {
  readonly span: Span;
  readonly isTime: boolean;
  /** Whether it or any of its values, the defaults included, is undecided. */
  readonly pending: boolean;
  /** Those that are not the default. */
  readonly values: readonly DrawnValue[];
  /** Of a relative time: what it counts from, in words, and that entity's key if it is one. */
  readonly anchor?: { readonly words: string; readonly key?: string };
}

export interface DrawnLink extends Drawn {
  readonly source: string;
  readonly target: string;
  /** Its type, as read from source to target. */
  readonly words: string;
  /** What a project's own relation calls its source and its target. */
  readonly roles?: readonly [string, string];
  /** Whether it means the same in either direction. */
  readonly isSymmetric?: boolean;
}

export type DrawnItem = DrawnEntity | DrawnLink;

export interface DrawnSentence extends Range {
  /** THYME's markers and the sections that it leaves out are `passed`. */
  readonly state: 'open' | 'reviewed' | 'passed';
  /** Of an open one that has the annotator's labels from an earlier note. */
  readonly copy?: 'same' | 'changed';
}

export interface DrawnProblem extends Pick<Problem, 'severity' | 'code' | 'message'> {
  /** The items that it is marked on. */
  readonly keys: readonly string[];
}

export interface Drawing {
  /** A later drawing of a note has a higher one. */
  readonly serial: number;
  readonly revision: number;
  readonly text: string;
  readonly sentences: readonly DrawnSentence[];
  /** In reading order: each entity, then the links that belong to it. */
  readonly items: readonly DrawnItem[];
  readonly problems: readonly DrawnProblem[];
  /** By entity type, a row of values for each property that its small menu offers. */
  readonly menus: Readonly<Record<string, readonly (readonly DrawnValue[])[]>>;
  readonly name: string;
  /** Empty until a name is chosen. */
  readonly annotator: string;
  readonly pass: string;
  readonly passes: readonly string[];
  readonly withLinks: boolean;
  readonly blind: boolean;
  /** The project's rules make it so. */
  readonly blindByRule: boolean;
  /** In an adjudication, the two sides of this round. */
  readonly between?: readonly [string, string];
  /** Everyone whose work it has taken in, and those whose rounds are still to come. */
  readonly compared: readonly string[];
  readonly toCome: readonly string[];
  readonly mayAdjudicate: boolean;
  readonly remarks: readonly PlacedRemark[];
  readonly hasGuideline: boolean;
  /** Something to attend to, which does not stop the work. */
  readonly notice?: Complaint;
  /** Counts the relations that no arc stands for. */
  readonly undrawn?: string;
  readonly state: NoteState;
  readonly waiting: boolean;
  readonly model?: string;
  /** Why the model made no suggestions. */
  readonly failure?: string;
  readonly lock?: Complaint;
}

const IN_MENU = new Set(['Polarity', 'ContextualModality', EXPERIENCER]);

function menusOf({ entities }: Schema): Drawing['menus'] {
  const menus = entities.map(({ type, properties }) => {
    const offered = properties
      .filter(({ input }) => input === 'choice')
      .filter(({ name }, i) => i === 0 || IN_MENU.has(name));
    const rows = offered.map(({ name, choices, initial }) =>
      choices.map((value) => ({ name, value, words: valueWords(value, name), isDefault: value === initial })),
    );
    return [type, rows] as const;
  });
  return Object.fromEntries(menus);
}

function drawValues(entity: ShownEntity): DrawnValue[] {
  return entity.values
    .filter(({ isDefault }) => !isDefault)
    .map((each) => ({
      name: each.name,
      value: each.value,
      words: wordsOfValue(entity, each),
      confirmed: each.confirmed,
    }));
}

const rounded = (score: number | undefined): number | undefined => score && Math.round(100 * score) / 100;

function drawLink({ key, sentence, confirmed, score, ref, form }: ShownLink): DrawnLink {
  const [{ source, target }, type, words] = [ref, linkName(ref), linkWords(ref)];
  const roles = form && ([form.source, form.target] as const);
  const by = confirmed ? undefined : score === undefined ? 'preannotation' : 'model';
  const meaning = { type, words, roles, isSymmetric: isSymmetric(ref.type) };
  return { key, sentence, confirmed, score: rounded(score), source, target, ...meaning, by };
}

const drawEntity = memoizeLast((entity: ShownEntity, anchorWords?: string, anchorKey?: string): DrawnEntity => {
  const { key, sentence, confirmed, score, type, span, suggestedBy: by } = entity;
  return {
    key,
    sentence,
    confirmed,
    score: rounded(score),
    type,
    span,
    by,
    isTime: isTime(type),
    pending: isPending(entity),
    values: drawValues(entity),
    anchor: anchorWords ? { words: anchorWords, key: anchorKey } : undefined,
  };
});

function drawItem(item: Item, view: NoteView, { text, contest }: NoteContext): DrawnItem {
  const drawn = isLink(item)
    ? drawLink(item)
    : drawEntity(item, anchorWords(view, item, text), view.readings.times.get(item.key)?.anchor);
  const dispute = view.disputes.get(item.key);
  if (!dispute || !contest) return drawn;
  return { ...drawn, by: 'annotator', dispute: disputeWords(dispute, contest, text) };
}

export function drawingOf(note: OpenNote, serial: number): Drawing {
  const { context, view, revision, lock, task } = note;
  const toReview = new Set(sentencesToReview(context, view));
  const copies = copiedSentences(context, view, revision.proposal);
  const stateOf = (i: number): DrawnSentence['state'] => {
    if (!toReview.has(i)) return 'passed';
    return view.reviewed[i] ? 'reviewed' : 'open';
  };
  return {
    serial,
    revision: revision.number,
    text: context.text,
    sentences: context.sentences.map(({ start, end }, i) => ({ start, end, state: stateOf(i), copy: copies.get(i) })),
    items: view.items.map((item) => drawItem(item, view, context)),
    problems: placedProblems(note).map(({ severity, code, message, keys }) => ({ severity, code, message, keys })),
    menus: menusOf(context.schema),
    name: task?.name ?? '',
    annotator: note.hasName ? note.annotator : '',
    pass: note.pass?.name ?? '',
    passes: task?.scheme.ownNames ?? [],
    withLinks: context.withLinks,
    blind: note.isBlind,
    blindByRule: note.isBlindByRule,
    between: context.contest?.annotators,
    compared: namesIn(note.role?.compared ?? []),
    toCome: context.contest ? namesToCome(note) : [],
    mayAdjudicate: mayAdjudicate(note),
    remarks: placedRemarks(note),
    hasGuideline: note.guideline !== undefined,
    notice: noticeOf(note),
    undrawn: note.undrawn,
    state: note.state,
    waiting: note.waiting,
    model: revision.proposal.model,
    failure: 'message' in revision.status ? revision.status.message : undefined,
    lock: lock && { message: lock.message, file: lock.file, cure: lock.cure },
  };
}
