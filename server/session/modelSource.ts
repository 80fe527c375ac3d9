// The model as a source of suggestions for one note.
import { entityKey, type Mention } from '../annotation/annotations';
import type { Relating, Tagging, Thresholds } from '../annotation/candidates';
import type { Work } from '../annotation/work';
import { openEntities, type NoteContext, type Proposal } from '../editing/view';
import type { Ask } from '../runtime/modelClient';
import type { Predictor } from '../runtime/predictor';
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

/** For a model in this process. */
export function suggesterOf(predictor: Predictor): Suggester {
  return {
    describe: () => Promise.resolve(predictor.model.config),
    tag: (text, ask) => predictor.tag(text, ask),
    relate: (text, mentions, ask) => predictor.relate(text, mentions, ask),
  };
}

export class ModelSource {
  /** The whole note's entities, which are found once. */
  private tagged?: Proposal;
  /** The whole note's last proposal, and the entities that it was made for. */
  private related?: { readonly keys: string; readonly proposal: Proposal };

  /** `given` is what the other sources propose. Their entities come before the model's. */
  constructor(
    private readonly context: NoteContext,
    private readonly given: Proposal,
    private readonly findsEntities: boolean,
    private readonly suggester: Suggester,
    private readonly signal: AbortSignal,
  ) {}

  /** Returns the same object for as long as the entities stay the same. */
  async propose(work: () => Work, within?: Range): Promise<Proposal> {
    const { context, signal } = this;
    const tagged = this.tagged ?? (await this.tag(within));
    if (!within) this.tagged = tagged;
    const entities = [...work().annotations.entities, ...openEntities(context, work(), tagged.entities)];
    const mentions = entities.map(({ type, span }) => ({ type, span }));
    const keys = mentions.map(entityKey).sort().join();
    if (keys === this.related?.keys) return this.related.proposal;
    signal.throwIfAborted();
    const proposal = {
      ...tagged,
      ...(await this.suggester.relate(context.text, mentions, { within, signal, dating: context.dating })),
    };
    if (!within) this.related = { keys, proposal };
    return proposal;
  }

  private async tag(within?: Range): Promise<Proposal> {
    const { name, thresholds } = await this.suggester.describe();
    this.signal.throwIfAborted();
    const { mentions, nearMisses } = await this.suggester.tag(this.context.text, { within, signal: this.signal });
    const found = this.findsEntities ? mentions.map((mention) => ({ ...mention, source: 'model' as const })) : [];
    return { ...this.given, model: name, thresholds, nearMisses, entities: [...this.given.entities, ...found] };
  }
}
