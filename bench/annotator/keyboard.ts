// Mends a sentence by keys alone.
import type { Entity } from '../../server/core/annotation/annotations';
import { linkRow } from '../../server/editor/review/links';
import type { Action, DrawnEntity, DrawnItem, DrawnLink, Place } from '../../server/protocol';
import { extent, overlaps, type Range } from '../../server/core/text/span';
import { wordsOf } from '../../server/core/text/words';
import { rowsOf, type Choosing } from '../../src/arcs/choosing';
import { entityAt, isLink, itemsIn } from '../../src/arcs/items';
import { orderOf } from '../../src/arcs/keymap';
import { placeAfter } from '../../src/arcs/moves';
import { isContains, type DueLink, type Faults } from './faults';
import type { Value } from './gold';
import type { Purpose, Screen } from './screen';

const TIME_KEYS: Record<string, string> = { BEFORE: 'b', OVERLAP: 'o', AFTER: 'a', 'BEFORE/OVERLAP': 'shift+b' };
const MOVES = [...'1234567890jk'];

/** Undefined for a value that has no key of its own. */
export function keyFor({ name, value }: Value): string | undefined {
  return name === 'DocTimeRel' ? TIME_KEYS[value] : undefined;
}

/** Its row in the list of properties. */
export function valueRow({ name, value }: Value): string {
  return `${name}: ${value}`;
}

/** A label, a digit, or else the start of one of its words and arrow keys. */
function keysToChoose(choosing: Choosing, index: number): string[] {
  const { choices = [], labels } = choosing;
  const label = labels ? labels.get(index) : index < 9 && String(index + 1);
  if (label) return [...label];
  const words = choices[index].label.toLowerCase().match(/\b[a-z]+/g) ?? [];
  const ways = ['', ...words.flatMap((word) => [...word].map((_, i) => word.slice(0, i + 1)))].map((letters) => {
    const typed = [...(labels ? ' ' : ''), ...letters];
    const row = rowsOf({ ...choosing, labels: undefined, typed: typed.join('') }).indexOf(index);
    return row < 0 ? [] : [...typed, ...Array<string>(row).fill('down'), 'enter'];
  });
  return ways.filter((keys) => keys.length > 0).reduce((a, b) => (b.length < a.length ? b : a));
}

/** Takes the cheapest of the choices that will do. */
export function chooseRow(
  screen: Screen,
  purpose: Purpose,
  willDo: (choice: { label: string; range?: Range }) => boolean,
): Promise<void> {
  const choosing = screen.state.choosing as Choosing;
  const ways = (choosing.choices ?? []).flatMap((choice, index) =>
    willDo(choice) ? [keysToChoose(choosing, index)] : [],
  );
  return screen.press(purpose, ...ways.reduce((a, b) => (b.length < a.length ? b : a)));
}

export function chooseEntity(screen: Screen, { span }: DrawnEntity): Promise<void> {
  const { start, end } = extent(span);
  return chooseRow(screen, 'links', ({ range }) => range?.start === start && range.end === end);
}

function chooseLink(screen: Screen, { ref }: DueLink): Promise<void> {
  return chooseRow(screen, 'links', ({ label }) => label === linkRow(ref, screen.drawing.text));
}

export class KeyboardHand {
  private lastContainer?: string;

  constructor(private readonly screen: Screen) {}

  /** Mends the fault in focus, else the leftmost, those of entities first. False if there is none. */
  async mend(faults: Faults): Promise<boolean> {
    const { drawing, place } = this.screen.state;
    const items = itemsIn(drawing, faults.sentence);
    const focus = items.find(({ key }) => key === place.key);
    if (focus && (await this.mendItem(focus, faults))) return true;
    const [wrong, missing] = [faults.wrongEntities.at(0), faults.missingEntities.at(0)];
    if (wrong) return this.mendItem(wrong, faults);
    if (missing) return this.mark(missing).then(() => true);
    for (const item of items) if (await this.mendItem(item, faults)) return true;
    const due = faults.dueLinks.at(0);
    if (due) await this.link(due, faults);
    return due !== undefined;
  }

