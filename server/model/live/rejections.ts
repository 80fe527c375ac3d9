// Words and links that were rejected again and again. A fitted term lowers their scores, but some later sentence raises
// them by more. So they are counted too, and the count does not depend on which model suggested them.
import { parseEntityKey, type LinkRef, type Mention } from '../../core/annotation/annotations';
import { isSymmetric } from '../../core/annotation/linkTypes';
import { spanText } from '../../core/text/span';
import { hash } from './rows';

/** An entity or link was rejected, or kept. `words` is the same wherever its words and type are. */
export interface Verdict {
  readonly words: number;
  readonly isKept: boolean;
}

/**
 * A rejection adds 1, and a keep takes off `keep`. So three rejections hide a word, or four if it was kept before, and
 * marking it by hand brings it back.
 */
const BALANCE = { least: -1, gone: 3, most: 5, keep: 3 };

export function wordsOf(item: Mention | LinkRef, text: string): number {
  const spelled = ({ span }: Mention): string => spanText(span, text).toLowerCase();
  if ('span' in item) return hash(`${item.type}\n${spelled(item)}`);
  const ends = [item.source, item.target].map((key) => spelled(parseEntityKey(key)));
  return hash([item.type, ...(isSymmetric(item.type) ? ends.sort() : ends)].join('\n'));
}

export class Rejections {
  private constructor(private readonly balances: Map<number, number>) {}

  /** `gone` is what a retrained model has from its corrections. */
  static of(gone: readonly number[] = []): Rejections {
    return new Rejections(new Map(gone.map((words) => [words, BALANCE.most])));
  }

  get gone(): number[] {
    return [...this.balances].filter(([, balance]) => balance >= BALANCE.gone).map(([words]) => words);
  }

  copy(): Rejections {
    return new Rejections(new Map(this.balances));
  }

  count(verdicts: readonly Verdict[]): void {
    for (const { words, isKept } of verdicts) {
      const balance = (this.balances.get(words) ?? 0) + (isKept ? -BALANCE.keep : 1);
      this.balances.set(words, Math.min(BALANCE.most, Math.max(BALANCE.least, balance)));
    }
  }
}
