import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { NFS } from '../support/components';
import { describeWith } from '../support/tools';
import { BIN, SETTINGS, start, temporaryFolder, Workspace } from '../support/workspace';

const CLUSTERS = 12;
/** Raise it for a longer soak. */
const KILLS = Number(process.env.STOWAGE_KILLS ?? 200);

/** Two inputs that differ in every cluster, each with a cluster and classes that the other lacks. */
function input(side) {
  const cluster = {
    components: {
      nfs: {
        ...NFS,
        version: `4.13.${side}`,
        storageClasses: { kept: { labels: { side: `s${side}` } }, [`only-${side}`]: {} },
      },
    },
  };
  const names = [...Array.from({ length: CLUSTERS }, (_, index) => `c${index}`), `only-${side}`];
  return {
    'stowage.yaml': SETTINGS,
    ...Object.fromEntries(names.map((name) => [`clusters/${name}.yaml`, cluster])),
  };
}

const trees: Record<string, string>[] = [];
beforeAll(async () => {
  for (const side of [0, 1]) trees.push((await new Workspace(input(side)).mustSynth()).tree());
});

const switchTo = (workspace, side) =>
  workspace
    .write(fs.existsSync(workspace.path('clusters')) ? { clusters: undefined } : {})
    .write(input(side));
const manifests = (workspace) =>
  Object.fromEntries(Object.entries(workspace.tree()).filter(([path]) => !path.startsWith('.')));

/** Every file is whole, as one side or the other has it, and none is missing that both have. */
function expectUsable(workspace) {
  const now = manifests(workspace);
  expect(Object.keys(now).filter((path) => !trees.some((tree) => tree[path] === now[path]))).toEqual([]);
  expect(Object.keys(trees[0]).filter((path) => path in trees[1] && !(path in now))).toEqual([]);
}

test(`killed ${KILLS} times while it writes, synth loses nothing, and the next run puts all in order`, async () => {
  const workspace = await new Workspace(input(0)).mustSynth();
  const delays = fc.sample(fc.noBias(fc.integer({ min: 0, max: 25 })), { seed: 3, numRuns: KILLS });
  let caughtWriting = 0;
  for (const [round, delay] of delays.entries()) {
    const side = (round + 1) % 2;
    const { child, done } = switchTo(workspace, side).start(['synth']);
    // Most of a run is start-up, where a kill proves nothing. So the random wait begins when dist/ is first touched.
    const watcher = fs.watch(
      workspace.path('dist'),
      () => void sleep(delay).then(() => child.kill('SIGKILL')),
    );
    await done.finally(() => watcher.close());
    expectUsable(workspace);
    if (JSON.stringify(workspace.tree()) !== JSON.stringify(trees[side])) caughtWriting += 1;
    if (round % 2 === 0) expect((await workspace.mustSynth()).tree()).toEqual(trees[side]);
  }
  expect(caughtWriting).toBeGreaterThan(0);
}, 900_000);

test('several runs at once all succeed, and agree', async () => {
  const workspace = new Workspace();
  for (const side of [0, 1, 0, 1, 0]) {
    switchTo(workspace, side);
    const results = await Promise.all([1, 2, 3].map(() => workspace.run(['synth'])));
    expect(results.map(({ code, stderr }) => [code, stderr])).toEqual([1, 2, 3].map(() => [0, '']));
    expect(workspace.tree()).toEqual(trees[side]);
  }
});

const canMount =
  spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', temporaryFolder()]).status === 0;

describeWith({ 'unshare with mounts': canMount }, 'a file system of its own for dist/', () => {
  test.each([
    [
      'is full',
      'head -c 10000000 /dev/zero > dist/filler; truncate -s -40000 dist/filler',
      'Free some disk space',
    ],
    ['is read-only', 'mount -o remount,ro dist', 'Make dist/ writable'],
  ])('that %s is exit 2, and keeps every file', async (_, trouble, remedy) => {
    const workspace = switchTo(await new Workspace(input(0)).mustSynth(), 1);
    const script = `cp -r dist old; mount -t tmpfs -o size=2m tmpfs dist; cp -r old/. dist; (${trouble}) 2>/dev/null; "$0" "$1" synth; code=$?; cp -r dist after; exit $code`;
    const result = await start('unshare', ['-rm', 'sh', '-c', script, process.execPath, BIN], {
      cwd: workspace.root,
    }).done;
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(remedy) });
    const { filler, ...after } = workspace.tree('after');
    expect(after).toEqual(trees[0]);
  });
});
