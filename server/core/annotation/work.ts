import type { Range } from '../text/span';
import {
  NO_ANNOTATIONS,
  type Annotations,
  type EntityKey,
  type ItemKey,
  type LinkRef,
  type Properties,
} from './annotations';

interface Decided {
  /** The model whose suggestions were shown. */
  readonly model?: string;
}

export interface RejectedEntity extends Decided {
  readonly entity: EntityKey;
}

export interface RejectedLink extends LinkRef, Decided {}

/** A person read this stretch, and left out no entity and no link of these types. */
export interface Reviewed extends Range, Decided {
  readonly linkTypes: readonly string[];
  /** A sequence number: a later review has a higher one. */
  readonly order: number;
  /** When it was made, in ISO 8601. */
  readonly at?: string;
  /** How many entities and links were suggested in it, and how many of those stayed. */
  readonly offered?: number;
  readonly kept?: number;
  /** Whether suggestions were hidden. The first release did not record it. */
  readonly blind?: boolean;
}

/** A question or comment on a sentence, or on an item in it. */
export interface Remark extends Range {
  /** What its answers name it by. It stays when the remark is reworded or moves. */
  readonly id: string;
  readonly about?: ItemKey;
  readonly text: string;
}

export const DOCUMENT = 'document';

/** What a time counts from: the document time, another time, or an event. */
export type Anchor = EntityKey | typeof DOCUMENT;

/** The document's date and the order of day and month under which the times' values were last saved. */
export interface Dated {
  readonly date?: string;
  readonly order: 'month-first' | 'day-first';
  /** The times whose values are from before any such record, and may have been typed or be outdated. */
  readonly unsure: readonly EntityKey[];
}

/** What an Anafora file cannot hold. Everything is keyed by spans and types. */
export interface Decisions {
  readonly rejectedEntities: readonly RejectedEntity[];
  readonly rejectedLinks: readonly RejectedLink[];
  readonly reviewed: readonly Reviewed[];
  /** For an entity that was marked ahead of reviewed text, the `order` of the last review before it existed. */
  readonly arrivals: Readonly<Record<string, number>>;
  /** The sentences that were left open when the note was completed. */
  readonly skipped: readonly Range[];
  /** By entity key, values that were found in the file although nobody confirmed them. They are suggestions. */
  readonly guesses: Readonly<Record<string, Properties>>;
  /** By a time's key, the anchor that a person chose. */
  readonly anchors: Readonly<Record<string, Anchor | undefined>>;
  /** Missing while no time has a value, and from the files of earlier releases and of other programs. */
  readonly dated?: Dated;
  readonly remarks: readonly Remark[];
  /** Some of it was done after the person was shown the note's suggestions, or other people's answers. */
  readonly isAssisted?: boolean;
  /** The digest of the entity pass whose changes the annotator has just taken or declined. */
  readonly answered?: string;
}

/** One annotator's work on one note. It is immutable, so undoing is going back to an earlier one. */
export interface Work {
  /** A value that nobody confirmed is empty. */
  readonly annotations: Annotations;
  readonly decisions: Decisions;
}

export const NO_DECISIONS: Decisions = {
  rejectedEntities: [],
  rejectedLinks: [],
  reviewed: [],
  arrivals: {},
  skipped: [],
  guesses: {},
  anchors: {},
  remarks: [],
};

export const NO_WORK: Work = { annotations: NO_ANNOTATIONS, decisions: NO_DECISIONS };
