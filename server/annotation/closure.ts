import { pointRelations, type Ends } from './order';

/** Temporal closure as anaforatools computes it: every link type counts, and cycles are not rejected. */
export class Closure {
  private readonly edges = new Map<string, { point: string; strict: boolean }[]>();

  constructor(links: Iterable<Ends>) {
    for (const link of links) {
      for (const entity of [link.source, link.target]) this.connect(`s${entity}`, `e${entity}`, true);
      for (const [a, relation, b] of pointRelations(link)) {
        this.connect(a, b, relation === '<');
        if (relation === '=') this.connect(b, a, false);
      }
    }
  }

  has(link: Ends): boolean {
    const relations = pointRelations(link);
    return relations.length > 0 && relations.every(([a, relation, b]) => this.reaches(a, relation + b));
  }

  private connect(from: string, point: string, strict: boolean): void {
    const edges = this.edges.get(from) ?? [];
    edges.push({ point, strict });
    this.edges.set(from, edges);
  }

  /** `goal` is `<point` or `=point`, by a path of at least one step. Remembering paths would take quadratic memory. */
  private reaches(from: string, goal: string): boolean {
    const found = new Set((this.edges.get(from) ?? []).map(({ point, strict }) => (strict ? '<' : '=') + point));
    for (const state of found) {
      if (found.has(goal)) return true;
      for (const { point, strict } of this.edges.get(state.slice(1)) ?? [])
        found.add((strict ? '<' : state[0]) + point);
    }
    return false;
  }
}
