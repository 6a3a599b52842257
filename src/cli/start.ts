#!/usr/bin/env node
import { join } from 'node:path';
import { requireCompiled } from './compiled';

/** Set by the build: the commands that agents wait for on every turn, each of which has a program of its own. */
declare const QUICK_COMMANDS: string[];

const name = process.argv[2] ?? '';
if (QUICK_COMMANDS.includes(name)) requireCompiled(join(__dirname, 'chunks', name, 'main.js'));
else (require(join(__dirname, 'chunks', 'all', 'main.js')) as { runCommandLine(): void }).runCommandLine();
