// Saves the labels that came with a table's notes, and counts those that cannot be taken.
import { fold } from '../../core/anafora/names';
import { entityKey, MACHINE, withIds, type Annotations, type Author } from '../../core/annotation/annotations';
import { misalignment } from '../../core/annotation/checks';
import { emptyProperties, type Schema } from '../../core/annotation/schema';
import { addTo } from '../../core/base/collections';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { relationNamed, respell } from '../../core/brat/spelling';
import { LIMITS, readXml } from '../../storage/files';
import { saveFiles } from '../../storage/save';
import { Schemes } from '../files/projectScheme';
import { FolderIndex, pathOf } from '../files/tasks';
import { labelFields, readDoccano, type DoccanoLabels } from '../tables/doccano';
import type { TableRow } from '../tables/table';
import { recordOfText } from '../work/knownText';
import { namesOutside, toLabels } from './bratLabels';
import type { Destination } from './destination';
import type { BratOptions } from './importBrat';

function annotationsOf({ spans, relations }: DoccanoLabels, schema: Schema, author: Author): Annotations {
  const types = schema.entities.map(({ type }) => type);
  const mentions = spans.map(({ start, end, type: written }) => {
    const type = respell(written, types);
    return { type, span: [{ start, end }], properties: emptyProperties(schema, type) };
  });
  const links = relations.map((relation) => {
    const { kind, type, isReversed } = relationNamed(relation.type, schema);
    const ends = [relation.source, relation.target].map((index) => entityKey(mentions[index]));
    const [source, target] = isReversed ? ends.reverse() : ends;
    return { kind, source, type, target };
  });
  return withIds([...new Map(mentions.map((each) => [entityKey(each), each])).values()], links, author);
}

export class TableLabels {
  private readonly schemes: Schemes;
  private readonly annotator: string;
  private readonly outsideSchema = new Set<string>();
  /** The rows whose labels were not taken, by the reason. */
  private readonly untaken = new Map<string, number[]>();
  private saved = 0;

  constructor(
    private readonly destination: Destination,
    { annotator = MACHINE, pass }: BratOptions,
  ) {
    [this.annotator, this.schemes] = [annotator, new Schemes(pass)];
  }

  get about(): string {
    const owner = this.annotator === MACHINE ? 'pre-annotation' : `${this.annotator}'s`;
    return this.saved > 0 ? ` The labels of ${plural(this.saved, 'note')} became ${owner}.` : '';
  }

  get warnings(): string[] {
    const warnings = [...this.untaken].map(
      ([reason, rows]) =>
        `The labels of ${plural(rows.length, 'row')} are not taken, first in row ${rows[0]}: ${reason}.`,
    );
    if (this.outsideSchema.size > 0)
      warnings.push(
        `The schema lacks ${[...this.outsideSchema].join(', ')}. They are kept, but Anafora may not load them.`,
      );
    return warnings;
  }

  /** `text` is missing if the note's is not the row's as it stands, in which the offsets count. */
  read({ number, fields }: TableRow, text: string | undefined): DoccanoLabels | undefined {
    if (!fields || labelFields(fields).length === 0) return undefined;
    return this.unlessRefused(number, () => {
      if (text === undefined) throw new Refusal('the note was joined from several rows, or taken out of markup');
      const labels = readDoccano(fields, text);
      if (labels.unread.length > 0) {
        const names = new Set(labels.unread.map((name) => name.split('.')[0]));
        addTo(this.untaken, `those in ${[...names].join(' and ')} are not doccano's spans or relations`, number);
      }
      return labels.spans.length > 0 ? labels : undefined;
    });
  }

  /** Nobody's labels are replaced, and no suggestions join work that has begun. */
  save(name: string, text: string, labels: DoccanoLabels, row: number): void {
    const { annotator, destination } = this;
    const folder = destination.folderOf({ name });
    const task = FolderIndex.of(folder, this.schemes.of(folder)).task(name);
    const { schema, name: pass } = task.scheme.pass;
    const annotations = annotationsOf(labels, schema, { task: name, annotator });
    const content = toLabels(task.scheme.pass, annotator, annotations, true).xml;
    for (const type of namesOutside(schema, annotations)) this.outsideSchema.add(type);
    const path = pathOf(task, { schema: pass, annotator, progress: 'completed' });
    const inTheWay = task.files.filter(
      (file) => file.pass.name === pass && (annotator === MACHINE || fold(file.annotator) === fold(annotator)),
    );
    if (inTheWay.length === 0) {
      const { access } = destination;
      // The spans came with this very text, so those inside a word are no sign of a changed one.
      const cutsWords = misalignment(annotations, text) !== undefined;
      const record = cutsWords ? recordOfText(task, annotator, { text, encoding: 'utf-8' }, access) : [];
      saveFiles([...record, { path, content, access, limit: LIMITS.xmlBytes }]);
      this.saved++;
    } else if (!inTheWay.some((file) => file.path === path) || readXml(path) !== content)
      addTo(this.untaken, 'the note has others, which stay', row);
  }

  private unlessRefused<T>(row: number, step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      addTo(this.untaken, error.message, row);
    }
  }
}
