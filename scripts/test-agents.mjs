// Drives the real agent CLIs against a scripted model. It needs tmux.
// usage: npm run test:agents -- [FILE...] [--grep TEXT] [--record]
import { parseArgs } from 'node:util';
import { buildProduct } from '../esbuild.config.mjs';
import { installAgents } from './install-agents.mjs';
import { runMocha, testFilesIn } from './mocha.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { grep: { type: 'string' }, record: { type: 'boolean' } },
});
const env = { AGENT_PROGRAMS: JSON.stringify(installAgents()), ...(values.record && { RECORD_HOOKS: '1' }) };
await buildProduct();
process.exitCode = await runMocha(positionals.length > 0 ? positionals : testFilesIn('test/agents'), {
  args: values.grep ? ['--grep', values.grep] : [],
  env,
});
