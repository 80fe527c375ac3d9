// Who may read and write a file. A save replaces the file, so its access has to be carried over.
import { fchmodSync, fchownSync, fstatSync, realpathSync, statSync } from 'node:fs';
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
const UNCHANGED = -1;

export function accessOf(path: string): Access {
  const { mode, uid, gid } = statSync(path);
  return { mode: mode & 0o777, uid, gid };
}

/** For our own copy of a file, in an existing folder. Those whom the original's folders keep out stay out. */
export function accessForCopy(original: string, folder: string): Access {
  const access = accessOf(original);
  const destination = realpathSync(folder) + sep;
  let mode = access.mode | 0o600;
  let parent = dirname(realpathSync(original));
  while (dirname(parent) !== parent && !destination.startsWith(parent + sep)) {
    const { mode: parentMode, gid } = accessOf(parent);
    const othersMayEnter = (parentMode & 0o001) !== 0;
    const groupMayEnter = (parentMode & 0o010) !== 0 && gid === access.gid;
    if (!othersMayEnter) mode &= groupMayEnter ? OWNER | GROUP : OWNER;
    parent = dirname(parent);
  }
  return { mode, uid: UNCHANGED, gid: access.gid };
}

/** Only root can give a file away, and some disks know no owners. Another group gets no more than everyone had. */
export function grant(descriptor: number, { mode, uid, gid }: Access): void {
  ifPossible(() => fchownSync(descriptor, UNCHANGED, gid));
  const keptGroup = fstatSync(descriptor).gid === gid;
  const narrowed = mode & (OWNER | ((mode & OTHERS) << 3) | OTHERS);
  ifPossible(() => fchmodSync(descriptor, keptGroup ? mode : narrowed));
  ifPossible(() => fchownSync(descriptor, uid, UNCHANGED));
}
