// PLACEHOLDER: this becomes OpenSession with its status.
import type { Agent, Location, Skipped } from '../../agents/agent';
import type { Ledger } from '../../ledger/ledger';
import type { Project } from '../../store/project';

export interface WatchedSession {
  key: string;
  agent: Agent;
  location: Location;
  ledger: Ledger;
  project: Project;
  skipped: Skipped;
  status: { level: 'ok' | 'warn' | 'urgent' };
}
