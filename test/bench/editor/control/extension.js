exports.activate = () => require('vscode').window.createOutputChannel('Control', { log: true });
