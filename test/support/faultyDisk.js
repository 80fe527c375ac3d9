// Makes the nth file operation of some work go wrong.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const OPERATIONS =
  'access close fchmod fchown fstat fsync mkdir open read readFile readdir realpath rename rmdir stat unlink write'
    .split(' ')
    .map((name) => `${name}Sync`);

/** `fail` and `held` strike once. `short` is a write that takes only a part. `full` and `crash` last. */
const CODES = { fail: 'EIO', held: 'EBUSY', full: 'ENOSPC', crash: 'EIO' };
const NEED_SPACE = ['writeSync', 'fsyncSync', 'mkdirSync'];

let plan;

function strike(name, real, values) {
  const { kind, random } = plan;
  const isFirst = !plan.struck;
  plan.struck = true;
  if (name === 'writeSync' && isFirst && ['short', 'full', 'crash'].includes(kind)) {
    const [descriptor, buffer, offset, length] = values;
    return real(descriptor, buffer, offset, Math.floor(length * random()));
  }
  if (kind === 'short' || (kind === 'full' && !NEED_SPACE.includes(name))) return real(...values);
  if (name === 'closeSync') real(...values);
  throw Object.assign(new Error('injected'), { code: CODES[kind], syscall: name.replace('Sync', '') });
}

for (const name of OPERATIONS) {
  const real = fs[name];
  fs[name] = Object.assign((...values) => {
    if (!plan) return real(...values);
    const isTurn = (plan.of ?? name) === name && ++plan.count === plan.at;
    const lasts = plan.struck && ['full', 'crash'].includes(plan.kind);
    return isTurn || lasts ? strike(name, real, values) : real(...values);
  }, real);
}
syncBuiltinESMExports();

/** `of` counts only that operation. `struck` is false if the work ended before its turn. */
export async function withFault({ kind, at, of, random = () => 0.5 }, work) {
  const current = (plan = { kind, at, of, random, count: 0, struck: false });
  try {
    return { result: await work(), struck: current.struck };
  } catch (error) {
    return { error, struck: current.struck };
  } finally {
    plan = undefined;
  }
}
