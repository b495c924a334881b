import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { arbitraryCluster } from '../support/arbitrary-cluster';
import { under } from '../support/charts';
import { diffUnrendered } from '../support/judge';
import { REPO_URL, Workspace } from '../support/workspace';

/* `dist/` is one more repository: however the review is led to it, the errors and their digests are the same. */

const errorsOf = ({ findings }) =>
  findings
    .filter(({ severity }) => severity === 'error')
    .map(({ rule, target, change }) => `${rule} ${target} ${change}`)
    .sort();

async function changed(before, after) {
  const workspace = (await Workspace.withCluster(before).mustSynth()).commit();
  const oldDist = workspace.tree();
  await workspace.write({ 'clusters/test.yaml': after }).mustSynth();
  return { workspace, oldDist };
}

async function expectSameByEveryPath(workspace) {
  const errors = errorsOf(await diffUnrendered(workspace));
  for (const path of ['dist/test/root', 'dist'])
    expect(errorsOf(await diffUnrendered(workspace, [path]))).toEqual(errors);
  return errors;
}

const CASES = readdirSync(`${__dirname}/../rules/cases`)
  .flatMap((file) => Object.entries<unknown[]>(jest.requireActual(`../rules/cases/${file}`).TABLES ?? {}))
  .flatMap(([rule, rows]) => rows.map(([title, given]) => ({ title: `${rule}: ${title}`, ...given })))
  .filter(({ before }) => before?.file);

/** These judge by whether the model holds the whole cluster, which only `stowage.yaml` and a cluster file can tell. */
const ASKS_FOR_WHOLE_CLUSTER =
  /^(destination-changed|driver-removed|protection-lifted|object-removed Namespace)/;

/** The same change in a repository that has nothing but the files of dist/. */
function bareCopy(oldDist, newDist) {
  const copy = new Workspace(under('dist', oldDist)).commit();
  copy.git('remote', 'add', 'origin', REPO_URL);
  copy.git('rm', '-rq', 'dist');
  return copy.write(under('dist', newDist));
}

test.each(CASES)('$title', async ({ before, after }) => {
  const { workspace, oldDist } = await changed(before.file, after.file);
  const errors = await expectSameByEveryPath(workspace);

  const bare = errorsOf(await diffUnrendered(bareCopy(oldDist, workspace.tree()), ['dist/test/root']));
  const nameOf = (error) => error.replace(/ \S+$/, '');
  const comparable = (mine, theirs) =>
    mine.filter((error) => !ASKS_FOR_WHOLE_CLUSTER.test(error) || theirs.map(nameOf).includes(nameOf(error)));
  expect(comparable(bare, errors)).toEqual(comparable(errors, bare));
});

test('random pairs of clusters', async () => {
  const [seed, runs] = [Number(process.env.STOWAGE_SEED ?? 1), Number(process.env.STOWAGE_RUNS ?? 40)];
  let blocked = 0;
  for (const [before, after] of fc.sample(fc.tuple(arbitraryCluster, arbitraryCluster), {
    seed,
    numRuns: runs,
  })) {
    const { workspace } = await changed(before, after);
    if ((await expectSameByEveryPath(workspace)).length > 0) blocked += 1;
  }
  expect(blocked).toBeGreaterThan(runs / 2);
}, 600_000);
