import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { DistillError } from '../errors';
import { namesIn, readBytes, writeAtomic } from '../store/files';
import { slugOf } from '../store/names';
import { type Target, withHeader, withLines } from './edits';

const LARGEST = 5_000_000;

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
  const bytes = (await readBytes(path)) ?? Buffer.alloc(0);
  if (bytes.length > LARGEST) throw new DistillError('too-large', `${path} is larger than 5 MB`);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new DistillError('bad-input', `${path} is not UTF-8 text`);
  const edited = Buffer.from(edit(bytes.toString()));
  if (edited.equals(bytes)) return;
  await writeAtomic(path, edited);
  if (!(await readBytes(path))?.equals(edited)) throw new DistillError('conflict', `something else is writing ${path}`);
}
