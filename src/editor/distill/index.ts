// PLACEHOLDER
import type { Services } from '../services';
import type { SessionTracker } from '../sessions/tracker';

export function registerCheckpointCommands(_services: Services, _tracker: SessionTracker): void {}
