// The parts of a note that a person has reviewed. There, whatever is not annotated is known to be absent.
import { compareSpans, extent, firstEndingAfter, type Range } from '../text/span';
import { isMachineMade, resolveLinks, type Annotations, type Entity, type EntityKey } from './annotations';
import type { Decisions } from './work';

/** A stretch of text in which nothing is missing: no entity, and no link of these types (of any type, if not given). */
export interface Stretch extends Range {
  readonly linkTypes?: readonly string[];
  /** See `Reviewed`. Without an order, the stretch covers every entity, whenever it was added. */
  readonly order?: number;
}

/** An end of a link. */
export interface End {
  readonly key: EntityKey;
  readonly start: number;
}

/** A run of text between two edges of stretches. */
interface Piece extends Range {
  readonly stretches: Stretch[];
}

function cutAtEdges(stretches: readonly Stretch[]): Piece[] {
  const edges = [...new Set([0, ...stretches.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  const pieces = edges.map((start, i): Piece => ({ start, end: edges[i + 1] ?? Infinity, stretches: [] }));
  for (const stretch of stretches) {
    for (let i = firstEndingAfter(pieces, stretch.start); pieces[i].start < stretch.end; i++)
      pieces[i].stretches.push(stretch);
  }
  return pieces;
}

export class Coverage {
  private readonly pieces: readonly Piece[];

  constructor(
    private readonly text: string,
    readonly stretches: readonly Stretch[],
    private readonly arrivals: Decisions['arrivals'] = {},
  ) {
    this.pieces = cutAtEdges(stretches);
  }

  static whole(text: string, linkTypes?: readonly string[]): Coverage {
    return new Coverage(text, [{ start: 0, end: text.length, linkTypes }]);
  }

  /** `settled` is what is covered apart from the reviews, as by completing the note. */
  static of(text: string, { reviewed, arrivals }: Decisions, settled: readonly Stretch[] = []): Coverage {
    return new Coverage(text, [...settled, ...reviewed], arrivals);
  }

  get isWhole(): boolean {
    return this.hasRead({ start: 0, end: this.text.length }, false);
  }

  /** False for a note of the entity pass, which says nothing about links. */
  get coversLinks(): boolean {
    return this.stretches.some(coversLinks);
  }

  hasEntitiesAt(offset: number): boolean {
    return this.at(offset).length > 0;
  }

  /** A link belongs to its later end, and a review there covers it only if both ends existed by then. */
  hasLinksBetween(a: End, b: End, type: string): boolean {
    const arrival = Math.max(this.arrivals[a.key] ?? -1, this.arrivals[b.key] ?? -1);
    return this.at(Math.max(a.start, b.start)).some(
      ({ linkTypes, order = Infinity }) => (linkTypes?.includes(type) ?? true) && order > arrival,
    );
  }

  /** Whether every word of the range is covered, however the text was cut into sentences at the time. */
  hasRead({ start, end }: Range, withLinks: boolean): boolean {
    for (let i = firstEndingAfter(this.pieces, start); i < this.pieces.length && this.pieces[i].start < end; i++) {
      const piece = this.pieces[i];
      if (piece.stretches.some((stretch) => !withLinks || coversLinks(stretch))) continue;
      if (/\S/.test(this.text.slice(Math.max(start, piece.start), Math.min(end, piece.end)))) return false;
    }
    return true;
  }

  /** What is covered of these ranges alone. */
  within(ranges: readonly Range[]): Coverage {
    const stretches = ranges.flatMap(({ start, end }) => {
      const inside: Stretch[] = [];
      for (let i = firstEndingAfter(this.pieces, start); i < this.pieces.length && this.pieces[i].start < end; i++) {
        const cut = { start: Math.max(start, this.pieces[i].start), end: Math.min(end, this.pieces[i].end) };
        inside.push(...this.pieces[i].stretches.map(({ linkTypes, order }) => ({ ...cut, linkTypes, order })));
      }
      return inside;
    });
    return new Coverage(this.text, stretches, this.arrivals);
  }

  /** The covered text, with each word once. */
  coveredText(): string {
    return this.pieces
      .filter(({ stretches }) => stretches.length > 0)
      .map(({ start, end }) => this.text.slice(start, end))
      .join(' ');
  }

  /** Anafora copies a pre-annotation into the annotator's file. Its items count as the person's only in covered text. */
  vouchedFor(stored: Annotations): Annotations {
    const isCovered = ({ span }: Entity): boolean => this.hasEntitiesAt(extent(span).start);
    const links = resolveLinks(stored).filter(
      ({ link, source, target }) =>
        !isMachineMade(link) || isCovered(compareSpans(source.span, target.span) > 0 ? source : target),
    );
    const linked = new Set(links.flatMap(({ source, target }) => [source, target]));
    return {
      entities: stored.entities.filter((entity) => !isMachineMade(entity) || isCovered(entity) || linked.has(entity)),
      links: links.map(({ link }) => link),
    };
  }

  private at(offset: number): readonly Stretch[] {
    return this.pieces.at(firstEndingAfter(this.pieces, offset))?.stretches ?? [];
  }
}

function coversLinks({ linkTypes }: Stretch): boolean {
  return linkTypes?.length !== 0;
}

/** What completing a note covers: all of it but the sentences that were skipped. */
export function completedStretches(
  text: string,
  { skipped }: Pick<Decisions, 'skipped'>,
  linkTypes?: readonly string[],
): Stretch[] {
  return cutAtEdges(skipped)
    .filter(({ start, stretches }) => stretches.length === 0 && start < text.length)
    .map(({ start, end }) => ({ start, end: Math.min(end, text.length), linkTypes }));
}
