// usage: npm test -- [unit | FILE...] [--grep TEXT]
import { parseArgs } from 'node:util';
import { buildProduct } from '../esbuild.config.mjs';
import { runMocha, testFilesIn } from './mocha.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { grep: { type: 'string' } } });
const named = positionals.filter((word) => word !== 'unit');
await buildProduct();
process.exitCode = await runMocha(named.length > 0 ? named : testFilesIn('test/unit'), {
  args: values.grep ? ['--grep', values.grep] : [],
});
