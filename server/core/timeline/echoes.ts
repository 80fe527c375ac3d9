// "Started last Thursday", pasted into a note four months later, is not a second start.
import type { Statement } from './statements';

/** "Given today", in each cycle's note, is a new dose. */
function isOfItsDay({ relation, start, end, source: { written } }: Statement): boolean {
  return relation === 'contains-1' && written !== undefined && start >= +written.start && end <= +written.end;
}

/**
 * Gives each note's statements again. One that was copied forward has the date that it had where it was first written,
 * unless a person has confirmed another.
 */
export function withoutEchoes(notes: readonly (readonly Statement[])[]): Statement[][] {
  const day = ({ source }: Statement): number => Number(source.written?.start ?? Infinity);
  const firsts = new Map<string, Statement>();
  for (const told of notes.flat()) {
    const first = firsts.get(told.wording);
    if (!first || day(told) < day(first)) firsts.set(told.wording, told);
  }
  return notes.map((statements) =>
    statements.map((told) => {
      const first = firsts.get(told.wording) as Statement;
      if (day(first) === day(told) || first.value === told.value || told.dateConfirmed || isOfItsDay(told)) return told;
      const { value, start, end, planned, conflicts } = first;
      return { ...told, value, start, end, planned, conflicts };
    }),
  );
}
