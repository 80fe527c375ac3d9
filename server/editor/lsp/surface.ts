import type { Contest } from '../../core/adjudication/rulings';
import type { NoteView } from '../../core/editing/view';
import type { Layout } from './layout';

/** One document's look at a note: all that lenses, hints and hovers need. */
export interface Surface {
  readonly uri: string;
  readonly text: string;
  readonly view: NoteView;
  readonly contest?: Contest;
  readonly layout: Layout;
  /** The sentence in focus. */
  readonly sentence: number;
}

/** The commands that lenses, hints and quick fixes run. Their first argument is the document's URI. */
export const COMMANDS = {
  /** Then an `Edit`. */
  edit: 'chronolens.edit',
  /** Then the key of an item, to review it. */
  show: 'chronolens.show',
  /** Then the key of an entity, to confirm or change a value. */
  chooseValue: 'chronolens.chooseValue',
} as const;
