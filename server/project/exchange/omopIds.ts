// OMOP's ids are whole numbers.
import { LARGEST_ID } from '../../core/history/termsTable';

/** An id that is one already is kept, unless another has the same number, as "7" and "007" do. The rest get free numbers. */
export function numbered(ids: readonly string[]): Map<string, number> {
  const all = [...new Set(ids)];
  const isWhole = (id: string): boolean => /^\d+$/.test(id) && Number(id) <= LARGEST_ID;
  const owners = new Map(
    all
      .filter(isWhole)
      .sort((a, b) => b.length - a.length)
      .map((id) => [Number(id), id]),
  );
  // A number below the highest may be that of a record which this project lacks.
  let next = [...owners.keys()].reduce((highest, number) => Math.max(highest, number), 0);
  const free = (): number => {
    do next = (next % LARGEST_ID) + 1;
    while (owners.has(next));
    return next;
  };
  return new Map(all.map((id) => [id, owners.get(Number(id)) === id ? Number(id) : free()]));
}
