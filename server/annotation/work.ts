import type { Annotations, LinkRef } from './annotations';
import type { Range } from '../text/span';

interface Decided {
  /** The model whose suggestions were on show. */
  readonly model?: string;
}

export interface RejectedEntity extends Decided {
  readonly entity: string;
}

export interface RejectedLink extends LinkRef, Decided {}

/** A person read this stretch, and left out no entity and no link of these types. */
export interface Reviewed extends Range, Decided {
  readonly linkTypes: readonly string[];
}

/** What an Anafora file cannot hold. Everything is keyed by spans and types. */
export interface Decisions {
  readonly rejectedEntities: readonly RejectedEntity[];
  readonly rejectedLinks: readonly RejectedLink[];
  readonly reviewed: readonly Reviewed[];
  /** By entity key, the properties that are written in the file although nobody confirmed them. */
  readonly unconfirmed: Readonly<Record<string, readonly string[]>>;
}

/** One annotator's work on one note. It is immutable, so undoing is going back to an earlier one. */
export interface Work {
  readonly annotations: Annotations;
  readonly decisions: Decisions;
}

export const NO_DECISIONS: Decisions = { rejectedEntities: [], rejectedLinks: [], reviewed: [], unconfirmed: {} };
