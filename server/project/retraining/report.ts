// What a retraining says, while it runs and when it has ended.

export interface RetrainProgress {
  readonly stage: string;
  /** From 0 to 1, in the stages that can tell. */
  readonly done?: number;
  readonly secondsLeft?: number;
}

/** A correction, with what the two models say there. */
export interface Example {
  readonly note: string;
  /** The text before the words in question, those words, and the text after them. */
  readonly sentence: readonly [string, string, string];
  readonly about: string;
  readonly wanted: string;
  readonly before: string;
  readonly after: string;
}

export interface RetrainReport {
  readonly name: string;
  /** The model that was active when it was compared. */
  readonly previous: string;
  /** Its name as people see it: `starter`, say, where `previous` is `base`. */
  readonly previousTitle: string;
  /** The old scores are that model's with live learning, as the annotator has it. */
  readonly withLiveLearning?: boolean;
  /** Only `better` makes the new model active. */
  readonly verdict: 'better' | 'worse' | 'undecided';
  readonly reason: string;
  /** F1 in the trials. */
  readonly tasks: readonly {
    readonly task: string;
    readonly title: string;
    readonly old: number;
    readonly new: number;
  }[];
  /** The notes' names. */
  readonly learnedFrom: readonly string[];
  /** A line for each reason, with the notes' names. */
  readonly skipped: readonly string[];
  /** The properties that the new model suggests and its base does not. */
  readonly newProperties: readonly string[];
  /** Of the two models alone, in so many of the corrected notes. */
  readonly mistakes: { readonly notes: number; readonly before: number; readonly after: number };
  /** These quote the notes, so they are for the editor alone. */
  readonly examples: readonly Example[];
}
