// Whose work a note is opened with, and in which role.
import { GOLD } from '../../core/annotation/annotations';
import type { Note } from '../../project/files/note';
import { fileOf, passOf } from '../../project/files/whichFile';
import { Project } from '../../project/project';
import { viewerOf, type Settings } from '../../project/settings';
import { adjudicationBy, adjudicationsOf } from '../../project/work/standing';

/** What was asked for. Without either, the note's files decide. */
export interface RequestedWork {
  /** A colleague, or gold, whose file is shown in place of the annotator's own. */
  readonly viewing?: string;
  readonly adjudicates?: boolean;
}

export interface ShownWork {
  readonly annotator: string;
  readonly adjudicates: boolean;
  /** It is someone else's, and can only be read. */
  readonly isTheirs: boolean;
}

/** An adjudication is shown unasked to its adjudicator, and while in progress to anyone who has no work of their own. */
export function workToShow(
  project: Project,
  task: Note,
  settings: Settings,
  { viewing, adjudicates }: RequestedWork,
): ShownWork {
  const viewer = viewerOf(settings);
  const me = viewer.name;
  const own = { annotator: me, adjudicates: false, isTheirs: false };
  if (!project.maySee(viewer, task, 'work')) return own;
  if (viewing) {
    const theirPass = passOf(task, viewing);
    const onlyAdjudicates = !fileOf(task, theirPass, viewing) && adjudicationBy(task, theirPass, viewing);
    return { annotator: viewing, adjudicates: Boolean(onlyAdjudicates), isTheirs: true };
  }

  const pass = passOf(task, me);
  const hasFile = fileOf(task, pass, me) !== undefined;
  const mine = adjudicationBy(task, pass, me);
  const adjudication = mine ?? adjudicationsOf(task, pass).at(0);
  const isShown = adjudication?.progress === 'inprogress' ? mine !== undefined || !hasFile : mine && !hasFile;
  if (adjudicates ?? isShown)
    return {
      annotator: (!mine && adjudication?.annotator) || me,
      adjudicates: true,
      isTheirs: !mine && !!adjudication,
    };
  // Until a name is set, the login name's own file is shown, or else gold.
  const showsGold = !settings.annotator && !hasFile && fileOf(task, passOf(task, GOLD), GOLD) !== undefined;
  return showsGold ? { annotator: GOLD, adjudicates: false, isTheirs: true } : own;
}
