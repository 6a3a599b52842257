const SECRET_FILE =
  /(?:^|[\\/*])(?:\.env(?:rc)?\b[^\\/]*|\.(?:npmrc|pypirc|netrc|pgpass|my\.cnf|dev\.vars)|(?:docker-)?compose[^\\/]*\.ya?ml|database\.ya?ml|appsettings[^\\/]*)$|\.(?:env|tfvars|properties|ini)$/i;
const SECRET_WORD = /secret|credential|passw|api[_-]?key|_(?:key|token)\b/i;

/** Whether a file's name or a search's pattern suggests secrets. Searching all that an agent reads would take too long. */
export function mayHoldSecrets(pathOrPattern: string): boolean {
  const end = pathOrPattern.slice(-200);
  return SECRET_FILE.test(end) || SECRET_WORD.test(end);
}
