import { tryGit } from '../git/run';
import { storeLeftBehind } from '../store/moved';
import type { Project } from '../store/project';

/** For a repository with nothing saved: where its blocks are, if it was moved here. */
export async function movedNote(project: Project): Promise<string | undefined> {
  // A commit that was amended since tells the repository just as well.
  const hasObject = async (hash: string): Promise<boolean> =>
    /^[0-9a-f]+$/.test(hash) && (await tryGit(project.root, ['cat-file', '-e', hash])).exitCode === 0;
  const left = await storeLeftBehind(project, hasObject);
  return (
    left &&
    `Nothing is saved for ${project.root}, which seems to have moved from ${left.root}; to bring its blocks along, copy what ${left.folder} holds into ${project.folder}.`
  );
}
