import { pointRelations, type Ends } from './linkTypes';

/** Temporal closure as anaforatools computes it: every link type counts, and cycles are not rejected. */
export class Closure {
  /** For each point, `<point` or `=point` for every one that follows it directly. */
  private readonly steps = new Map<string, Set<string>>();
  private readonly ranks: ReadonlyMap<string, number>;

  constructor(links: Iterable<Ends>) {
    for (const link of links) {
      for (const entity of [link.source, link.target]) this.connect(`s${entity}`, `<e${entity}`);
      for (const [a, relation, b] of pointRelations(link)) {
        this.connect(a, relation + b);
        if (relation === '=') this.connect(b, `=${a}`);
      }
    }
    this.ranks = this.rank();
  }

  has(link: Ends): boolean {
    const relations = pointRelations(link);
    return relations.length > 0 && relations.every(([a, relation, b]) => this.reaches(a, relation + b));
  }

  private connect(from: string, step: string): void {
    this.steps.set(from, (this.steps.get(from) ?? new Set<string>()).add(step));
  }

  /** A topological order, by Kahn's method. Points in or after a cycle get no rank. */
  private rank(): Map<string, number> {
    const waitsFor = new Map<string, number>();
    for (const steps of this.steps.values()) {
      for (const step of steps) waitsFor.set(step.slice(1), (waitsFor.get(step.slice(1)) ?? 0) + 1);
    }
    const ordered = [...this.steps.keys()].filter((point) => !waitsFor.has(point));
    for (const point of ordered) {
      for (const step of this.steps.get(point) ?? []) {
        const left = (waitsFor.get(step.slice(1)) ?? 0) - 1;
        waitsFor.set(step.slice(1), left);
        if (left === 0) ordered.push(step.slice(1));
      }
    }
    return new Map(ordered.map((point, rank) => [point, rank]));
  }

  /** By a path of at least one step. Remembering paths would take quadratic memory, so ranks cut the search short. */
  private reaches(from: string, goal: string): boolean {
    const rankOf = (point: string): number => this.ranks.get(point) ?? Infinity;
    const limit = rankOf(goal.slice(1));
    if (this.steps.get(from)?.has(goal)) return true;
    if (rankOf(from) > limit) return false;
    const found = new Set(this.steps.get(from));
    for (const state of found) {
      if (found.has(goal)) return true;
      if (rankOf(state.slice(1)) > limit) continue;
      for (const step of this.steps.get(state.slice(1)) ?? [])
        found.add(step[0] === '<' ? step : state[0] + step.slice(1));
    }
    return false;
  }
}
