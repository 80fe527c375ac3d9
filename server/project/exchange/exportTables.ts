// events.csv, times.csv and links.csv, described in docs/import-export.md.
import { entityKey, isTime, resolveLinks, VALUE, type Entity, type Link } from '../../core/annotation/annotations';
import { mapValues, pointerNamer } from '../../core/annotation/pointers';
import type { Schema } from '../../core/annotation/schema';
import { csv } from '../../core/base/csv';
import { plural } from '../../core/base/plural';
import { extent, fitsText, formatSpan, spanText } from '../../core/text/span';
import { NO_VALUE } from '../../core/time/value';
import { makeFolder } from '../../storage/save';
import { saveTables } from './exportFiles';
import type { ExportJob, PlannedTask, Writer, Written } from './exportPlan';

const NOTE = ['note', 'patient', 'note_date', 'id', 'kind'];
const ENTITY = [...NOTE, 'start', 'end', 'span', 'text'];
const LINK = [...NOTE, 'source', 'type', 'target', 'source_text', 'target_text'];
const STATUS = ['status', 'score', 'pass'];

function propertyNames(schemas: readonly Schema[], ofTimes: boolean): string[] {
  const types = [...new Set(schemas)]
    .flatMap(({ entities }) => entities)
    .filter(({ type }) => isTime(type) === ofTimes);
  const names = new Set(types.flatMap(({ properties }) => properties.map(({ name }) => name)));
  return [...names].filter((name) => !(ofTimes && name === VALUE));
}

/** A cell for each of these properties, and one for any others. */
function propertyCells(properties: Entity['properties'], names: readonly string[]): string[] {
  const others = Object.entries(properties).filter(([name, value]) => value && !names.includes(name));
  return [...names.map((name) => properties[name] ?? ''), others.map((pair) => pair.join('=')).join('; ')];
}

export class ExportTables implements Writer {
  private readonly eventProperties: string[];
  private readonly timeProperties: string[];
  /** As bytes, which take less room than rows. */
  private readonly files: Record<'events' | 'times' | 'links', Buffer[]>;
  private readonly originals: string[] = [];

  constructor(private readonly job: ExportJob) {
    const schemas = job.tasks.flatMap(({ scheme, files }) => [
      scheme.pass.schema,
      ...files.map(({ pass }) => pass.schema),
    ]);
    this.eventProperties = propertyNames(schemas, false);
    this.timeProperties = propertyNames(schemas, true);
    const header = (...names: string[]): Buffer[] => [Buffer.from(csv([[...names, ...STATUS]]))];
    this.files = {
      events: header(...ENTITY, ...this.eventProperties, 'other'),
      times: header(...ENTITY, ...this.timeProperties, 'other', 'value', 'read_value'),
      links: header(...LINK),
    };
  }

  async *add(planned: PlannedTask): AsyncIterable<Written> {
    const note = await this.job.read(planned);
    const { task, text, annotations, suggested, readings } = note;
    const wordsOf = ({ span }: Entity): string => (fitsText(span, text) ? spanText(span, text) : '');
    const row = (item: Entity | Link, kind: string, cells: readonly string[]): string[] => [
      ...[planned.label, planned.patientLabel, readings.documentDate ?? '', item.id, kind],
      ...cells,
      ...[suggested.has(item) ? 'suggested' : 'confirmed', suggested.get(item)?.toFixed(4) ?? '', note.pass ?? ''],
    ];
    // With a comma, a spreadsheet would read 100,105 as one number.
    const spanOf = ({ span }: Entity): string => formatSpan(span).replaceAll(',', '..');
    const named = pointerNamer(annotations.entities, (target) => `${wordsOf(target)} (${spanOf(target)})`);
    const entityRow = (entity: Entity, cells: readonly string[]): string[] => {
      const { start, end } = extent(entity.span);
      return row(entity, entity.type, [String(start), String(end), spanOf(entity), wordsOf(entity), ...cells]);
    };
    const timeRow = (time: Entity): string[] => {
      const { [VALUE]: value = '', ...others } = mapValues(time.properties, named);
      const { read = NO_VALUE } = readings.times.get(entityKey(time)) ?? {};
      return entityRow(time, [...propertyCells(others, this.timeProperties), value, read === NO_VALUE ? '' : read]);
    };

    const entities = annotations.entities.toSorted((a, b) => extent(a.span).start - extent(b.span).start);
    const events = entities
      .filter(({ type }) => !isTime(type))
      .map((event) => entityRow(event, propertyCells(mapValues(event.properties, named), this.eventProperties)));
    const times = entities.filter(({ type }) => isTime(type)).map(timeRow);
    const links = resolveLinks(annotations).map(({ link, source, target }) =>
      row(link, link.kind, [source.id, link.type, target.id, wordsOf(source), wordsOf(target)]),
    );
    makeFolder(this.job.out);
    this.originals.push(task.notePath);
    this.files.events.push(Buffer.from(csv(events)));
    this.files.times.push(Buffer.from(csv(times)));
    this.files.links.push(Buffer.from(csv(links)));
    const dangling = annotations.links.length - links.length;
    const leftOut = dangling > 0 ? [`Left out ${plural(dangling, 'link')} to an entity that the file lacks.`] : [];
    yield { files: [], warnings: [...note.warnings, ...leftOut] };
  }

  save(): Written {
    return saveTables(this.job.out, this.files, this.originals);
  }
}
