// The model as a source of suggestions for one note.
import {
  entityKey,
  laterStart,
  startOf,
  type EntityKey,
  type LinkRef,
  type Mention,
} from '../../core/annotation/annotations';
import type { Relating, Tagging, Thresholds } from '../../core/annotation/candidates';
import type { Work } from '../../core/annotation/work';
import { openEntities, type NoteContext, type Proposal } from '../../core/editing/view';
import { sentenceAt } from '../../core/text/sentences';
import { extent, type Range } from '../../core/text/span';
import type { Ask } from '../../model/runtime/modelClient';

export interface ModelInfo {
  readonly name: string;
  readonly thresholds: Thresholds;
}

export interface Suggester {
  describe(): Promise<ModelInfo>;
  tag(text: string, ask?: Ask): Promise<Tagging>;
  relate(text: string, mentions: readonly Mention[], ask?: Ask): Promise<Relating>;
}

/** Passes each call on to whichever model is `current` by then, with `more` added to what is asked. */
export function forwardTo(current: () => Suggester, more: Ask = {}): Suggester {
  return {
    describe: () => current().describe(),
    tag: (text, ask) => current().tag(text, { ...ask, ...more }),
    relate: (text, mentions, ask) => current().relate(text, mentions, { ...ask, ...more }),
  };
}

function keysOf(mentions: readonly Mention[]): string {
  return mentions.map(entityKey).sort().join();
}

/** The `old` suggestions up to the offset, and the `next` from there on. */
function spliced(old: Proposal, next: Proposal, offset: number): Proposal {
  const splice = <T>(items: (proposal: Proposal) => readonly T[], start: (item: T) => number): T[] => [
    ...items(old).filter((item) => start(item) < offset),
    ...items(next).filter((item) => start(item) >= offset),
  ];
  const startOfSpan = ({ span }: Mention): number => extent(span).start;
  return {
    ...next,
    entities: splice(({ entities }) => entities, startOfSpan),
    nearMisses: splice(({ nearMisses }) => nearMisses, startOfSpan),
    links: splice(({ links }) => links, laterStart),
    properties: Object.fromEntries(
      splice(
        ({ properties }) => Object.entries(properties),
        ([key]) => startOf(key as EntityKey),
      ),
    ),
  };
}

/** `next`, but before the offset with the `old` scores of the entities that both have, and of the pairs of them. */
function steadied(old: Proposal, next: Proposal, offset: number): Proposal {
  const properties = Object.entries(old.properties).filter(
    ([key]) => Object.hasOwn(next.properties, key) && startOf(key as EntityKey) < offset,
  );
  const steady = new Set(properties.map(([key]) => key));
  const joinsThose = ({ source, target }: LinkRef): boolean => steady.has(source) && steady.has(target);
  return {
    ...next,
    links: [...old.links.filter(joinsThose), ...next.links.filter((link) => !joinsThose(link))],
    properties: { ...next.properties, ...Object.fromEntries(properties) },
  };
}

export class ModelSource {
  /** The whole note's entities, which only learning changes. */
  private tagged?: Proposal;
  /** The whole note's last proposal, and the entities that it was made for. */
  private related?: { readonly keys: string; readonly work: Work; readonly proposal: Proposal };
  /** Up to this offset, that proposal is from before the model last learned. */
  private olderUntil = 0;

  /** `given` is what the other sources propose. Their entities come before the model's, but for the terms. */
  constructor(
    private readonly context: NoteContext,
    private readonly given: Proposal | Promise<Proposal>,
    private readonly findsEntities: boolean,
    private readonly suggester: Suggester,
    private readonly signal: AbortSignal,
    private readonly endOfFocus: () => number = () => 0,
  ) {}

  /** The confirmed entities that the last proposal was made for. */
  get confirmed(): readonly Mention[] {
    return this.related?.work.annotations.entities ?? [];
  }

  /** Returns the same object for as long as the entities stay the same. */
  async propose(work: () => Work, within?: Range): Promise<Proposal> {
    const tagged = this.tagged ?? (await this.tag(within));
    if (!within) this.tagged = tagged;
    const now = work();
    const mentions = this.mentionsOf(now, tagged);
    const { related } = this;
    let proposal = keysOf(mentions) === related?.keys ? related.proposal : await this.relate(tagged, mentions, within);
    if (related && proposal !== related.proposal)
      proposal = steadied(related.proposal, proposal, Math.min(this.olderUntil, this.endOfFocus()));
    if (!within) this.related = { keys: keysOf(mentions), work: now, proposal };
    return proposal;
  }

  /** From now on, an entity edit must not bring what was learned into the sentence in focus. */
  hasLearned(): void {
    this.olderUntil = Infinity;
  }

  /**
   * Asks again for the text after the sentence in focus, when the model has learned something. Returns nothing if the focus
   * has moved into that text meanwhile, or if it `givesWay`.
   */
  async proposeAgain(givesWay: () => boolean): Promise<Proposal | undefined> {
    const { related } = this;
    if (!related || givesWay()) return undefined;
    const end = this.endOfFocus();
    this.olderUntil = end;
    const tagged = spliced(this.tagged as Proposal, await this.tag(), end);
    const mentions = this.mentionsOf(related.work, tagged);
    const next = givesWay() ? undefined : await this.relate(tagged, mentions);
    if (!next || this.endOfFocus() > end) return undefined;
    const proposal = spliced(related.proposal, next, end);
    [this.tagged, this.related] = [tagged, { ...related, keys: keysOf(mentions), proposal }];
    return proposal;
  }

  private mentionsOf(work: Work, tagged: Proposal): Mention[] {
    const entities = [...work.annotations.entities, ...openEntities(this.context, work, tagged.entities)];
    return entities.map(({ type, span }) => ({ type, span }));
  }

  private async relate(tagged: Proposal, mentions: readonly Mention[], within?: Range): Promise<Proposal> {
    const { context, signal } = this;
    signal.throwIfAborted();
    const relating = await this.suggester.relate(context.text, mentions, { within, signal, dating: context.dating });
    const isCopied = this.copiedIn(tagged);
    const links = !tagged.copies?.length
      ? relating.links
      : relating.links.filter(({ source, target }) => !isCopied(startOf(source)) || !isCopied(startOf(target)));
    return { ...tagged, ...relating, links };
  }

  /** In a copied sentence, what the annotator left unmarked before stays so. */
  private copiedIn({ copies = [] }: Proposal): (offset: number) => boolean {
    const copied = new Set(copies.map(({ sentence }) => sentence));
    return (offset) => copied.size > 0 && copied.has(sentenceAt(this.context.sentences, offset));
  }

  private async tag(within?: Range): Promise<Proposal> {
    const { name, thresholds } = await this.suggester.describe();
    this.signal.throwIfAborted();
    const { mentions, nearMisses } = await this.suggester.tag(this.context.text, { within, signal: this.signal });
    const found = this.findsEntities ? mentions.map((mention) => ({ ...mention, source: 'model' as const })) : [];
    const given = await this.given;
    const isCopied = this.copiedIn(given);
    const terms = given.entities.filter(({ source }) => source === 'terms');
    const added = [...found, ...terms].filter(({ span }) => !isCopied(extent(span).start));
    const entities = [...given.entities.filter(({ source }) => source !== 'terms'), ...added];
    return { ...given, model: name, thresholds, nearMisses, entities };
  }
}
