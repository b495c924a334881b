// Runs Jest with the given arguments. Where a real Argo CD takes part, it does so in a network namespace with only
// loopback, so the programs are installed first.
const { spawnSync } = require('node:child_process');

const jest = [process.execPath, require.resolve('jest/bin/jest'), ...process.argv.slice(2)];
const isolated = ['unshare', '--net', '--map-root-user', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const run = ([program, ...args], stdio) => spawnSync(program, args, { stdio }).status ?? 1;

const canIsolate = process.env.STOWAGE_ARGOCD && run([...isolated, 'true'], 'ignore') === 0;
if (canIsolate) require('tsx/cjs/api').require('./install-tools.ts', __filename).default();
process.exitCode = run(canIsolate ? [...isolated, ...jest] : jest, 'inherit');
