// The role of an annotator, who works on a file of their own.
import { loaderFaults } from '../../core/anafora/loaderFaults';
import { writeAnafora } from '../../core/anafora/write';
import type { Pass } from '../../core/annotation/scheme';
import type { Work } from '../../core/annotation/work';
import { changesToTake } from '../../core/editing/revised';
import type { Note } from '../../project/files/note';
import { fileFor, fileOf } from '../../project/files/whichFile';
import { basisOf, revisedSince } from '../../project/work/basis';
import { recordsOf, type DecisionRecord, type DecisionsFile } from '../../project/work/decisionsFile';
import type { OnText } from '../../project/work/onText';
import { standingOf } from '../../project/work/standing';
import { startingPoint } from '../../project/work/startingPoint';
import { annotationsToSave, datedIn, recordName, workOf } from '../../project/work/storedWork';
import type { Role } from './noteStore';
import { ownFiles } from './ownFiles';

export function annotating(
  task: Note,
  pass: Pass,
  annotator: string,
  recorded: DecisionsFile | undefined,
  onText: OnText,
): Role {
  const start = startingPoint(task, pass, annotator, onText);
  const { own, entityPass, document, settled } = start;
  const work = workOf(document, recorded, own ?? { pass, annotator, progress: 'inprogress' });
  // What was left unconfirmed in their own entity pass still is.
  const { annotations, decisions } =
    !own && entityPass?.annotator === annotator ? workOf(document, recorded, entityPass) : work;
  // The values of times that come from an entity pass rest on the date that the note had then.
  const source = own ? undefined : fileFor(task, { for: 'earlier pass', pass, annotator });
  const dated = source ? datedIn(onText.decisions(source.annotator), recordName(source)) : decisions.dated;

  const latest = basisOf(settled);
  const basis = (own && recordsOf(recorded, 'basis', pass.name).at(0)?.entities) ?? latest;
  const revised = revisedSince(basis, settled, pass.schema);
  const hasEntityPass = settled.length > 0 || task.files.some((file) => file.pass.name === pass.follows);
  const records = (saved: Work): DecisionRecord[] => {
    const entities = revised && changesToTake(revised, saved).length === 0 ? latest : basis;
    return hasEntityPass ? [{ decision: 'basis', pass: pass.name, entities }] : [];
  };

  return {
    name: pass.name,
    files: ownFiles(task, pass, annotator),
    start,
    initial: { annotations, decisions: { ...work.decisions, guesses: decisions.guesses, dated } },
    loaderFaults: loaderFaults(document, task.name, pass.schema),
    revised,
    records,
    xmlOf: (saved, progress) =>
      writeAnafora(document, annotationsToSave(saved, progress), { schema: pass.schema, progress }),
    goldSource(now) {
      const standing = standingOf(now, pass);
      return standing.stage === 'ready' && standing.files.length === 1 ? standing.files[0] : undefined;
    },
    goldCopiedFrom: (now) => fileOf(now, pass, annotator),
  };
}
