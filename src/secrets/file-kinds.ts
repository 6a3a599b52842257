/** Tested against the name alone; the others against the whole path. */
export const HOLDS_SECRETS =
  /^(?!.*(?:example|sample|template))(?:\.env(?:[._-]|$)|.*\.env$|credentials$|\.dev\.vars|\.(?:netrc|npmrc|pgpass|pypirc|git-credentials)$)/i;
export const TEST_OR_EXAMPLE =
  /(?:^|[/._-])(?:tests?|testdata|conftest|specs?|e2e|cypress|fixtures?|mocks?|stories|examples?|samples?)(?:$|[/._-])|Tests?[./]|\.template$/;
export const PROGRAM =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|php|go|rs|java|kt|scala|swift|dart|cs|c|cc|cpp|h|hpp|exs?|lua|sol)$/;
export const SETTINGS =
  /\.(?:ini|cfg|conf|cnf|config|properties|toml|ya?ml|json[c5]?|xml|tf|tfvars|envrc|service|(?:ba|z)?sh)$|(?:^|\/)(?:Docker|Make)file$/;
export const SETTINGS_PROGRAM = /(?:^|[/._-])(?:config|settings|database|db|secrets|credentials)[/.]/;
/** Where the value of "password" is the word for it in some language. */
export const TRANSLATIONS =
  /(?:^|[/._-])(?:i18n|l10n|intl|nls|locali[sz]ations?|locales?|langs?|languages?|translations?|messages|strings|labels)[/._-]|(?:^|[/._])(?!db|ci|qa)[a-z]{2}(?:[-_][a-z]{2})?\.(?:json|ya?ml|properties)$/i;
