import { ZodError } from 'zod';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function describeIssue(error: unknown): string {
  if (!(error instanceof ZodError)) return messageOf(error);
  const [{ path, message }] = error.issues;
  return path.length > 0 ? `${path.join('.')}: ${message}` : message;
}
