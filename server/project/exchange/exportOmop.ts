// Tables of the OMOP Common Data Model 5.4, described in docs/history.md.
import { version } from '../../../package.json';
import { isTime } from '../../core/annotation/annotations';
import { addTo, groupBy } from '../../core/base/collections';
import { csv } from '../../core/base/csv';
import { plural } from '../../core/base/plural';
import { matchesAt, quoteOf } from '../../core/history/claims';
import { isoDay, type Bound, type Course } from '../../core/history/course';
import { coursesOf } from '../../core/history/courses';
import { historyOf, readNote, type ReadNote } from '../../core/history/history';
import type { Terms } from '../../core/history/terms';
import { extent, spanText } from '../../core/text/span';
import { hasHappened, standingOf } from '../../core/timeline/standing';
import type { ViewedNote } from '../../core/timeline/statements';
import { TERMS_FILE, termsOf } from '../files/termsFile';
import { saveTables } from './exportFiles';
import type { ExportJob, PlannedTask, Writer, Written } from './exportPlan';
import { numbered } from './omopIds';

/** Every column, in the standard's order, so that a table can be loaded by position. */
const COLUMNS = {
  note_nlp: `note_nlp_id note_id section_concept_id snippet offset lexical_variant note_nlp_concept_id note_nlp_source_concept_id
    nlp_system nlp_date nlp_datetime term_exists term_temporal term_modifiers`,
  drug_exposure: `drug_exposure_id person_id drug_concept_id drug_exposure_start_date drug_exposure_start_datetime
    drug_exposure_end_date drug_exposure_end_datetime verbatim_end_date drug_type_concept_id stop_reason refills quantity days_supply
    sig route_concept_id lot_number provider_id visit_occurrence_id visit_detail_id drug_source_value drug_source_concept_id
    route_source_value dose_unit_source_value`,
  procedure_occurrence: `procedure_occurrence_id person_id procedure_concept_id procedure_date procedure_datetime procedure_end_date
    procedure_end_datetime procedure_type_concept_id modifier_concept_id quantity provider_id visit_occurrence_id visit_detail_id
    procedure_source_value procedure_source_concept_id modifier_source_value`,
  condition_occurrence: `condition_occurrence_id person_id condition_concept_id condition_start_date condition_start_datetime
    condition_end_date condition_end_datetime condition_type_concept_id condition_status_concept_id stop_reason provider_id
    visit_occurrence_id visit_detail_id condition_source_value condition_source_concept_id condition_status_source_value`,
  ids: 'field id source',
};

type Table = keyof typeof COLUMNS;
type Row = Readonly<Record<string, string | number | undefined>>;

const BY_KIND = {
  drug: { table: 'drug_exposure', start: 'drug_exposure_start_date', end: 'drug_exposure_end_date' },
  procedure: { table: 'procedure_occurrence', start: 'procedure_date', end: 'procedure_end_date' },
  condition: { table: 'condition_occurrence', start: 'condition_start_date', end: 'condition_end_date' },
} as const;

/** The type concept "NLP". */
const FROM_TEXT = 32858;
const TENSES: Readonly<Record<string, string>> = {
  BEFORE: 'past',
  OVERLAP: 'present',
  'BEFORE/OVERLAP': 'present',
  AFTER: 'future',
};

/** Within a column's length, also once `csv` has added its apostrophes. */
function cut(text: string, length: number): string {
  const characters = [...text].slice(0, length - 1);
  return characters.slice(0, length - 1 - characters.filter((sign) => ';|'.includes(sign)).length).join('');
}

const exactDay = ({ value, min, max }: Bound): string => (value && min === max ? isoDay(min) : '');

function whyLeftOut({ isConfirmed, status, concept, start, end, conflicts }: Course): string | undefined {
  if (status !== 'happened') return 'planned or not done';
  if (!isConfirmed) return 'not confirmed';
  if (conflicts.length > 0) return 'with a conflict';
  if (!concept.code || !concept.kind) return `without a code or a kind in ${TERMS_FILE}`;
  if (!exactDay(start)) return 'without the day of the start';
  return concept.kind === 'drug' && !exactDay(end) ? 'of a drug, without the day of the end' : undefined;
}

export class OmopTables implements Writer {
  private readonly terms?: Terms;
  private readonly ids: Record<'note_id' | 'person_id', Map<string, number>>;
  private readonly lines = new Map(Object.keys(COLUMNS).map((table) => [table as Table, [] as Buffer[]]));
  private readonly counts = new Map<Table, number>();
  private readonly notes = new Map<string, (ReadNote & { readonly day: string })[]>();
  /** By path. An export's own labels name its folders. */
  private readonly labels: ReadonlyMap<string, string>;
  private readonly originals: string[] = [];
  private readonly today = new Date().toISOString().slice(0, 10);

  constructor(private readonly job: ExportJob) {
    this.terms = termsOf(job.tasks[0].folder);
    // Of all the notes, so that an id is the same whoever's work is exported.
    const all = job.project.notes;
    this.labels = new Map(all.map(({ notePath, label }) => [notePath, label]));
    this.ids = {
      note_id: numbered(all.map(({ label }) => label)),
      person_id: numbered(all.map(({ patientLabel }) => patientLabel)),
    };
  }

