import { join } from 'node:path';
import { writeUserFile } from '../connection/user-file';
import { DistillError } from '../errors';
import { namesIn, readBytes, readExactly } from '../store/files';
import { slugOf } from '../store/names';
import { type Target, withHeader, withLines } from './edits';

const MOST_MEGABYTES = 5;

/** Updates the project's topic file, and returns its path. Only a new one gets a line in the index. */
export async function pointTopic(folder: string, index: string, project: string, target: Target): Promise<string> {
  const fresh = `project_${project.replaceAll('-', '_')}.md`;
  const known = (await namesIn(folder)).find((name) => slugOf(name, 200) === slugOf(fresh, 200));
  const path = join(folder, known ?? fresh);
  const description = `Where the work on ${project} stands, and the resume block to go on from`;
  const frontMatter = `---\nname: ${JSON.stringify(project)}\ndescription: ${description}\ntype: project\n---\n`;
  if (!known) {
    const line = `- [${project}](${fresh}): ${description}`;
    await editFile(join(folder, index), (text) => (text.includes(fresh) ? text : withLines(text, [line])));
  }
  await editFile(path, (text) => withHeader(known ? text : frontMatter, target));
  return path;
}

/** Changes a file that is not ours, keeping every other byte, and reads it back. */
export async function editFile(path: string, edit: (text: string) => string): Promise<void> {
  const text = (await readExactly(path, MOST_MEGABYTES)) ?? '';
  const edited = edit(text);
  if (edited === text) return;
  await writeUserFile(path, edited);
  const written = await readBytes(path);
  if (written?.toString() !== edited) throw new DistillError('conflict', `something else is writing ${path}`);
}
