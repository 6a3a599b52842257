/** A path in three pieces, of which a list says the first two once. */
export interface Place {
  /** The folder that heads its bullet. */
  root?: string;
  /** The folder below `root` that it shares with another path. */
  folder?: string;
  name: string;
}

/** What a bullet of its own costs, beside its root. */
const BULLET = 24;
const DEEPEST = 3;

/** The place of each of these paths in a list of them all. A folder gets a bullet where that makes the list shorter. */
export function placesOf(paths: string[]): Map<string, Place> {
  return new Map(placesUnder('', [...new Set(paths)], 0));
}

export function nameOf(path: string): string {
  return path.slice(folderOf(path).length);
}

function placesUnder(root: string, paths: string[], depth: number): [string, Place][] {
  const branches = groupedBy(paths, (path) => /^[\\/]*[^\\/]+[\\/]/.exec(path.slice(root.length))?.[0] ?? '');
  return branches.flatMap((branch) => {
    const folders = groupedBy(branch, folderOf);
    const shared = branch.map(folderOf).reduce(sharedFolder);
    const saved = (folders.length - 1) * (shared.length - root.length);
    if (saved > root.length + BULLET && depth < DEEPEST) return placesUnder(shared, branch, depth + 1);
    return folders.flatMap((siblings) =>
      siblings.map((path): [string, Place] => {
        const cut = siblings.length > 1 ? folderOf(path).length : root.length;
        return [
          path,
          { root: root || undefined, folder: path.slice(root.length, cut) || undefined, name: path.slice(cut) },
        ];
      }),
    );
  });
}

function groupedBy(paths: string[], keyOf: (path: string) => string): string[][] {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const key = keyOf(path);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(path);
  }
  return [...groups.values()];
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

function sharedFolder(one: string, other: string): string {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return folderOf(one.slice(0, length));
}
