import type { Command } from '../command';
import { savingCommand } from '../saving';

export const command: Command = savingCommand('wrap-up');
