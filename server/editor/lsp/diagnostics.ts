// Problems as diagnostics, each carrying its quick fixes.
import { DiagnosticSeverity, type CodeAction, type Diagnostic } from 'vscode-languageserver';
import { resolveLinks } from '../../core/annotation/annotations';
import { fixesFor, type Fix } from '../../core/editing/fixes';
import { nameOf } from '../../core/editing/wording';
import { extent, fitsText } from '../../core/text/span';
import { problemsOf } from '../../core/time/dateChecks';
import { describePassedOver } from '../../project/files/passedOver';
import { withoutIcons } from '../../protocol';
import { placedRemarks } from '../review/remarks';
import type { OpenNote } from '../session/openNote';
import { COMMANDS, type Surface } from './surface';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};
const START = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

/** The text views have no margin for questions, so one that is answered stands among the problems. */
function answeredQuestions({ layout }: Surface, note: OpenNote): Diagnostic[] {
  return placedRemarks(note)
    .filter(({ answers, sentence }) => answers.length > 0 && sentence in note.context.sentences)
    .map((remark) => ({
      range: layout.range(note.context.sentences[remark.sentence]),
      severity: DiagnosticSeverity.Information,
      source: 'Chronolens',
      code: 'answer',
      message: [remark, ...remark.answers].map(({ by, text }) => `${by}: ${text}`).join('\n'),
    }));
}

function changedSentences({ layout }: Surface, { loaded: { moved } }: OpenNote): Diagnostic[] {
  return (moved?.placing.isExact ? moved.changed : []).map((sentence) => ({
    range: layout.range(sentence),
    severity: DiagnosticSeverity.Warning,
    source: 'Chronolens',
    code: 'changed-here',
    message: 'This sentence, or a short one beside it, is new or changed.',
  }));
}

export function diagnostics(surface: Surface, note: OpenNote): Diagnostic[] {
  const [{ uri, text, layout }, { work, context, lock, loaderFaults, task }] = [surface, note];
  const resolved = new Map(resolveLinks(work.annotations).map((each) => [each.link, each]));
  const problems = problemsOf(context, work, true).map((problem): Diagnostic => {
    const places = [...new Set(problem.spans)].filter((span) => fitsText(span, text));
    const [range = START] = places.map((span) => layout.range(extent(span)));
    const related =
      problem.links.length > 1
        ? places.map((span) => ({
            location: { uri, range: layout.range(extent(span)) },
            message: nameOf({ type: '', span }, text),
          }))
        : [];
    const data = lock ? [] : fixesFor(problem, resolved, context.schema, text);
    return {
      range,
      severity: SEVERITIES[problem.severity],
      source: 'Chronolens',
      code: problem.code,
      message: problem.message,
      relatedInformation: related,
      data,
    };
  });
  const aboutNote = (severity: DiagnosticSeverity, code: string, message: string): Diagnostic => ({
    range: START,
    severity,
    source: 'Chronolens',
    code,
    message,
  });
  // A link that cannot be drawn is among the problems already.
  const undrawn = note.otherRelations.length > 0 && note.undrawn;
  const blocked = lock && ['damaged', 'changed', 'misaligned'].includes(lock.cause);
  return [
    ...(blocked ? [aboutNote(DiagnosticSeverity.Error, lock.cause, lock.message)] : []),
    ...changedSentences(surface, note),
    ...problems,
    ...answeredQuestions(surface, note),
    ...loaderFaults.map((message) => aboutNote(DiagnosticSeverity.Warning, 'anafora-refuses', message)),
    ...(undrawn ? [aboutNote(DiagnosticSeverity.Information, 'not-drawn', undrawn)] : []),
    ...describePassedOver(task?.unread ?? []).map((message) =>
      aboutNote(DiagnosticSeverity.Warning, 'not-read', message),
    ),
  ];
}

export function quickFixes(uri: string, asked: readonly Diagnostic[]): CodeAction[] {
  return asked
    .filter(({ source }) => source === 'Chronolens')
    .flatMap((diagnostic) =>
      ((diagnostic.data ?? []) as Fix[]).map(({ title, edit }) => ({
        title: withoutIcons(title),
        kind: 'quickfix',
        diagnostics: [diagnostic],
        command: { title, command: COMMANDS.edit, arguments: [uri, edit] },
      })),
    );
}
