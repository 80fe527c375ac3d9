import { baseType, strictEdges, type Ends } from './linkTypes';

/** For each point, its neighbours in one direction, by the link that says so. An entity's own two ends need none. */
class Neighbours<L> {
  private readonly byPoint = new Map<string, Map<L | undefined, string>>();

  /** `from` is the end of an entity that leads to its other one. */
  constructor(private readonly from: 's' | 'e') {}

  of(point: string): Map<L | undefined, string> {
    let neighbours = this.byPoint.get(point);
    if (!neighbours) {
      neighbours = new Map();
      if (point[0] === this.from) neighbours.set(undefined, (this.from === 's' ? 'e' : 's') + point.slice(1));
      this.byPoint.set(point, neighbours);
    }
    return neighbours;
  }

  /** Breadth first, since a Set's iterator visits what is added during the loop. */
  *walk(start: string): Generator<{ from: string; link?: L; point: string }, void> {
    const reached = new Set([start]);
    for (const from of reached) {
      for (const [link, point] of this.of(from)) {
        if (!reached.has(point)) yield { from, link, point };
        reached.add(point);
      }
    }
  }
}

/** What a set of links says about the order of start and end points. */
export class TimeOrder<L extends Ends = Ends> {
  private readonly later = new Neighbours<L>('s');
  private readonly earlier = new Neighbours<L>('e');

  constructor(links: Iterable<L> = []) {
    for (const link of links) this.add(link);
  }

  add(link: L): void {
    for (const [a, b] of strictEdges(link)) {
      this.later.of(a).set(link, b);
      this.earlier.of(b).set(link, a);
    }
  }

  remove(link: L): void {
    for (const [a, b] of strictEdges(link)) {
      this.later.of(a).delete(link);
      this.earlier.of(b).delete(link);
    }
  }

  implies(link: Ends): boolean {
    const edges = strictEdges(link);
    return baseType(link.type) === link.type && edges.length > 0 && edges.every(([a, b]) => this.precedes(a, b));
  }

  /** The entities that start after this one has ended. */
  after(entity: string): Set<string> {
    const points = [...this.later.walk(`e${entity}`)].map(({ point }) => point);
    return new Set(points.filter((point) => point[0] === 's').map((point) => point.slice(1)));
  }

  /** The shortest chain of links that rules this one out. It is empty for a link from an entity to itself. */
  contradiction(link: Ends): L[] | undefined {
    if (link.source === link.target) return [];
    const refuted = strictEdges(link).find(([a, b]) => this.precedes(b, a));
    return refuted && this.chain(refuted[1], refuted[0]);
  }

  /** Searches from both ends in turn, so that a long chain or a large container on one side costs nothing. */
  private precedes(a: string, b: string): boolean {
    if (a === b) return true;
    const backwards = this.earlier.walk(b);
    for (const { point } of this.later.walk(a)) {
      if (point === b) return true;
      const step = backwards.next();
      if (step.done || step.value.point === a) return !step.done;
    }
    return false;
  }

  private chain(from: string, to: string): L[] {
    const steps = new Map<string, { from: string; link?: L }>();
    for (const step of this.later.walk(from)) {
      steps.set(step.point, step);
      if (step.point === to) break;
    }
    const links: L[] = [];
    for (let step = steps.get(to); step; step = steps.get(step.from)) if (step.link) links.push(step.link);
    return links.reverse();
  }
}
