import { readSession } from '../../src/sessions/read';

/** Reads a transcript, given as a path or a location. The events that a rewind withdrew are left out. */
export async function eventsOf(location, options = {}) {
  let events = [];
  const onEvent = (event) => {
    if (event.kind === 'retraction') events = events.filter(({ line }) => line < event.from);
    else events.push(event);
  };
  const where = typeof location === 'string' ? { path: location } : location;
  const { agent, skipped } = await readSession(where, { ...options, onEvent });
  return { agent, events, skipped };
}

/** One field, or a list of several, of each event of a kind. */
export function only(events, kind, ...fields) {
  return events
    .filter((event) => event.kind === kind)
    .map((event) => (fields.length === 1 ? event[fields[0]] : fields.map((field) => event[field])));
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
