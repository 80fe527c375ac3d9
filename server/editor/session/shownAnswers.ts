// Whether a person has been shown a note's answers: its suggestions, or other people's work. Only if not is their work blind.
import type { Work } from '../../core/annotation/work';
import type { Proposal } from '../../core/editing/view';
import { wasAssisted } from '../../project/agreement/condition';
import { recordsOf, type DecisionsFile } from '../../project/work/decisionsFile';
import type { PersonalMarks } from './personalMarks';

/** By its text, so that it holds for a copy of the note too. */
const markOf = (text: string): string => `shown the answers to ${text}`;

/** The date of the note's own header gives nothing away. */
export function hasSuggestions({ model, entities, givenLinks }: Proposal): boolean {
  return model !== undefined || givenLinks.length > 0 || entities.some(({ source }) => source !== 'header');
}

export function markShown(marks: PersonalMarks, text: string): void {
  marks.add(markOf(text));
}

/** This editor's marks know of a look without an edit. The decisions know of edits in any editor and pass. */
export function wasShown(marks: PersonalMarks, text: string, work: Work, recorded: DecisionsFile | undefined): boolean {
  return (
    marks.has(markOf(text)) ||
    wasAssisted(work) ||
    recordsOf(recorded, 'assisted').length > 0 ||
    recordsOf(recorded, 'reviewed').some(({ blind }) => blind === false)
  );
}
