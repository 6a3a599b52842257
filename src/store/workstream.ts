import type { Ledger } from '../ledger/ledger';
import { recordOf, type StoredBlock } from './blocks';
import { originsOf } from './inheritance';
import { parseBlockName, slugOf } from './names';
import type { Project } from './project';
import { sessionKey } from './records';

export interface Workstream {
  /** `entry/workstream`. */
  name: string;
  /** The block that the save replaces. */
  live?: StoredBlock;
  forkedFrom?: string;
}

/**
 * Where a session saves. It may replace only a block that it wrote, or the very one that it was resumed from; where
 * another stands, it takes the next free number.
 */
export async function chooseWorkstream(
  { ledger, project }: { ledger: Ledger; project: Project },
  blocks: StoredBlock[],
  wish: { name?: string; branch?: string },
): Promise<Workstream> {
  const origins = (await originsOf(ledger, project, blocks)).flatMap((origin) => origin.block ?? []);
  const named = wish.name === undefined ? undefined : parseBlockName(wish.name);
  const chosen = named ? `${named.entry ?? project.name}/${named.workstream}` : origins[0]?.name;
  const wanted = chosen ?? `${project.name}/${slugOf(wish.branch ?? '') || 'main'}`;
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted}-${number}`;
    const forkedFrom = number > 1 ? chosen : undefined;
    const live = blocks.find((block) => block.name === name);
    if (!live) return { name, forkedFrom };
    const record = await recordOf(project, live);
    const saveId = record?.id ?? live.saveId;
    const isOwn = record && sessionKey(record.session) === sessionKey(ledger.session);
    const isContinued = origins.some((origin) => origin.name === name && origin.saveId === saveId);
    if (isOwn || isContinued) return { name, live, forkedFrom };
  }
}
