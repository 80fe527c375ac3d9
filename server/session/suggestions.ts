// Keeps the machine's proposal for one note up to date with its entities. No edit waits for it.
import { entityKey, type Mention } from '../annotation/annotations';
import type { Relating, Tagging, Thresholds } from '../annotation/candidates';
import { docTimeOf } from '../annotation/docTime';
import type { Work } from '../annotation/work';
import { NO_PROPOSAL, openEntities, type NoteContext, type Proposal } from '../editing/view';
import type { StartingPoint } from '../project/startingPoint';
import type { Ask } from '../runtime/modelClient';
import type { Range } from '../text/span';

export interface ModelInfo {
  readonly name: string;
  readonly thresholds: Thresholds;
}

export interface Suggester {
  describe(): Promise<ModelInfo>;
  tag(text: string, ask?: Ask): Promise<Tagging>;
  relate(text: string, mentions: readonly Mention[], ask?: Ask): Promise<Relating>;
}

export function moveThresholds(thresholds: Thresholds, contains: number | null): Thresholds {
  if (contains === null) return thresholds;
  const shift = contains - (thresholds.CONTAINS ?? contains);
  return Object.fromEntries(
    Object.entries(thresholds).map(([type, value]) => [type, type === 'CONTAINS' ? contains : value + shift]),
  );
}

/** Before a whole note is scored, this many characters are, from where the annotator is looking. */
const PREVIEWS = [600, 2400];

export class Suggestions {
  proposal: Proposal;
  model?: string;
  /** Resolves when the proposal has caught up with the last `follow`. */
  settled: Promise<void> = Promise.resolve();
  private work?: Work;
  /** What is proposed without the model. */
  private readonly given: Proposal;
  private tagged = false;
  private related?: string;
  /** The entities that the model has answered for, or failed on. */
  private answered?: ReadonlySet<string>;
  private readonly ending = new AbortController();

  constructor(
    private readonly context: NoteContext,
    private readonly start: StartingPoint | undefined,
    private readonly suggester: Suggester,
    private readonly onChange: () => void,
    private readonly lookingAt: () => number,
  ) {
    const docTime = docTimeOf(context.text);
    const entities = [...(start?.suggested.entities ?? []), ...(docTime && !start?.entitiesSettled ? [docTime] : [])];
    this.proposal = this.given = { ...NO_PROPOSAL, entities, preannotatedLinks: start?.suggested.links ?? [] };
  }

  /** Until the model has seen every confirmed entity, at first and after one is marked or resized. */
  get waiting(): boolean {
    const { answered } = this;
    return !answered || (this.work as Work).annotations.entities.some((entity) => !answered.has(entityKey(entity)));
  }

  follow(work: Work): void {
    this.work = work;
    this.settled = this.settled.then(() => this.update());
  }

  stop(): void {
    this.ending.abort();
  }

  private get stopped(): boolean {
    return this.ending.signal.aborted;
  }

  private async update(): Promise<void> {
    if (this.stopped) return;
    const [before, waited] = [this.proposal, this.waiting];
    const { annotations } = this.work as Work;
    try {
      if (!this.answered) await this.preview();
      this.proposal = await this.score();
    } catch {
      // The model's owner reports why it failed. Annotating by hand goes on, and the next edit tries again.
    }
    this.answered = new Set([...annotations.entities, ...this.proposal.entities].map(entityKey));
    if (!this.stopped && (waited || this.proposal !== before)) this.onChange();
  }

  private async preview(): Promise<void> {
    await this.suggester.describe();
    const { length } = this.context.text;
    for (const size of PREVIEWS.filter((each) => 1.5 * each < length)) {
      const start = Math.min(this.lookingAt(), length - size);
      this.proposal = await this.score({ start, end: start + size });
      if (!this.stopped) this.onChange();
    }
  }

  private async score(within?: Range): Promise<Proposal> {
    const { text } = this.context;
    const { signal } = this.ending;
    let { proposal } = this;
    if (!this.tagged) {
      const { name, thresholds } = await this.suggester.describe();
      const { mentions, nearMisses } = await this.suggester.tag(text, { within, signal });
      this.model = name;
      const entities = [...this.given.entities, ...(this.start?.entitiesSettled ? [] : mentions)];
      proposal = { ...this.given, thresholds, nearMisses, entities };
    }
    const work = this.work as Work;
    const mentions = [...work.annotations.entities, ...openEntities(this.context, work, proposal.entities)].map(
      ({ type, span }) => ({ type, span }),
    );
    const keys = mentions.map(entityKey).sort().join();
    if (keys === this.related || this.stopped) return proposal;
    proposal = { ...proposal, ...(await this.suggester.relate(text, mentions, { within, signal })) };
    if (!within) [this.tagged, this.related] = [true, keys];
    return proposal;
  }
}
