// Mends a sentence by pointer, with a key where that does as well.
import { entityKey, type Entity } from '../../server/core/annotation/annotations';
import type { DrawnEntity, DrawnLink } from '../../server/protocol';
import { extent, overlaps, type Range } from '../../server/core/text/span';
import { wordsOf } from '../../server/core/text/words';
import { isLink, itemOf } from '../../src/arcs/items';
import type { DueLink, Faults } from './faults';
import { chooseContains, chooseEntity } from './keyboard';
import type { Screen } from './screen';

export class PointerHand {
  constructor(private readonly screen: Screen) {}

  /** Mends one fault, those of entities first. False if there is none. */
  async mend(faults: Faults): Promise<boolean> {
    const { wrongEntities, missingEntities, wrongLinks, dueLinks } = faults;
    const untimely = faults.entities.find((entity) => faults.timeDueOn(entity));
    if (wrongEntities.length > 0) await this.mendEntity(wrongEntities[0], faults.meantBy(wrongEntities[0]));
    else if (missingEntities.length > 0) await this.markNext(faults);
    else if (untimely) await this.mendTime(untimely, faults);
    else if (wrongLinks.length > 0) await this.mendLink(wrongLinks[0], faults);
    else if (dueLinks.length > 0) await this.link(dueLinks[0], faults);
    else return false;
    return true;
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
      gold.links.filter(({ target }) => target === entityKey(entity)).map(({ source }) => source);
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
    await screen.press('entities', entity.type === 'EVENT' ? 'e' : 't');
  }

  private async mendTime(entity: DrawnEntity, faults: Faults): Promise<void> {
    const value = faults.timeDueOn(entity) as string;
    await this.screen.choose('docTimeRel', entity, { name: 'setValue', property: 'DocTimeRel', value });
    if (faults.gainOfRepeating(entity, value) > 0) await this.screen.press('docTimeRel', 'd');
  }

  private async mendLink(link: DrawnLink, faults: Faults): Promise<void> {
    const { screen } = this;
    const due = faults.dueLinks.find(({ target }) => target.key === link.target);
    if (faults.isReversed(link)) await screen.choose('links', link, { name: 'reverse' });
    else if (due) await screen.drag('links', screen.pointOn(link), screen.pointOn(due.source));
    else if (faults.isAllWrong(link)) await screen.choose('links', link, { name: 'rejectContainer' });
    else await screen.rightClick('links', link);
  }

  private async link(due: DueLink, faults: Faults): Promise<void> {
    const { screen } = this;
    const { source } = due;
    // Where the gold has a link both ways, a drag would only reverse the first.
    if (faults.links.some((link) => link.source === due.target.key && link.target === source.key)) {
      await screen.click('moving', source);
      await screen.press('links', 'l');
      await chooseEntity(screen, due.target);
      return chooseContains(screen, due);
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
    const made = itemOf(screen.drawing, screen.state.place.key);
    if (!made || !isLink(made) || made.type === 'CONTAINS') return;
    await screen.press('links', 'r');
    await chooseContains(screen, due);
  }
}
