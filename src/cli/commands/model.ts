// PLACEHOLDER
import type { Command } from '../command';

export const command: Command = { usage: '', options: {}, run: () => Promise.reject(new Error('Not built yet.')) };
