// Runs a test's function in the extension host. The socket is in the test's own private folder.
const { rmSync } = require('node:fs');
const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');
const vscode = require('vscode');

exports.activate = () => {
  const server = createServer(async (request, response) => {
    try {
      const { source, args } = await json(request);
      const value = await new Function('require', `return ${source}`)(require)(vscode, ...args);
      response.end(JSON.stringify({ value }));
    } catch (error) {
      response.end(JSON.stringify({ error: error?.message ?? String(error) }));
    }
  });
  rmSync(process.env.DISTILL_TEST_BRIDGE, { force: true });
  server.listen(process.env.DISTILL_TEST_BRIDGE);
};
