import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { root } from '../sandbox';

/** Each of these takes away something that steals focus, covers a control or races with a test. */
const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.commandPalette.history': 0,
  'workbench.commandPalette.experimental.enableNaturalLanguageSearch': false,
  'workbench.commandPalette.showAskInChat': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'window.dialogStyle': 'custom',
  'security.workspace.trust.startupPrompt': 'never',
  'terminal.integrated.gpuAcceleration': 'off',
  'terminal.integrated.enablePersistentSessions': false,
  'terminal.integrated.initialHint': false,
  'terminal.integrated.stickyScroll.enabled': false,
  'extensions.ignoreRecommendations': true,
  'extensions.autoCheckUpdates': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
};

/** A new home folder, project folder and editor profile. */
export function createProfile(settings = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'editor-')));
  const [home, project, userData, extensions] = ['home', 'project', 'data', 'extensions'].map((name) => {
    mkdirSync(join(folder, name));
    return join(folder, name);
  });
  const write = (name, text) => writeIn(project, name, text);
  const { properties } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).contributes.configuration;
  // code-server reads machine settings from a file of their own.
  const machine = Object.entries(settings).filter(([name]) => properties[name]?.scope === 'machine');
  write(join(userData, 'User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  write(join(userData, 'Machine/settings.json'), JSON.stringify(Object.fromEntries(machine)));
  return { folder, home, project, userData, extensions, write };
}

/** Writes a file, given absolute or relative to `folder`, and returns its path. */
export function writeIn(folder, name, text) {
  const path = resolve(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}
