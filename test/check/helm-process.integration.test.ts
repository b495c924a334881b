import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chartFiles, component, configMap, HELM_NEEDS, helmEnv, under } from '../support/charts';
import { describeWith, tool } from '../support/tools';
import { temporaryFolder, Workspace } from '../support/workspace';

const CHECK = ['check', '--charts', 'charts', '--format', 'json'];

/** A process that has ended may be left for its parent to collect. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

describeWith(HELM_NEEDS, 'a Helm process', () => {
  /** A repository, and an environment whose `helm template` runs `script`. */
  async function setUp(script) {
    const [env, bin] = [helmEnv(), temporaryFolder()];
    const helm = `#!/bin/sh\n[ "$1" = template ] || exec "${tool('helm')}" "$@"\ncd "${bin}"\n${script}\n`;
    writeFileSync(`${bin}/helm`, helm, { mode: 0o755 });
    const chart = under('charts/app-1.0.0', chartFiles('app', '1.0.0', { a: configMap('a', 'a: b') }));
    const workspace = await Workspace.withCluster(
      { components: { one: component('app') } },
      chart,
    ).mustSynth();
    return { workspace, bin, env, faulty: { ...env, PATH: `${bin}${delimiter}${env.PATH}` } };
  }

  test.each([
    ['panics', 'echo "panic: zqkx" >&2; exit 2'],
    ['is killed', 'kill -KILL $$'],
    ['is killed behind a shim', 'echo "Error: cut short" >&2; exit 137'],
    ['fails without a word', 'exit 1'],
  ])("that %s is the machine's failure, and is not cached", async (_, script) => {
    const { workspace, env, faulty } = await setUp(script);
    const { code, json, stdout, stderr } = await workspace.run(CHECK, { env: faulty });
    expect({ code, findings: json.findings }).toMatchObject({ code: 2, findings: [] });
    expect(stdout + stderr).not.toContain('zqkx');
    expect((await workspace.run(CHECK, { env })).code).toBe(0);
  });

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ] as const)('ends with its children on %s, and leaves no files', async (signal, code) => {
    const { workspace, bin, faulty } = await setUp('sleep 60 & echo $$ $! > draft; mv draft pids; wait');
    const TMPDIR = temporaryFolder();
    const { child, done } = workspace.start(CHECK, { env: { ...faulty, TMPDIR } });
    while (!existsSync(`${bin}/pids`)) await setTimeout(20);
    const pids = readFileSync(`${bin}/pids`, 'utf8').split(' ').map(Number);
    expect(pids.map(isRunning)).toEqual([true, true]);
    child.kill(signal);
    expect((await done).code).toBe(code);
    for (let tries = 0; tries < 100 && pids.some(isRunning); tries++) await setTimeout(20);
    expect([pids.filter(isRunning), readdirSync(TMPDIR)]).toEqual([[], []]);
  });
});
