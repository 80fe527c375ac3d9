// What colleagues have done with an open note. It is followed apart from the note's own files, whose change reloads it.
import { unlessRefused } from '../../core/base/refusal';
import type { Note } from '../../project/files/note';
import { listedAgain } from '../../project/files/tasks';
import { passOf } from '../../project/files/whichFile';
import { standingOf, standingWithout, type Standing } from '../../project/work/standing';
import { uncomparedAmong, uncomparedIn, type Uncompared } from '../../project/work/uncompared';
import type { LoadedNote } from './loadNote';

export interface Team {
  readonly standing: Standing;
  /** As the note would stand without the file of the annotator whose work is shown. */
  readonly others: Standing;
  /** Whose work the adjudication that is open does not hold, or else the note's gold or adjudication. */
  readonly uncompared: readonly Uncompared[];
}

function teamOf(task: Note, { annotator, store }: LoadedNote): Team {
  const pass = passOf(task, annotator);
  const standing = standingOf(task, pass);
  const compared = store?.role.compared;
  return {
    standing,
    others: standingWithout(task, pass, annotator),
    uncompared: compared ? uncomparedAmong(standing.files, compared) : uncomparedIn(task, pass, standing),
  };
}

function summaryOf({ standing, others, uncompared }: Team): string {
  const paths = [standing.adjudication, ...others.files].map((file) => file?.path);
  return JSON.stringify([standing.stage, others.hasRoom, paths, uncompared.map(({ file, why }) => file.path + why)]);
}

export class TeamWatch {
  private last?: Pick<LoadedNote, 'task' | 'store'> & { readonly team: Team };

  of(loaded: LoadedNote): Team | undefined {
    const { task, store } = loaded;
    if (!task || !store) return undefined;
    if (this.last?.task !== task || this.last.store !== store) this.last = { task, store, team: teamOf(task, loaded) };
    return this.last.team;
  }

  /** Lists the note's folder, and says whether there is news. A folder that is away has none. */
  lookAgain(loaded: LoadedNote): boolean {
    const { task, store } = loaded;
    const before = this.of(loaded);
    const team = task && before && unlessRefused(() => teamOf(listedAgain(task), loaded));
    if (!team) return false;
    this.last = { task, store, team };
    return summaryOf(team) !== summaryOf(before);
  }
}
