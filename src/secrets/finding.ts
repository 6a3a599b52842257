export interface Finding {
  kind: string;
  start: number;
  end: number;
  /** A provider's token, a private key or a random-looking value, as against what may be a test's password. */
  certain: boolean;
  /** Only the words around it give it away, so it must be remembered to be found again. */
  memorable?: boolean;
}

export const MARK = '[REDACTED]';
