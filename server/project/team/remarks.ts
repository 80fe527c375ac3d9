// Everybody's questions and comments on many notes, with their answers.
import { GOLD, MACHINE, parseEntityKey, type EntityKey } from '../../core/annotation/annotations';
import { nameOf } from '../../core/editing/wording';
import type { Range } from '../../core/text/span';
import type { Note } from '../files/note';
import { describePassedOver } from '../files/passedOver';
import { decisionsPath, type Task } from '../files/tasks';
import { Project } from '../project';
import type { Viewer } from '../visibility';
import { isOfText, readDecisions, recordsOf } from '../work/decisionsFile';
import { moveWork } from '../work/movedWork';
import { remarksIn } from '../work/storedWork';
import { repliesTo, type Reply, type SignedRemark } from './answers';

export interface ListedRemark {
  readonly note: string;
  readonly path: string;
  readonly by: string;
  readonly pass: string;
  readonly text: string;
  /** The words of the item or sentence that it is on. */
  readonly words: string;
  readonly offset: number;
  readonly key?: string;
  readonly id: string;
  readonly answers: readonly Reply[];
  /** The asker's work may not be opened. If the question is `sealed` too, its words are left out. */
  readonly hidden?: 'work' | 'sealed';
}

export interface RemarkList {
  readonly remarks: readonly ListedRemark[];
  /** Why some could not be read. */
  readonly unread: readonly string[];
}

export function wordsOfRemark(about: string | undefined, sentence: Range, text: string): string {
  if (!about) return nameOf({ type: '', span: [sentence] }, text, 80);
  const ends = about.split('|').filter((part) => part.includes('@')) as EntityKey[];
  return ends.map((end) => nameOf(parseEntityKey(end), text)).join(' → ');
}

/** In every pass, an adjudicator's too. They lie on this text, whichever they were made on. */
export function remarksBy(task: Task, by: string, text: () => string): (SignedRemark & { readonly pass: string })[] {
  let decisions = readDecisions(decisionsPath(task, by));
  const passes = new Set(recordsOf(decisions, 'remark').map(({ pass }) => pass));
  if (decisions && passes.size > 0 && !isOfText(decisions, text()))
    decisions = { ...decisions, records: moveWork(task, by, text()).records };
  return [...passes].flatMap((pass) => remarksIn(decisions, pass).map((remark) => ({ ...remark, by, pass })));
}

export function remarksOn(
  project: Project,
  task: Note,
  people: readonly string[] = task.files.map(({ annotator }) => annotator),
): ListedRemark[] {
  return [...new Set(people)]
    .filter((name) => ![GOLD, MACHINE].includes(name))
    .flatMap((name) => remarksBy(task, name, () => project.text(task, name).text))
    .map((remark) => {
      const { by, pass, text, about: key, start: offset, id } = remark;
      const words = wordsOfRemark(key, remark, project.text(task, by).text);
      return {
        note: task.label,
        path: task.notePath,
        by,
        pass,
        text,
        words,
        offset,
        key,
        id,
        answers: repliesTo(task, remark),
      };
    })
    .sort((a, b) => a.offset - b.offset);
}

/**
 * A question can give an answer away. Where it is hidden only because this person might yet annotate the note, it is
 * `sealed`: a lead can open it, and then cannot annotate the note blind.
 */
export function accessToQuestion(
  project: Project,
  viewer: Viewer,
  note: Note,
  asker: string,
): 'open' | 'work' | 'sealed' | 'none' {
  if (asker === viewer.name || project.maySee(viewer, note, 'work')) return 'open';
  if (project.maySee(viewer, note, 'questions')) return 'work';
  return project.maySee(viewer, note, 'sealed questions') ? 'sealed' : 'none';
}

/** Other people's that wait for an answer come first. */
export async function listRemarks(project: Project, viewer: Viewer): Promise<RemarkList> {
  const remarks: ListedRemark[] = [];
  const unread = await project.each(project.notes, (note) => {
    for (const remark of remarksOn(project, note)) {
      const hidden = accessToQuestion(project, viewer, note, remark.by);
      if (hidden === 'open') remarks.push(remark);
      if (hidden === 'work') remarks.push({ ...remark, hidden });
      if (hidden !== 'sealed') continue;
      const answers = remark.answers.map((answer) => ({ ...answer, text: '' }));
      remarks.push({ ...remark, hidden, text: '', words: '', offset: 0, key: undefined, answers });
    }
  });
  const waits = ({ by, answers }: ListedRemark): number =>
    Number(by !== viewer.name && answers.every(({ isOutdated }) => isOutdated));
  return { remarks: remarks.sort((a, b) => waits(b) - waits(a)), unread: describePassedOver(unread) };
}
