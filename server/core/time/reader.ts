// Gives a note its date and each of its times a value, and finds the confirmed values that the note's date has outdated.
import { entityKey, isTime, type EntityKey } from '../annotation/annotations';
import { DOCUMENT, type Dated, type Decisions } from '../annotation/work';
import { spanText } from '../text/span';
import { hasThreeNumbers, ORDERS, type DateOrder } from './calendar';
import { Counter, type Reading } from './counter';
import { readAlone, tableDay, type Dating } from './dating';
import { readExpression } from './expression';
import { docTimeOf, namesDay } from './header';
import type { Wording } from './meaning';
import { resolve } from './resolve';
import { placeTimes, type PlacedTime, type Story, type ToldTime } from './story';
import { dayOf, NO_VALUE, periodOf } from './value';

export { readAlone, type Dating };

export interface Readings {
  readonly times: ReadonlyMap<EntityKey, Reading>;
  /** A day. */
  readonly documentDate?: string;
  readonly order: DateOrder;
  /** The dates that are written in another order than the project's. */
  readonly misordered: readonly EntityKey[];
  /** The dates that could be in either order, in a project whose notes.csv has the day first. */
  readonly ambiguous: readonly EntityKey[];
  readonly isTableDateUnread: boolean;
  /** Set where the note gives itself another date than notes.csv does. */
  readonly rivalDate?: { readonly key: EntityKey; readonly isUsed: boolean };
  /** The times whose stored value followed from another date or order than the note's now. `times` has them as suggestions. */
  readonly outdated: readonly EntityKey[];
  /** What the confirmed values rest on, for the next edit to record. */
  readonly dated: Dated;
}

type Decided = Pick<Decisions, 'anchors' | 'rejectedEntities' | 'dated'>;

const isDateIn = (wording: Wording, order: DateOrder): boolean => readExpression(wording, order)?.kind === 'date';
const keyOf = ({ entity }: PlacedTime): EntityKey => entity.key;

class NoteReader {
  private readonly placed: readonly PlacedTime[];
  private readonly inTable?: string;
  /** The words of the note's own date: its DOCTIME's, or else those of a header which nobody rejected. */
  private readonly own?: { readonly key: EntityKey; readonly words: string; readonly confirmed?: boolean };

  constructor(
    private readonly story: Story,
    private readonly dating: Dating,
    private readonly decided: Decided,
  ) {
    this.placed = story.entities.some(({ type }) => isTime(type)) ? placeTimes(story) : [];
    this.inTable = tableDay(dating);
    const marked = this.placed.map(({ entity }) => entity).filter(({ type }) => type === 'DOCTIME');
    const docTime = marked.find(({ confirmed }) => confirmed) ?? marked.at(0);
    const mention = docTime ?? docTimeOf(story.text, dating);
    const key = mention && entityKey(mention);
    if (key && !decided.rejectedEntities.some(({ entity }) => entity === key))
      this.own = { key, words: spanText(mention.span, story.text), confirmed: docTime?.confirmed };
  }

  readings(): Readings {
    const { dating, placed, own, inTable } = this;
    const misordered = placed.filter(
      ({ wording }) =>
        hasThreeNumbers(wording.words) &&
        !isDateIn(wording, dating.order ?? 'month-first') &&
        isDateIn(wording, 'doubtful'),
    );
    const isHeaderMisordered = own && !readAlone(own.words, 'month-first') && readAlone(own.words, 'day-first');
    const isDoubtful = misordered.length > 0 || isHeaderMisordered || dating.isTableDoubtful || dating.problem;
    const order = dating.order ?? (isDoubtful ? 'doubtful' : 'month-first');
    const ambiguous = placed.filter(
      ({ wording }) =>
        order === 'doubtful' &&
        misordered.length === 0 &&
        !dating.problem &&
        isDateIn(wording, 'month-first') &&
        !isDateIn(wording, order),
    );

    const asStored = this.count(order);
    const then = this.decided.dated;
    // Where the project's files cannot be read, or give no date, nothing says that the date has changed.
    const now = (dating.problem ? then : undefined) ?? {
      date: asStored.documentDate ?? then?.date,
      order: dating.order ?? 'month-first',
    };
    const outdated = then && (then.date !== now.date || then.order !== now.order) ? this.outdated(then, now.order) : [];
    const counter = outdated.length > 0 ? this.count(order, outdated) : asStored;
    const [times, { documentDate }] = [counter.readAll(), counter];
    const unsure = counter.times.filter(
      (time) => (then?.unsure.includes(keyOf(time)) ?? true) && this.mayBeOutdated(time, counter.read(time)),
    );
    const ownDay = own && dayOf(times.get(own.key)?.confirmed ? times.get(own.key)?.value : undefined);
    const isRival = own && inTable && !(ownDay ? ownDay === inTable : namesDay(own.words, inTable, dating));
    return {
      times,
      documentDate,
      order,
      misordered: misordered.map(keyOf),
      ambiguous: ambiguous.map(keyOf),
      isTableDateUnread: dating.tableDate !== undefined && !inTable && !(own?.confirmed && documentDate),
      rivalDate: isRival ? { key: own.key, isUsed: documentDate !== inTable } : undefined,
      outdated,
      dated: {
        date: dating.problem ? now.date : (documentDate ?? now.date),
        order: now.order,
        unsure: unsure.map(keyOf),
      },
    };
  }

  /** The document's date is that of a confirmed DOCTIME, else that of notes.csv, else the one that the note suggests. */
  private count(order: DateOrder, reopened?: readonly EntityKey[]): Counter {
    const { own, inTable } = this;
    const counter = new Counter(this.story, this.placed, order, this.decided.anchors, reopened);
    counter.documentDate = inTable;
    const docTime = counter.times.find((time) => keyOf(time) === own?.key);
    const ownDay = own && dayOf(docTime ? counter.read(docTime).value : readAlone(own.words, order));
    counter.documentDate = own?.confirmed ? (ownDay ?? inTable) : (inTable ?? ownDay);
    return counter;
  }

  /** A value that differs from what the reader gave then was typed, and stays. */
  private outdated(then: Dated, order: Dated['order']): EntityKey[] {
    const counter = new Counter(this.story, this.placed, then.order, this.decided.anchors);
    counter.documentDate = then.date;
    const before = [...counter.readAll()].filter(([, { confirmed, value, read }]) => confirmed && value === read);
    const recounter = this.count(
      order,
      before.map(([key]) => key),
    );
    recounter.documentDate ??= then.date;
    const after = recounter.readAll();
    return before.filter(([key, { value }]) => after.get(key)?.value !== value).map(([key]) => key);
  }

  /** For a file that does not say what its values rest on: whether another date or order would explain this one. */
  private mayBeOutdated({ wording, expression }: ToldTime, { confirmed, value, read, anchor }: Reading): boolean {
    if (!confirmed || !read || value === read || value === NO_VALUE || value?.length !== read.length) return false;
    // Another year for "March 4" is what people most often type, and casts no doubt.
    if (expression?.kind !== 'date') return anchor === DOCUMENT && periodOf(read) !== undefined;
    return ORDERS.some((order) => {
      const other = readExpression(wording, order);
      return other?.kind === 'date' && resolve(other, { anchor: periodOf(read) }) === value;
    });
  }
}

export function readTimes(story: Story, dating: Dating, decided: Decided): Readings {
  return new NoteReader(story, dating, decided).readings();
}
