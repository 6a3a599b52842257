import type { Project } from '../store/project';
import { memory as claude } from './claude/memory';
import { memory as gemini } from './gemini/memory';

/** An agent's own notes on a project: an index that it always loads, and a file for each topic. */
export interface ProjectMemory {
  /** Undefined when the agent has never run in the project. The folder itself may not exist yet. */
  folder(project: Project): Promise<string | undefined>;
  index: string;
}

/** Any other agent reads the file named in `distill.memory.file`. */
export const projectMemories: ProjectMemory[] = [claude, gemini];
