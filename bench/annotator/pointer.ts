// Mends a sentence by pointer, with a key where that does as well.
import { entityKey, type Entity } from '../../server/core/annotation/annotations';
import { linkRow } from '../../server/editor/review/links';
import type { DrawnEntity, DrawnItem, DrawnLink } from '../../server/protocol';
import { extent, overlaps, type Range } from '../../server/core/text/span';
import { wordsOf } from '../../server/core/text/words';
import { entityAt, linkBetween } from '../../src/arcs/items';
import { isContains, type DueLink, type Faults } from './faults';
import type { Value } from './gold';
import { chooseEntity, keyFor, valueRow } from './keyboard';
import type { Purpose, Screen } from './screen';

const MARKING_KEYS: Partial<Record<string, string>> = { EVENT: 'e', TIMEX3: 't' };

export class PointerHand {
  constructor(private readonly screen: Screen) {}

  /** Mends one fault, a value in focus or else those of entities first. False if there is none. */
  async mend(faults: Faults): Promise<boolean> {
    const { wrongEntities, missingEntities, wrongLinks, dueLinks } = faults;
    const [focus, misvalued] = [this.focus, faults.entities.filter((entity) => faults.valueDueOn(entity))];
    if (focus && misvalued.includes(focus)) await this.mendValue(focus, faults);
    else if (wrongEntities.length > 0) await this.mendEntity(wrongEntities[0], faults.meantBy(wrongEntities[0]));
    else if (missingEntities.length > 0) await this.markNext(faults);
    else if (misvalued.length > 0) await this.mendValue(misvalued[0], faults);
    else if (wrongLinks.length > 0) await this.mendLink(wrongLinks[0], faults);
    else if (dueLinks.length > 0) await this.link(dueLinks[0], faults);
    else return false;
    return true;
  }

  private get focus(): DrawnEntity | undefined {
    return entityAt(this.screen.drawing, this.screen.state.place);
  }

  /** A click and a key are as many actions as a click and the button that it opens. */
  private async pressOn(purpose: Purpose, item: DrawnItem, key: string): Promise<void> {
    const { screen } = this;
    if (screen.state.place.key !== item.key) await screen.click('moving', item);
    await screen.press(purpose, key);
  }

  private async mendEntity(wrong: DrawnEntity, meant: Entity | undefined): Promise<void> {
    const { screen } = this;
    if (!meant) return screen.rightClick('entities', wrong);
    const [goal] = meant.span;
    const edge = goal.start === wrong.span[0].start ? 'end' : 'start';
    await screen.drag(
      'entities',
      screen.pointOnEdge(wrong, edge),
      screen.pointAt(edge === 'start' ? goal.start : goal.end - 1),
      { byCharacter: true },
    );
  }

  private isOnePlainWord({ span }: Entity, { shown }: Faults): boolean {
    const { text, sentences } = this.screen.drawing;
    const [range] = span;
    const sentence = sentences.find((each) => overlaps(each, range)) as Range;
    const isWord = wordsOf(text, sentence).some(
      (word) => word.start === range.start && word.end === range.end && /^\w/.test(word.text),
    );
    return span.length === 1 && isWord && ![...shown.values()].some((entity) => overlaps(extent(entity.span), range));
  }

  /** A word whose container is there is marked and linked by one drag, so containers come first. */
  private async markNext(faults: Faults): Promise<void> {
    const { screen } = this;
    const { missingEntities, gold, shown } = faults;
    const sourcesOf = (entity: Entity): string[] =>
      gold.links.filter((link) => isContains(link) && link.target === entityKey(entity)).map(({ source }) => source);
    const waits = (entity: Entity): boolean =>
      missingEntities.some((other) => sourcesOf(entity).includes(entityKey(other)));
    const entity = missingEntities.find((each) => !waits(each)) ?? missingEntities[0];
    const container = sourcesOf(entity)
      .flatMap((key) => shown.get(key) ?? [])
      .find(({ sentence }) => sentence <= faults.sentence);
    const point = screen.pointAt(entity.span[0].start);
    if (entity.type === 'EVENT' && this.isOnePlainWord(entity, faults)) {
      return container
        ? screen.drag('entities', screen.pointOn(container), point)
        : screen.doubleClick('entities', point);
    }
    for (const { start, end } of entity.span)
      await screen.drag('entities', screen.pointAt(start), screen.pointAt(end - 1), { byCharacter: true, adds: true });
    const key = MARKING_KEYS[entity.type];
    await screen.press('entities', key ?? 'm');
    if (!key) await screen.pick('entities', entity.type);
  }

  private async mendValue(entity: DrawnEntity, faults: Faults): Promise<void> {
    const { screen } = this;
    const due = faults.valueDueOn(entity) as Value;
    const key = keyFor(due);
    const isInMenu = screen.drawing.menus[entity.type].flat().some(({ name }) => name === due.name);
    const hasMenu = isInMenu && screen.layout.rowOf.get(entity.key)?.labels.some((label) => label.entity === entity);
    if (key) {
      await (this.focus === entity ? screen.press('values', key) : this.pressOn('values', entity, key));
      if (faults.gainOfRepeating(entity, due.value) > 0) await screen.press('values', 'd');
    } else if (hasMenu)
      await screen.choose('values', entity, { name: 'setValue', property: due.name, value: due.value });
    else {
      await this.pressOn('values', entity, 'p');
      await screen.pick('values', valueRow(due));
    }
  }

  private async mendLink(link: DrawnLink, faults: Faults): Promise<void> {
    const { screen } = this;
    const [onPair, due] = [faults.dueOnPairOf(link), faults.dueIntoTargetOf(link)];
    if (onPair?.ref.type === link.type)
      await screen.drag('links', screen.pointOn(onPair.source), screen.pointOn(onPair.target));
    else if (onPair) {
      await this.pressOn('links', link, 'r');
      await screen.pick('links', linkRow(onPair.ref, screen.drawing.text));
    } else if (due) await screen.drag('links', screen.pointOn(link), screen.pointOn(due.source));
    else if (faults.isAllWrong(link)) await this.pressOn('links', link, 'shift+x');
    else await screen.rightClick('links', link);
  }

  /** A dragged link that comes out with another type is a wrong link, and is mended next. */
  private async link(due: DueLink, faults: Faults): Promise<void> {
    const { screen } = this;
    const { source } = due;
    // Where the gold has two links on a pair, a drag would only accept or reverse the first.
    if (linkBetween(screen.drawing, source.key, due.target.key)) {
      await this.pressOn('links', source, 'l');
      await chooseEntity(screen, due.target);
      return screen.pick('links', linkRow(due.ref, screen.drawing.text));
    }
    const all = [...faults.shown.values()];
    const gainUpTo = (last: DrawnEntity): number => {
      const [from, to] = [all.indexOf(source), all.indexOf(last)].sort((a, b) => a - b);
      return faults.gainOfRun(source, all.slice(from, to + 1));
    };
    const last = faults.dueLinks
      .filter((each) => each.source === source)
      .map(({ target }) => target)
      .reduce((a, b) => (gainUpTo(b) > gainUpTo(a) ? b : a));
    if (gainUpTo(last) > 1) return screen.drag('links', screen.pointOn(source), screen.pointOn(last), { run: true });

    await screen.drag('links', screen.pointOn(source), screen.pointOn(due.target));
  }
}
