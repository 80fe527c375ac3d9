// The role of an adjudicator, whose work is the gold so far.
import { present } from '../../core/adjudication/differences';
import { writeAdjudication, writeGold } from '../../core/anafora/adjudicationFile';
import { EMPTY_DOCUMENT } from '../../core/anafora/read';
import { GOLD } from '../../core/annotation/annotations';
import { adjudicationName, type Pass } from '../../core/annotation/scheme';
import type { Decisions } from '../../core/annotation/work';
import { Refusal } from '../../core/base/refusal';
import type { Note } from '../../project/files/note';
import { fileOf } from '../../project/files/whichFile';
import { comparedRecords, namesIn } from '../../project/work/compared';
import { resumeAdjudication, skippedByAll, type Adjudication } from '../../project/work/contest';
import { recordsOf, type DecisionsFile } from '../../project/work/decisionsFile';
import type { OnText } from '../../project/work/onText';
import { beginAdjudication, beginCorrection, nextRound } from '../../project/work/rounds';
import {
  adjudicationBy,
  completedFiles,
  standingOf,
  whyNotAdjudicated,
  type Standing,
} from '../../project/work/standing';
import { datedIn, remarksIn, wordsRecord } from '../../project/work/storedWork';
import { describeUncompared, filesToCome, uncomparedAmong, type Uncompared } from '../../project/work/uncompared';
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
  onText: OnText,
): Role {
  const name = adjudicationName(pass);
  const standing = standingOf(task, pass);
  const own = adjudicationBy(task, pass, adjudicator);
  if (!own) requireFree(standing);
  const document = own ? onText.document(own) : EMPTY_DOCUMENT;
  const gold = standing.stage === 'gold' && fileOf(task, pass, GOLD);
  const begin = (): Adjudication =>
    gold
      ? beginCorrection(task, gold, standing, onText.text)
      : beginAdjudication(task, completedFiles(standing), onText);

  const roleIn = (round: Adjudication, kept: Pick<Decisions, 'anchors' | 'remarks'>): Role => {
    const { contest, work, compared } = round;
    const dated = work.decisions.dated ?? datedIn(recorded, name);
    const toCome = (now: Note): Uncompared[] => uncomparedAmong(completedFiles(standingOf(now, pass)), compared);
    return {
      name,
      files: adjudicationFiles(task, pass, adjudicator),
      start: { own, document, suggested: { entities: [], links: [] }, entitiesSettled: true, settled: [] },
      initial: { ...work, decisions: { ...work.decisions, anchors: kept.anchors, dated, remarks: kept.remarks } },
      loaderFaults: [],
      contest,
      compared,
      unread: skippedByAll(task, pass, compared, onText),
      theirRemarks: namesIn(compared).flatMap((by) =>
        remarksIn(onText.decisions(by), pass.name).map((remark) => ({ ...remark, by })),
      ),
      xmlOf: (saved, progress) =>
        (progress === 'completed' ? writeGold : writeAdjudication)(contest, saved, pass.schema, task.name),
      records: () => [
        { decision: 'round', pass: name, sides: contest.annotators },
        ...comparedRecords(compared, name),
        // What is still in dispute is not in the work, and must be found in a changed text too.
        wordsRecord(
          contest.entities.flatMap(({ sides }) => present(sides)),
          name,
          onText.text,
        ),
      ],
      claim: (now) => requireFree(standingOf(now, pass)),
      nextRound: (saved, now) =>
        roleIn(nextRound(now, { ...round, work: saved }, filesToCome(toCome(now)), onText), saved.decisions),
      requireAllCompared(now) {
        const left = toCome(now);
        if (left.length > 0) throw new Refusal(`The gold is not written yet. ${describeUncompared(left)}`);
      },
      goldSource: (now) => adjudicationBy(now, pass, adjudicator),
      goldCopiedFrom: (now) => adjudicationBy(now, pass, adjudicator),
    };
  };

  return roleIn(own ? resumeAdjudication(task, own, document, standing, recorded) : begin(), {
    anchors: Object.fromEntries(recordsOf(recorded, 'anchored', name).map(({ entity, anchor }) => [entity, anchor])),
    remarks: remarksIn(recorded, name),
  });
}
