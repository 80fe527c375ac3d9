// From the rows of a terms file to its terms. Rows are counted as a spreadsheet counts them.
import { Refusal } from '../base/refusal';
import { KINDS, termKey, Terms, type Concept } from './terms';

export const TERM_COLUMNS = ['term', 'concept', 'kind', 'code', 'parts'] as const;

export type TermRow = Readonly<Record<(typeof TERM_COLUMNS)[number], string>> & { readonly number: number };

/** OMOP's ids are 32-bit integers. */
export const LARGEST_ID = 2 ** 31 - 1;

const conceptOf = ({ term, concept }: TermRow): string => (concept || term).replace(/\s+/g, ' ');

function cleaned(row: TermRow): TermRow {
  const [kind, code] = [row.kind.toLowerCase(), row.code.replace(/\.0$/, '')];
  if (!termKey(row.term)) throw new Refusal(`row ${row.number} has no term`);
  if (kind && !KINDS.some((each) => each === kind))
    throw new Refusal(`the kind in row ${row.number} is none of ${KINDS.join(', ')}`);
  if (!/^\d*$/.test(code) || Number(code) > LARGEST_ID)
    throw new Refusal(`the code in row ${row.number} is no OMOP concept id, which is a whole number`);
  const parts = row.parts.split(/;|,\s/).map(termKey).filter(Boolean).sort().join(';');
  return { ...row, kind, code, parts };
}

/** Throws a `Refusal` whose message is the end of a sentence. */
export function termsFrom(rows: readonly TermRow[]): Terms {
  const [byTerm, byConcept] = [new Map<string, TermRow>(), new Map<string, TermRow>()];
  for (const row of rows.map(cleaned)) {
    const [key, earlier] = [termKey(conceptOf(row)), byTerm.get(termKey(row.term))];
    if (earlier && termKey(conceptOf(earlier)) !== key)
      throw new Refusal(`row ${row.number} puts the term of row ${earlier.number} under another concept`);
    const first = byConcept.get(key) ?? row;
    const differing = (['kind', 'code', 'parts'] as const).find(
      (name) => first[name] && row[name] && first[name] !== row[name],
    );
    if (differing) throw new Refusal(`row ${row.number} gives its concept another ${differing} than an earlier row`);
    byTerm.set(termKey(row.term), earlier ?? row);
    const number = !first.parts && row.parts ? row.number : first.number;
    byConcept.set(key, {
      ...first,
      number,
      kind: first.kind || row.kind,
      code: first.code || row.code,
      parts: first.parts || row.parts,
    });
  }

  // A part may be named by any of its terms.
  const keyOfPart = (part: string): string =>
    byConcept.has(part) || !byTerm.has(part) ? part : termKey(conceptOf(byTerm.get(part) as TermRow));
  const concepts = new Map<string, Concept>();
  for (const [key, row] of byConcept) {
    const parts = new Set<string>([key]);
    for (const whole of parts) {
      for (const part of (byConcept.get(whole)?.parts.split(';') ?? []).filter(Boolean).map(keyOfPart)) {
        if (part === key) throw new Refusal(`the regimen in row ${row.number} holds itself`);
        parts.add(part);
      }
    }
    const names = [...parts]
      .slice(1)
      .flatMap((part) => (byConcept.has(part) ? conceptOf(byConcept.get(part) as TermRow) : []));
    concepts.set(key, { name: conceptOf(row), kind: row.kind as Concept['kind'], code: row.code, parts: names });
  }
  const terms = [...byTerm.values()].map((row) => ({
    words: row.term,
    concept: concepts.get(termKey(conceptOf(row))) as Concept,
  }));
  return new Terms(
    terms,
    rows.some(({ concept }) => concept),
  );
}
