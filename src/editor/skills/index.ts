// PLACEHOLDER
import type { Services } from '../services';

export function activate(_services: Services): void {}
