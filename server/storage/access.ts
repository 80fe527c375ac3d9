// Who may read and write a file. What is made from a note has no more readers than it, and a team's folder stays the team's.
import { chmodSync, chownSync, fchmodSync, fchownSync, fstatSync, realpathSync, statSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { ifPossible } from './retry';

export interface Access {
  readonly mode: number;
  readonly uid: number;
  readonly gid: number;
}

const OWNER = 0o700;
const GROUP = 0o070;
const OTHERS = 0o007;
const GROUP_READS = 0o040;
const GROUP_WRITES = 0o020;
const OTHERS_READ = 0o004;
const STICKY = 0o1000;
const UNCHANGED = -1;

/** For a cache, which only its owner needs. */
export const OWNER_ONLY: Access = { mode: 0o600, uid: UNCHANGED, gid: UNCHANGED };

export function accessOf(path: string): Access {
  const { mode, uid, gid } = statSync(path);
  return { mode: mode & 0o777, uid, gid };
}

/** The group that works in this folder, if one may write it. A sticky folder, such as /tmp, is shared by strangers. */
export function teamOf(folder: string): number | undefined {
  const { mode, gid } = statSync(folder);
  return process.platform !== 'win32' && mode & GROUP_WRITES && !(mode & STICKY) ? gid : undefined;
}

/** Gives a new folder to the team of the folder above it, whatever the umask. */
export function shareFolder(path: string): void {
  const team = teamOf(dirname(path));
  if (team === undefined) return;
  // A folder that stays in another group must not open up to that one.
  if (statSync(path).gid !== team) chownSync(path, UNCHANGED, team);
  chmodSync(path, (statSync(path).mode & 0o7777) | GROUP);
}

/** The same for a new file that holds nothing of a note. */
export function shareFile(descriptor: number, folder: string): void {
  const team = teamOf(folder);
  if (team === undefined) return;
  fchownSync(descriptor, UNCHANGED, team);
  fchmodSync(descriptor, (fstatSync(descriptor).mode & 0o777) | GROUP_READS | GROUP_WRITES);
}

/** If this process reads a file although its mode says no, an access control list is at work, and the group's bits are its mask. */
function isReadByList({ mode, uid, gid }: Access): boolean {
  const me = process.geteuid?.();
  return Boolean(me) && me !== uid && !(mode & OTHERS_READ) && !process.getgroups?.().includes(gid);
}

/**
 * For a file that is made from `original`, in an existing folder. Those whom the original's folders keep out stay out, and
 * the folder's team may write it if they may read it.
 */
export function accessForCopy(original: string, folder: string): Access {
  const access = accessOf(original);
  if (isReadByList(access)) return { ...OWNER_ONLY, mode: 0o600 | (access.mode & 0o060) };
  const destination = realpathSync(folder) + sep;
  let mode = (access.mode & 0o664) | 0o600;
  let parent = dirname(realpathSync(original));
  while (dirname(parent) !== parent && !destination.startsWith(parent + sep)) {
    const { mode: parentMode, gid } = accessOf(parent);
    const othersMayEnter = (parentMode & 0o001) !== 0;
    const groupMayEnter = (parentMode & 0o010) !== 0 && gid === access.gid;
    if (!othersMayEnter) mode &= groupMayEnter ? OWNER | GROUP : OWNER;
    parent = dirname(parent);
  }
  const team = teamOf(folder);
  const own = { mode, uid: UNCHANGED, gid: access.gid };
  if (team === undefined || keepsTeamOut(own, folder)) return own;
  return { ...own, mode: mode | GROUP_READS | GROUP_WRITES, gid: team };
}

/** Whether the folder's team could not read a file with this access. */
export function keepsTeamOut({ mode, gid }: Access, folder: string): boolean {
  const team = teamOf(folder);
  return team !== undefined && !(mode & ([team, UNCHANGED].includes(gid) ? GROUP_READS : OTHERS_READ));
}

/** For a file that is made from several, which is open only to those who may read them all. */
export function accessForAll(originals: readonly string[], folder: string): Access {
  const all = originals.map((original) => accessForCopy(original, folder));
  const groups = new Set(all.filter(({ mode }) => !(mode & OTHERS_READ)).map(({ gid }) => gid));
  const mode = all.reduce((shared, each) => shared & each.mode, groups.size > 1 ? OWNER : 0o777);
  return all.length > 0 ? { mode, uid: UNCHANGED, gid: [...groups].at(0) ?? all[0].gid } : OWNER_ONLY;
}

/** Only root can give a file away, and some disks know no owners. Another group gets no more than everyone had. */
export function grant(descriptor: number, { mode, uid, gid }: Access): void {
  ifPossible(() => fchownSync(descriptor, UNCHANGED, gid));
  const keptGroup = gid === UNCHANGED || fstatSync(descriptor).gid === gid;
  const narrowed = mode & (OWNER | ((mode & OTHERS) << 3) | OTHERS);
  ifPossible(() => fchmodSync(descriptor, keptGroup ? mode : narrowed));
  ifPossible(() => fchownSync(descriptor, uid, UNCHANGED));
}
