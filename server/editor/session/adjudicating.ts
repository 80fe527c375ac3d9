// The role of an adjudicator, whose work is the gold so far.
import { writeAdjudication, writeGold } from '../../core/anafora/adjudicationFile';
import { EMPTY_DOCUMENT } from '../../core/anafora/read';
import { GOLD } from '../../core/annotation/annotations';
import { adjudicationName, type Pass } from '../../core/annotation/scheme';
import { Refusal } from '../../core/base/refusal';
import type { Note } from '../../project/files/note';
import { decisionsPath } from '../../project/files/tasks';
import { fileOf } from '../../project/files/whichFile';
import {
  beginAdjudication,
  beginCorrection,
  resumeAdjudication,
  skippedByAll,
  type Adjudication,
} from '../../project/work/contest';
import { readDecisions, recordsOf, type DecisionsFile } from '../../project/work/decisionsFile';
import {
  adjudicationBy,
  completedFiles,
  standingOf,
  whyNotAdjudicated,
  type Standing,
} from '../../project/work/standing';
import { datedIn, remarksIn } from '../../project/work/storedWork';
import { readAnaforaFile } from '../../storage/files';
import type { Role } from './noteStore';
import { adjudicationFiles } from './ownFiles';

function requireFree(standing: Standing): void {
  const reason = whyNotAdjudicated(standing);
  if (reason) throw new Refusal(reason, { cure: 'ownWork' });
}

export function adjudicating(
  task: Note,
  pass: Pass,
  adjudicator: string,
  recorded: DecisionsFile | undefined,
  text: string,
): Role {
  const name = adjudicationName(pass);
  const standing = standingOf(task, pass);
  const own = adjudicationBy(task, pass, adjudicator);
  if (!own) requireFree(standing);
  const document = own ? readAnaforaFile(own.path) : EMPTY_DOCUMENT;
  const completed = completedFiles(standing);
  const gold = standing.stage === 'gold' && fileOf(task, pass, GOLD);
  const begin = (): Adjudication =>
    gold ? beginCorrection(task, gold, completed, text) : beginAdjudication(task, completed, text);
  const { contest, work } = own ? resumeAdjudication(task, own, document, completed) : begin();
  const anchors = Object.fromEntries(
    recordsOf(recorded, 'anchored', name).map(({ entity, anchor }) => [entity, anchor]),
  );
  const dated = work.decisions.dated ?? datedIn(recorded, name);
  const skipped = skippedByAll(task, pass, contest);

  return {
    name,
    files: adjudicationFiles(task, pass, adjudicator),
    start: { own, document, suggested: { entities: [], links: [] }, entitiesSettled: true, settled: [] },
    initial: { ...work, decisions: { ...work.decisions, anchors, dated, remarks: remarksIn(recorded, name) } },
    loaderFaults: [],
    contest,
    unread: skipped,
    theirRemarks: contest.annotators.flatMap((by) =>
      remarksIn(readDecisions(decisionsPath(task, by)), pass.name).map((remark) => ({ ...remark, by })),
    ),
    xmlOf: (saved, progress) =>
      (progress === 'completed' ? writeGold : writeAdjudication)(contest, saved, pass.schema, task.name),
    claim: (now) => requireFree(standingOf(now, pass)),
    goldSource: (now) => adjudicationBy(now, pass, adjudicator),
    goldCopiedFrom: (now) => adjudicationBy(now, pass, adjudicator),
  };
}
