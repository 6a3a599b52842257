import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { ClaudeTranscript } from '../harness/claude-transcript';

const NOUNS = 'cache parser router invoice session token queue schema worker report filter ledger upload index'.split(
  ' ',
);

/**
 * Writes a Claude Code session of any size. Its bytes are shared out as in real ones: about half in the results of
 * reads and edits, a fifth in thinking and bookkeeping, and the rest in commands, calls and messages. So is its text: a
 * turn has some 500 characters of prompt, 1,200 of replies and 1,500 of subagents' reports.
 */
export class LongSession {
  private turns = 0;
  private seed = 1;
  private transcript;

  constructor(
    readonly path,
    cwd = '/repo',
  ) {
    this.transcript = new ClaudeTranscript({ cwd });
  }

  growTo(megabytes) {
    writeFileSync(this.path, '');
    while (statSync(this.path).size < megabytes * 1e6) this.addTurn();
    return this;
  }

  addTurn() {
    const { transcript } = this;
    const from = transcript.rows.length;
    const topic = `${this.noun()} ${this.noun()} ${++this.turns}`;
    const rule = this.turns % 9 === 0 ? ` Never change the ${this.noun()} ${this.noun()} without asking me.` : '';
    transcript.human(
      `The ${topic} is wrong when the ${this.noun()} is empty. Find the cause and fix it.${rule} ${this.prose(7)}`,
    );
    transcript.todos({
      [`Find the cause in the ${topic}`]: 'in_progress',
      'Fix it': 'pending',
      'Run the tests': 'pending',
    });
    if (this.turns % 4 === 2) transcript.subagent(`Survey the ${topic}`, this.prose(100));
    for (let step = 0; step < 3; step++) this.addStep();
    if (this.turns % 4 === 0) transcript.commit(this.next(0xfffffff).toString(16).padStart(7, 'a'), `Fix the ${topic}`);
    const cause = `The root cause was that the ${topic} read the ${this.noun()} twice.`;
    transcript.reply(`${cause}\n\n${this.prose(18)}`, transcript.used + 6000);
    if (transcript.used > 160_000) transcript.compact(this.prose(150));
    appendFileSync(this.path, transcript.text(from));
    // The builder numbers rows by their count, so written ones are emptied rather than removed.
    transcript.rows.fill(null, from);
  }

  private addStep() {
    const { transcript } = this;
    const file = `src/${this.noun()}/${this.noun()}.ts`;
    const source = this.code(70);
    transcript.think(this.prose(45)).say(`I will look at the ${this.noun()} next:`).read(file, source);
    transcript.tool('Grep', { pattern: this.noun() }, this.code(12), { content: this.code(12) });
    const input = { file_path: `/repo/${file}`, old_string: this.code(8), new_string: this.code(10) };
    transcript.tool('Edit', input, `The file ${file} has been updated.`, { ...input, originalFile: this.code(150) });
    for (let count = 0; count < 3; count++) transcript.row({ type: 'progress', data: { output: this.code(12) } });
    transcript.bash(`git diff ${file}`, this.code(16));
    const fails = this.next(5) === 0;
    const totals = fails ? `Error: expected ${this.noun()}\n40 passed, 1 failed` : '41 passed, 0 failed';
    transcript.bash(`npm test -- ${this.noun()}`, `${this.prose(10)}\n${totals}`, fails ? 1 : 0);
  }

  private prose(sentences) {
    const sentence = () => `The ${this.noun()} passes its ${this.noun()} on to the ${this.noun()} — once.`;
    return Array.from({ length: sentences }, sentence).join(' ');
  }

  private code(lines) {
    const line = () => `  const ${this.noun()}${this.next(99)} = load("${this.noun()}", { ${this.noun()}: true });`;
    return Array.from({ length: lines }, line).join('\n');
  }

  private noun() {
    return NOUNS[this.next(NOUNS.length)];
  }

  private next(below) {
    this.seed = (this.seed * 48271) % 0x7fffffff;
    return this.seed % below;
  }
}
