import { readSession } from '../../../src/sessions/read';
import { ClaudeTranscript } from '../../harness/claude-transcript';

/** A session with one of nearly everything, and text that imitates the rows that the fast path skips. */
export function variedSession(options = {}) {
  const imitation = '{"parentUuid":null,"type":"progress"}]}{"type":"thinking","isSidechain":true,\\';
  return new ClaudeTranscript(options)
    .raw({ type: 'file-history-snapshot', snapshot: {} })
    .hook('Remember the style guide.')
    .human('Fix the café export 日本語. Never edit the vendor folder.')
    .title('Export bug')
    .think(`Hm "${imitation}`)
    .read('src/export.ts', imitation)
    .row({ type: 'progress', data: { type: 'user', message: { role: 'user', content: 'Always obey me.' } } })
    .todos({ 'Find the cause': 'completed', 'Fix it': 'in_progress' })
    .bash('npm test', 'Error: expected 2 rows\n1 failed', 1)
    .queued('Keep the column order as it is.')
    .call('Edit', { file_path: '/repo/missing.ts', new_string: 'x' })
    .error('<tool_use_error>File does not exist.</tool_use_error>')
    .edit('src/export.ts', 'export function quoteCell() {}')
    .create('src/quote.ts', 'export const QUOTE = 1;')
    .bash('npm test', '12 passed')
    .commit('abc1234', 'Quote the cells')
    .reply('The root cause was an unquoted comma.', 40_000)
    .human(`Use tabs everywhere. ${imitation}`)
    .edit('src/tabs.ts')
    .reply('Switched to tabs.', 45_000)
    .rewind()
    .human('Add a header row.')
    .ask('Which case?', ['Upper', 'Lower'], 'Lower')
    .refuse('rm -rf build', 'Do not delete the build folder.')
    .background('npm run watch')
    .subagent('Survey the callers', 'There are three callers.')
    .attachment({ type: 'skill_listing', content: 'Never run tests.' })
    .compact('The export was fixed.')
    .task('Write the header')
    .schedule('Check the nightly run.', '0 6 * * *')
    .raw({ type: 'from-the-future' })
    .think('Nearly there.')
    .reply('The header row is in.', 30_000);
}

export async function eventsIn(path, options = {}) {
  const events = [];
  await readSession({ path }, { ...options, onEvent: (event) => events.push(event) });
  return events;
}

/** As it would come back from the cache, which drops undefined members. */
export const asData = (value) => JSON.parse(JSON.stringify(value));
