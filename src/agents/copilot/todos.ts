import { todoStatusOf } from '../todos';
import { keep } from '../waiting';
import type { State } from './state';

const MOST_TODOS = 100;
const LONGEST_QUERY = 100_000;

/** Copilot keeps its todos in a SQL table. The plain statements that it uses on it are followed here. */
export function applyTodoSql(state: State, query: string): boolean {
  const values: string[] = [];
  // With each string replaced by its number, no punctuation inside one can mislead the patterns.
  const sql = query
    .slice(0, LONGEST_QUERY)
    .replace(/'((?:[^']|'')*)'/g, (_literal, body: string) => `$${values.push(body.replaceAll("''", "'")) - 1}`)
    .replace(/\s+/g, ' ');
  const valueOf = (token = ''): string => keep(state.waiting, values[Number(token.trim().slice(1) || NaN)] ?? '');
  const before = state.todos;
  for (const statement of sql.split(';').map((one) => one.trim())) {
    const [, columns, rows] = /^INSERT (?:OR \w+ )?INTO todos ?\(([^)]*)\) ?VALUES(.*)/i.exec(statement) ?? [];
    const status = /^UPDATE todos SET .*?\bstatus ?= ?(\$\d+)/i.exec(statement)?.[1];
    const where = statement.split(/ WHERE /i)[1];
    const named = where && /^id\b/i.test(where) ? (where.match(/\$\d+/g) ?? []).map((token) => valueOf(token)) : [];
    const isMeant = (id: string): boolean => where === undefined || named.includes(id);
    if (columns && rows) {
      const names = columns.toLowerCase().replaceAll(' ', '').split(',');
      for (const [, row = ''] of rows.matchAll(/\(([^()]*)\)/g)) {
        const cells = row.split(',');
        const [id = '', text, progress] = ['id', 'title', 'status'].map((name) => valueOf(cells[names.indexOf(name)]));
        const others = state.todos.filter((todo) => todo.id !== id);
        if (text) state.todos = [...others, { id, text, status: todoStatusOf(progress) }].slice(-MOST_TODOS);
      }
    } else if (status) {
      const now = todoStatusOf(valueOf(status));
      state.todos = state.todos.map((todo) => (isMeant(todo.id) ? { ...todo, status: now } : todo));
    } else if (/^DELETE FROM todos\b/i.test(statement)) {
      state.todos = state.todos.filter((todo) => !isMeant(todo.id));
    }
  }
  return state.todos !== before;
}
