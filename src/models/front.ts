import type { Backend } from './backends/backend';

/** What differs between the editor and the command line. Each process has one, set when it starts. */
export interface Front {
  /** Absent where nobody can be asked. */
  ask?: (question: string) => Promise<boolean>;
  /** False where a question may stay on the screen for hours, so that work must go on without the answer. */
  waitsForAnswer?: boolean;
  /** Gets each line that also goes to the log file. */
  log?: (line: string) => void;
  endpointKey?: () => PromiseLike<string | undefined>;
  editorModel?: (name: string) => Backend;
}

let current: Front = {};

export function useFront(front: Front): void {
  current = front;
}

export function front(): Front {
  return current;
}
