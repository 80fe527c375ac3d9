// Saves are synchronous, so that no other request can come between a check and its write. So these waits block too.

const STEP_MILLISECONDS = 20;
const LOCK_WAIT_MILLISECONDS = 2000;
/** The error codes of Windows while a virus scanner or an indexer holds a file. */
const LOCKED_CODES = ['EPERM', 'EACCES', 'EBUSY'];

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? '';
}

/** Whether the condition came true in time. */
export function waitUntil(condition: () => boolean, milliseconds: number): boolean {
  const deadline = performance.now() + milliseconds;
  while (!condition()) {
    if (performance.now() > deadline) return false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, STEP_MILLISECONDS);
  }
  return true;
}

/** Repeats a rename or a removal while another program holds the file. */
export function retryWhileLocked(operation: () => void): void {
  let failure: unknown;
  const succeeds = (): boolean => {
    try {
      operation();
      return true;
    } catch (error) {
      if (!LOCKED_CODES.includes(codeOf(error))) throw error;
      failure = error;
      return false;
    }
  };
  if (!waitUntil(succeeds, LOCK_WAIT_MILLISECONDS)) throw failure;
}

/** Ignores errors that have a `code`, as the operating system's do, and then returns undefined. For optional steps. */
export function ifPossible<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (!codeOf(error)) throw error;
  }
}
