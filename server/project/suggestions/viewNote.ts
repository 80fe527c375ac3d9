// A note as a table or a timeline reads it: what people confirmed, and if it is asked for, what the model would add.
import { NO_PROPOSAL, viewOf } from '../../core/editing/view';
import type { ViewedNote } from '../../core/timeline/statements';
import type { NoteWork } from '../project';
import { ModelSource, type Suggester } from './modelSource';
import { givenProposal, type Surroundings } from './sources';

/** A note that is completed with its links gets no suggestions. */
export async function viewNote(
  { note, file, confirmed, context }: NoteWork,
  suggester?: Suggester,
  surroundings?: Surroundings,
): Promise<ViewedNote> {
  const isCompleted = file?.progress === 'completed';
  let proposal = NO_PROPOSAL;
  if (suggester && !(isCompleted && file.pass.withLinks)) {
    const given = isCompleted ? NO_PROPOSAL : givenProposal(context, undefined, surroundings);
    const model = new ModelSource(context, given, !isCompleted, suggester, new AbortController().signal);
    proposal = await model.propose(() => confirmed);
  }
  const view = viewOf(context, confirmed, proposal);
  const takesSuggestions = proposal !== NO_PROPOSAL;
  return {
    note: note.label,
    path: note.notePath,
    context,
    view,
    takesSuggestions,
    decisions: confirmed.decisions,
    isCompleted,
  };
}