  private async mendItem(item: DrawnItem, faults: Faults): Promise<boolean> {
    const isWrong = (key: string): boolean => faults.wrongEntities.some((entity) => entity.key === key);
    if (isLink(item)) return !isWrong(item.source) && !isWrong(item.target) && this.mendLink(item, faults);
    if (!isWrong(item.key)) return this.mendValueOrContainer(item, faults);
    await this.mendEntity(item, faults.meantBy(item));
    return true;
  }

  /** The fewest keys after which the focus is where it is wanted. */
  private route(hasArrived: (place: Place) => boolean): string[] {
    const { drawing, place } = this.screen.state;
    const routes = new Map([[place.key, { place, keys: [] as string[] }]]);
    for (const { place: from, keys } of routes.values()) {
      if (hasArrived(from)) return keys;
      for (const key of MOVES) {
        const to = placeAfter((orderOf(key) as { action: Action }).action, drawing, from) as Place;
        if (!routes.has(to.key)) routes.set(to.key, { place: to, keys: [...keys, key] });
      }
    }
    throw new Error('No keys lead there.');
  }

  private routeTo(item: DrawnItem): string[] {
    return this.route(({ key }) => key === item.key);
  }

  /** Keys for an entity also work on a link into it. */
  private routeToEntity(entity: DrawnEntity): string[] {
    return this.route((place) => entityAt(this.screen.drawing, place) === entity);
  }

  private async cheapestOf(purpose: Purpose, ...ways: (readonly [route: string[], key: string])[]): Promise<void> {
    const [route, key] = ways.reduce((a, b) => (b[0].length < a[0].length ? b : a));
    await this.screen.press('moving', ...route);
    await this.screen.press(purpose, key);
  }

  private followsWords({ span }: Entity): boolean {
    const { text } = this.screen.drawing;
    const words = wordsOf(text, {
      start: Math.max(0, span[0].start - 40),
      end: Math.min(text.length, span[0].end + 40),
    });
    return (
      span.length === 1 &&
      words.some(({ start }) => start === span[0].start) &&
      words.some(({ end }) => end === span[0].end)
    );
  }

  private async mendEntity(wrong: DrawnEntity, meant: Entity | undefined): Promise<void> {
    const isResized = meant && this.followsWords(meant);
    await this.screen.press('moving', ...(isResized ? this.routeToEntity(wrong) : this.routeTo(wrong)));
    // X does not delete a confirmed item that the focus only fell on.
    if (wrong.confirmed) await this.screen.press('moving', 'escape');
    await (isResized ? this.resize(meant.span[0]) : this.screen.press('entities', 'x'));
  }

  private get range(): Range {
    const { drawing, place } = this.screen.state;
    const { start } = drawing.sentences[place.sentence];
    return place.selections?.at(-1) ?? extent(entityAt(drawing, place)?.span ?? [{ start, end: start }]);
  }

  private async resize(goal: Range): Promise<void> {
    while (this.range.start > goal.start) await this.screen.press('entities', ',');
    while (this.range.end < goal.end) await this.screen.press('entities', '.');
    while (this.range.start < goal.start) await this.screen.press('entities', 'shift+,');
    while (this.range.end > goal.end) await this.screen.press('entities', 'shift+.');
  }

  private async select(goal: Range): Promise<void> {
    const move = (key: string): Promise<void> => this.screen.press('moving', key);
    while (this.range.start > goal.start) await move('left');
    while (this.range.end <= goal.start) await move('right');
    while (this.range.end < goal.end) await move('shift+right');
    while (this.range.start < goal.start) await move('alt+shift+right');
    while (this.range.start > goal.start) await move('alt+shift+left');
    while (this.range.end > goal.end) await move('alt+left');
  }

