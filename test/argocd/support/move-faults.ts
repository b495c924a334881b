import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { kubeconfig } from '../../live/setup';
import type { Ending, MoveStory } from './moves';

const FAULTS = ['killed', 'twice', 'merged early', 'reverted', 'reverted late'] as const;
export type Fault = (typeof FAULTS)[number];

/** A run that is killed when the API server has taken this many of its writes, before it hears of the last. */
async function runKilled(story: MoveStory, args: string[], writes: number) {
  const { server } = story.cluster;
  const proxy = createServer(async (request, response) => {
    const { method, url = '', headers } = request;
    const sent = Buffer.concat(await request.toArray().catch(() => [])).toString();
    const { ok, status, body } = await server.send(method, url, sent || undefined, headers['content-type']);
    if (ok && method !== 'GET' && !/accessreviews|dryRun/.test(url) && --writes === 0) child.kill('SIGKILL');
    else response.writeHead(status).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const { port } = proxy.address() as { port: number };
  const cluster = { server: `http://127.0.0.1:${port}`, 'certificate-authority': undefined };
  const { child, done } = story.launch(story.argumentsFor(args, kubeconfig({ here: { server, cluster } })));
  await done;
  proxy.close().closeAllConnections();
  expect(existsSync(story.file)).toBe(true);
  return writes === 0;
}

/** Makes the working tree what that of the rehearsal was after one of its merges. */
function copyMerge(story: MoveStory, rehearsal: MoveStory, commit: string) {
  const translated = (text: string) =>
    text
      .replaceAll(rehearsal.volumeName, story.volumeName)
      .replace(new RegExp(`\\b${rehearsal.name}\\b`, 'g'), story.name);
  story.workspace.git('rm', '-rqf', '.');
  for (const file of rehearsal.workspace.git('ls-tree', '-r', '--name-only', commit).split('\n')) {
    const text = rehearsal.workspace.git('show', `${commit}:${file}`);
    story.workspace.write({ [translated(file)]: `${translated(text)}\n` });
  }
}

async function revert(story: MoveStory) {
  story.workspace.git('reset', '-q', '--hard');
  story.workspace.git('clean', '-qfd');
  story.workspace.git('revert', '--no-commit', 'HEAD');
  await story.push();
  await story.settles();
}

/**
 * Takes a story through a move with a fault at each step. `rehearsal` has made the same move without faults, and so knows
 * each change before it is due. `pick` gives a number below its argument. Returns what happened, for the test's message.
 */
export async function driveWithFaults(
  story: MoveStory,
  rehearsal: MoveStory,
  args: string[],
  ending: Ending,
  pick: (limit: number) => number,
) {
  const log: string[] = [];
  const merges = rehearsal.commits.slice(1);
  // A revert brings a step back, and then that step goes without a fault.
  const faults = [...merges, 'end'].map((): Fault | undefined => FAULTS[pick(FAULTS.length)]);
  let isHistoryChanged = false;
  try {
    for (let merged = 0; ;) {
      if (log.length > 40) throw new Error('The move does not end.');
      const [fault] = faults.splice(merged, 1, undefined);
      log.push(`after ${merged} merges: ${fault ?? 'no fault'}`);
      if (fault === 'killed')
        for (let kills = 0; kills < 10 && (await runKilled(story, args, 1 + pick(2)));) kills++;
      if (fault === 'twice') await story.run(args);
      if (fault === 'merged early' && merged > 0 && merged < merges.length) {
        copyMerge(story, rehearsal, merges[merged++]!);
        await story.push();
        await story.settles();
        isHistoryChanged = true;
      }
      let wasDone = false;
      if (fault?.startsWith('reverted') && merged > 0) {
        if (fault === 'reverted late') wasDone = (await story.run(args)).json.done;
        await revert(story);
        [merged, isHistoryChanged] = [merged - 1, true];
      }
      const tree = story.workspace.git('diff') + story.workspace.git('status', '--porcelain');
      const { code, json } = await story.run(args);
      if (fault === 'twice' && tree !== '')
        expect(story.workspace.git('diff') + story.workspace.git('status', '--porcelain')).toBe(tree);
      // Once a move is done, a revert of its last merge only stops the workloads. No run starts them again, so the user does.
      if (json.done && wasDone) await revert(story);
      if (json.done) break;
      if (code !== 0) {
        log.push(`refused: ${json.error?.message} ${json.error?.hint}`);
        expect({ code, isHistoryChanged, hint: json.error.hint }).toEqual({
          code: 2,
          isHistoryChanged: true,
          hint: expect.stringMatching(/revert|back|restore|undo/i),
        });
        expect(existsSync(story.file)).toBe(true);
        return log;
      }
      if (story.isEdited) await story.mergeStep().then(() => merged++);
      await story.settles();
    }
    await story.ends(ending);
    return log;
  } catch (error) {
    throw new Error(`${log.join('\n')}\n${(error as Error).message}`, { cause: error });
  }
}
