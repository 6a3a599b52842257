import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ledgerOf, startJournal } from '../../src/ledger';
import { itemId } from '../../src/ledger/text';
import { mirrorSettings } from '../../src/store/settings';
import { projectOf } from '../../src/store/project';
import { saveBlock } from '../../src/workflows/save-block';

export const EMPTY_INVENTORY = {
  repositories: [],
  unread: [],
  assets: [],
  processes: [],
  schedulers: [],
  questions: [],
  logins: [],
};

/** A session whose ledger is set item by item, so that a test of the store does not depend on how prose is read. */
export class KnownSession {
  ledger;
  project;

  constructor(folder, id = 'first') {
    this.project = projectOf(folder);
    this.ledger = ledgerOf(startJournal('claude', id));
    Object.assign(this.ledger.session, { cwd: folder, branch: 'main', turns: 1 });
  }

  item(kind, text) {
    const { session } = this.ledger;
    const source = { agent: session.agent, session: session.id, line: ++session.lines, quote: text };
    return { id: itemId(kind, text), text, source };
  }

  add(list, kind, text, fields = {}) {
    this.ledger[list].push({ ...this.item(kind, text), ...fields });
    return this;
  }

  rule(text) {
    return this.add('rules', 'rule', text, { scope: 'lasting', status: 'active' });
  }

  request(text) {
    for (const request of this.ledger.requests) request.status = 'done';
    this.ledger.session.turns++;
    return this.add('requests', 'request', text, { status: 'open' });
  }

  fact(kind, text) {
    return this.add('facts', 'fact', text, { kind, by: 'agent', worth: 3 });
  }

  file(path) {
    return this.add('files', 'file', path, { action: 'edited', edits: 1, symbols: [] });
  }

  /** As if the text had been pasted into the session. */
  seededWith(text) {
    const marks = text.match(/\^compact-resume-[\w-]+|distill-resume:\w+/g);
    this.ledger.seeds.push({ line: ++this.ledger.session.lines, by: 'human', marks });
    return this;
  }

  saveRequest(options = {}) {
    return { session: this, inventory: EMPTY_INVENTORY, ...options };
  }

  save(options = {}) {
    return saveBlock(this.saveRequest(options));
  }
}

export const read = (path) => readFileSync(path, 'utf8');
export const count = (text, part) => text.split(part).length - 1;

/** Edits a file as a person would, and fails if there was nothing to replace. */
export function edit(path, from, to) {
  const text = read(path);
  if (text.replace(from, to) === text) throw new Error(`${from} is not in:\n${text}`);
  writeFileSync(path, text.replace(from, to));
}

export const share = (folder, shared = 'notes') => mirrorSettings(projectOf(folder), { 'store.folder': shared });

export function filesUnder(folder) {
  const all = readdirSync(folder, { recursive: true, withFileTypes: true });
  return all.filter((file) => file.isFile()).map((file) => join(file.parentPath, file.name));
}
