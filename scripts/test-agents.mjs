// Drives the real agent CLIs against a scripted model. It needs tmux.
// usage: npm run test:agents -- [FILE...] [--grep TEXT] [--record] [--editor-node PATH --editor-entry PATH]
import { parseArgs } from 'node:util';
import { buildProduct } from '../esbuild.config.mjs';
import { installAgents } from './install-agents.mjs';
import { runMocha, testFilesIn } from './mocha.mjs';
import { editorEnvironment } from './setup.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    grep: { type: 'string' },
    record: { type: 'boolean' },
    'editor-node': { type: 'string' },
    'editor-entry': { type: 'string' },
  },
});
const env = {
  ...editorEnvironment(),
  ...(values['editor-entry'] && {
    DISTILL_TEST_NODE: values['editor-node'],
    DISTILL_TEST_CODE_SERVER: values['editor-entry'],
  }),
  ...(values.record && { RECORD_HOOKS: '1' }),
  AGENT_PROGRAMS: JSON.stringify(installAgents()),
};
await buildProduct();
process.exitCode = await runMocha(positionals.length > 0 ? positionals : testFilesIn('test/agents'), {
  args: values.grep ? ['--grep', values.grep] : [],
  env,
});