  async *add(planned: PlannedTask): AsyncIterable<Written> {
    const { viewed, task, warnings } = await this.job.read(planned);
    this.write('note_nlp', this.eventRows(viewed, this.ids.note_id.get(this.labels.get(task.notePath) as string)));
    const day = viewed.view.readings.documentDate ?? 'none';
    if (this.terms) addTo(this.notes, planned.patientLabel, { ...readNote(viewed, this.terms), day });
    this.originals.push(task.notePath);
    yield { files: [], warnings: [...warnings] };
  }

  save(): Written {
    const reasons = [...this.notes].flatMap(([patient, notes]) =>
      historyOf(notes.sort((a, b) => a.day.localeCompare(b.day))).courses.flatMap((course) =>
        this.addCourse(patient, course),
      ),
    );
    for (const [field, ids] of Object.entries(this.ids))
      this.write(
        'ids',
        [...ids].map(([source, id]) => ({ field, id, source })),
      );
    const tables = [...this.lines].map(
      ([table, lines]) => [table, [Buffer.from(csv([COLUMNS[table].split(/\s+/)])), ...lines]] as const,
    );
    const { files, warnings } = saveTables(this.job.out, Object.fromEntries(tables), this.originals);
    const leftOut = groupBy(reasons, (reason) => reason).map(
      (same) => `Left out ${plural(same.length, 'course')}: ${same[0]}.`,
    );
    const mixed = Object.entries(this.ids).flatMap(([field, ids]) => {
      const made = [...ids].filter(([source, id]) => Number(source) !== id).length;
      return made > 0 && made < ids.size
        ? `${plural(made, `${field} is`, `${field}s are`)} made up, and may belong to another record in your database. ids.csv has them.`
        : [];
    });
    return {
      files,
      warnings: [
        ...warnings,
        ...mixed,
        ...(this.terms ? leftOut : [`The project has no ${TERMS_FILE}, so it has no courses.`]),
      ],
    };
  }

  /** Rows are numbered in their first column, unless they have a value for it. */
  private write(table: Table, rows: readonly Row[]): void {
    const before = this.counts.get(table) ?? 0;
    const cellsOf = (row: Row, i: number): string[] =>
      COLUMNS[table].split(/\s+/).map((column, k) => String(row[column] ?? (k === 0 ? before + i + 1 : '')));
    this.lines.get(table)?.push(Buffer.from(csv(rows.map(cellsOf))));
    this.counts.set(table, before + rows.length);
  }

  /** Returns why it is left out, if it is. Such a regimen's drugs may still have dates and codes of their own. */
  private addCourse(patient: string, course: Course): string[] {
    const { concept, start, end, claims } = course;
    const reason = whyLeftOut(course);
    if (reason) {
      for (const part of coursesOf(claims.filter((claim) => claim.concept.name !== concept.name)))
        this.addCourse(patient, part);
      return [reason];
    }
    const { kind, code, name } = concept;
    const columns = BY_KIND[kind as keyof typeof BY_KIND];
    const dates = { [columns.start]: exactDay(start), [columns.end]: exactDay(end) };
    const about = {
      [`${kind}_concept_id`]: code,
      [`${kind}_type_concept_id`]: FROM_TEXT,
      [`${kind}_source_value`]: cut(name, 50),
    };
    this.write(columns.table, [{ person_id: this.ids.person_id.get(patient), ...dates, ...about }]);
    return [];
  }

  private eventRows({ context, view, takesSuggestions }: ViewedNote, noteId: number | undefined): Row[] {
    const { text, sentences, schema } = context;
    const matches = this.terms?.find(text) ?? [];
    return view.entities
      .filter(({ type }) => !isTime(type))
      .map((event): Row => {
        const range = extent(event.span);
        const standing = standingOf([event], { schema, takesSuggestions });
        const { polarity, modality, experiencer, planned, tense } = standing;
        const values = {
          Polarity: polarity,
          ContextualModality: modality,
          Experiencer: experiencer,
          DocTimeRel: tense,
        };
        const review = event.confirmed && !standing.isSuggested ? 'confirmed' : 'suggested';
        const isUndecided = [polarity, modality, experiencer, planned].includes('');
        return {
          note_id: noteId,
          snippet: cut(quoteOf(text, sentences[event.sentence], range, 90), 250),
          offset: range.start,
          lexical_variant: cut(spanText(event.span, text), 250),
          note_nlp_concept_id: matchesAt(matches, range).at(0)?.concept.code,
          nlp_system: `Chronolens ${version}`,
          nlp_date: this.today,
          term_exists: isUndecided ? '' : hasHappened(standing) ? 'Y' : 'N',
          term_temporal: Object.hasOwn(TENSES, tense) ? TENSES[tense] : '',
          term_modifiers: Object.entries({ ...values, review })
            .filter(([, value]) => value)
            .map((pair) => pair.join('='))
            .join(', '),
        };
      });
  }
}
