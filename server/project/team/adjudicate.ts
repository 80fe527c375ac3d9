// Makes the gold of a note that needs no decision, and otherwise says what its annotators differ on.
import { writeGold } from '../../core/anafora/adjudicationFile';
import { readAnafora } from '../../core/anafora/read';
import { findProblems } from '../../core/annotation/checks';
import { adjudicationName } from '../../core/annotation/scheme';
import { NO_DECISIONS } from '../../core/annotation/work';
import { Refusal } from '../../core/base/refusal';
import { LIMITS } from '../../storage/files';
import { saveFiles, type Change } from '../../storage/save';
import { requireRules, type Note } from '../files/note';
import { decisionsPath, listedAgain, pathOf, type NoteTask } from '../files/tasks';
import { Project } from '../project';
import { comparedRecords } from '../work/compared';
import { skippedByAll, type Adjudication } from '../work/contest';
import { formatDecisions, isOfText, readDecisions } from '../work/decisionsFile';
import { goldOf, saveGold, whileSettling } from '../work/gold';
import { headerOf, type NoteText } from '../work/noteText';
import { beginAdjudication, hasDisputes } from '../work/rounds';
import { adjudicationsOf, completedFiles, standingOf } from '../work/standing';
import { toRecords } from '../work/storedWork';
import { comparedSoFar, describeUncompared, filesToCome, uncomparedIn, type Uncompared } from '../work/uncompared';
import { listDisputes, type ListedDispute } from './listDisputes';

export interface AdjudicationResult {
  readonly note: string;
  readonly annotators: readonly string[];
  /** `gold` was written now. `waiting` is for annotators, and `taken` by an adjudicator. */
  readonly outcome: 'gold' | 'differs' | 'waiting' | 'taken' | 'done';
  readonly disagreements: readonly ListedDispute[];
  /** Those whose work its gold or adjudication does not hold. */
  readonly uncompared: readonly { readonly name: string; readonly why: Uncompared['why'] }[];
  /** Why it needs an adjudicator, besides any disagreement. */
  readonly reason?: string;
}

/** Links that each follow from the other person's can still not hold together. */
function whyUnsound({ work }: Adjudication): string | undefined {
  const problem = findProblems(work.annotations).find(({ code }) => code === 'cycle' || code === 'contradiction');
  return problem && `What they agree on has a problem. ${problem.message}`;
}

/** As an adjudicator's own save would leave them, so that the file can be resumed when the text or the date changes. */
function decisionsOf(task: NoteTask, { work, compared }: Adjudication, note: NoteText, adjudicator: string): Change {
  const [path, pass] = [decisionsPath(task, adjudicator), adjudicationName(task.scheme.pass)];
  const recorded = readDecisions(path);
  const others = recorded?.records.filter((record) => record.pass !== pass) ?? [];
  if (recorded && others.length > 0 && !isOfText(recorded, note.text))
    throw new Refusal(`${adjudicator} has other work on an earlier text of this note, which must be resumed first.`);
  const records = [
    ...others,
    ...toRecords({ ...work, decisions: { ...NO_DECISIONS, dated: work.decisions.dated } }, pass, note.text),
    ...comparedRecords(compared, pass),
  ];
  return { path, content: formatDecisions({ ...headerOf(note), records }), madeFrom: task.notePath };
}

function saveAgreed(task: NoteTask, merged: Adjudication, note: NoteText, adjudicator: string): void {
  const { contest, work, compared } = merged;
  const recorded = decisionsOf(task, merged, note, adjudicator);
  const { pass } = task.scheme;
  const xml = writeGold(contest, work, pass.schema, task.name);
  const path = pathOf(task, { schema: adjudicationName(pass), annotator: adjudicator, progress: 'completed' });
  const decisions = { ...NO_DECISIONS, skipped: skippedByAll(task, pass, compared), dated: work.decisions.dated };
  saveGold(task, pass, note, {
    xml,
    annotations: readAnafora(xml, path, pass.schema).annotations,
    decisions,
    compared,
  });
  saveFiles([recorded, { path, content: xml, madeFrom: task.notePath, limit: LIMITS.xmlBytes }]);
}

export function adjudicateNote(project: Project, task: Note, adjudicator: string): AdjudicationResult {
  requireRules(task);
  const { pass } = task.scheme;
  const standing = standingOf(task, pass);
  const { stage, adjudication } = standing;
  const completed = completedFiles(standing);
  const uncompared = uncomparedIn(task, pass, standing);
  const ending = (
    outcome: AdjudicationResult['outcome'],
    rest: Partial<AdjudicationResult> = {},
  ): AdjudicationResult => ({
    note: task.name,
    annotators: completed.map(({ annotator }) => annotator),
    outcome,
    disagreements: [],
    uncompared: uncompared.map(({ file, why }) => ({ name: file.annotator, why })),
    ...rest,
  });
  const late = describeUncompared(uncompared);
  if (stage === 'gold') return ending('done', { reason: late || undefined });
  if (adjudication && (adjudication.progress === 'inprogress' || filesToCome(uncompared).length > 0))
    return ending('taken', { reason: `${adjudication.annotator} is adjudicating it. ${late}`.trim() });
  if (!adjudication && stage !== 'ready') return ending('waiting');
  if (pass.problem) throw new Refusal(pass.problem);

  const note = project.text(task);
  const save = (write: () => void): AdjudicationResult =>
    whileSettling(task, pass, () => {
      if (!adjudication && adjudicationsOf(listedAgain(task), pass).length > 0) return ending('taken');
      write();
      return ending('gold');
    });
  const only = adjudication ?? (completed.length === 1 ? completed[0] : undefined);
  const compared = adjudication && comparedSoFar(task, pass, standing);
  if (only) return save(() => saveGold(task, pass, note, goldOf(task, only, note.text, compared)));

  const merged = beginAdjudication(task, completed, note.text);
  const disagreements = listDisputes(task, completed, note.text);
  const reason = whyUnsound(merged);
  if (disagreements.length > 0 || hasDisputes(merged, pass) || reason)
    return ending('differs', { disagreements, reason });
  return save(() => saveAgreed(task, merged, note, adjudicator));
}
