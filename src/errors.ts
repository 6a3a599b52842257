/** `usage` exits with 2, every other code with 1. */
export type ErrorCode =
  | 'usage'
  | 'not-found'
  | 'bad-input'
  | 'too-large'
  | 'settings'
  | 'conflict'
  | 'cancelled'
  | 'failed';

/** A failure that the user can act on. Its message is one sentence that names the cause, shown with no stack trace. */
export class DistillError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** True for a system error with one of these codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}
