// Saves are synchronous, so that no other request can come between a check and its write. Their short waits are too.

const STEP_MILLISECONDS = 20;
const HELD_MILLISECONDS = 2000;
/** How Windows answers while a virus scanner or an indexer holds a file. */
const HELD = ['EPERM', 'EACCES', 'EBUSY'];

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
export function persistently(operation: () => void): void {
  let failure: unknown;
  const succeeds = (): boolean => {
    try {
      operation();
      return true;
    } catch (error) {
      if (!HELD.includes(codeOf(error))) throw error;
      failure = error;
      return false;
    }
  };
  if (!waitUntil(succeeds, HELD_MILLISECONDS)) throw failure;
}

/** For a step whose failure harms nothing, and must not hide the outcome of the real work. */
export function ifPossible(step: () => void): void {
  try {
    step();
  } catch (error) {
    if (!codeOf(error)) throw error;
  }
}