  private async mark(entity: Entity): Promise<void> {
    const { screen } = this;
    const key = entity.type === 'EVENT' ? 'e' : 't';
    const taken = screen.drawing.items.flatMap((item) => (isLink(item) ? [] : item.span));
    const isFree = (word: Range): boolean =>
      overlaps(word, entity.span[0]) && !taken.some((range) => overlaps(range, word));
    if (
      this.followsWords(entity) &&
      wordsOf(screen.drawing.text, entity.span[0]).some((word) => /^\w/.test(word.text) && isFree(word))
    ) {
      await screen.press('entities', key);
      await chooseRow(screen, 'entities', ({ range }) => isFree(range as Range));
      return this.resize(entity.span[0]);
    }
    for (const [i, range] of entity.span.entries()) {
      if (i > 0) await screen.press('moving', 'space');
      await this.select(range);
    }
    await screen.press('entities', key);
  }

  private async mendValue(entity: DrawnEntity, due: Value, faults: Faults): Promise<void> {
    const key = keyFor(due);
    await this.cheapestOf('values', [this.routeToEntity(entity), key ?? 'p']);
    if (!key) await chooseRow(this.screen, 'values', ({ label }) => label === valueRow(due));
    else if (faults.gainOfRepeating(entity, due.value) > 0) await this.screen.press('values', 'd');
  }

  private async mendValueOrContainer(entity: DrawnEntity, faults: Faults): Promise<boolean> {
    const value = faults.valueDueOn(entity);
    if (value) return this.mendValue(entity, value, faults).then(() => true);
    const due = faults.dueLinks.find(({ ref, target }) => isContains(ref) && target === entity);
    const takesItsPlace = (link: DrawnLink): boolean => link.target === entity.key || faults.dueOnPairOf(link) === due;
    if (!due || faults.wrongLinks.some(takesItsPlace)) return false;
    await this.screen.press('moving', ...this.routeTo(entity));
    const rest = faults.entities.slice(faults.entities.indexOf(entity));
    if (due.source.key === this.lastContainer && faults.gainOfRun(due.source, rest) > 1)
      await this.screen.press('links', 'shift+g');
    else await this.contain(due.source);
    return true;
  }

  private async mendLink(link: DrawnLink, faults: Faults): Promise<boolean> {
    if (!faults.wrongLinks.includes(link)) return false;
    const target = faults.entities.find(({ key }) => key === link.target);
    const [onPair, due] = [faults.dueOnPairOf(link), faults.dueIntoTargetOf(link)];
    const into = this.screen.drawing.items
      .filter(isLink)
      .filter((each) => each.target === link.target && each.type === 'CONTAINS' && !each.confirmed);
    if (onPair?.ref.type === link.type) await this.cheapestOf('links', [this.routeTo(link), 'f']);
    else if (onPair) {
      await this.cheapestOf('links', [this.routeTo(link), 'r']);
      await chooseLink(this.screen, onPair);
    } else if (faults.isAllWrong(link))
      await this.cheapestOf(
        'links',
        [this.routeTo(link), 'shift+x'],
        ...faults.entities
          .filter(({ key }) => key === link.source)
          .map((source) => [this.routeTo(source), 'shift+x'] as const),
      );
    else if (due && target && isContains(link)) {
      await this.screen.press('moving', ...this.routeTo(link));
      await this.contain(due.source);
    } else {
      const canTakeOut = target && into.includes(link) && into.every((each) => faults.wrongLinks.includes(each));
      await this.cheapestOf(
        'links',
        [this.routeTo(link), 'x'],
        ...(canTakeOut ? [[this.routeTo(target), 'shift+i'] as const] : []),
      );
    }
    return true;
  }

  private async contain(container: DrawnEntity): Promise<void> {
    if (container.key === this.lastContainer) return this.screen.press('links', 'g');
    await this.screen.press('links', 'i');
    await chooseEntity(this.screen, container);
    this.lastContainer = container.key;
  }

  /** With L, from the end that is in this sentence, or the target if both are. */
  private async link(due: DueLink, { sentence }: Faults): Promise<void> {
    const [here, other] = due.target.sentence === sentence ? [due.target, due.source] : [due.source, due.target];
    await this.cheapestOf('links', [this.routeToEntity(here), 'l']);
    await chooseEntity(this.screen, other);
    await chooseLink(this.screen, due);
  }
}
