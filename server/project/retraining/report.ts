// What a retraining says, while it runs and when it has ended.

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
  /** Its name as people see it: `starter`, say, where `previous` is `base`. */
  readonly previousTitle: string;
  /** The old scores are that model's with live learning, as the annotator has it. */
  readonly withLiveLearning?: boolean;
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
