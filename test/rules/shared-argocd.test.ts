import { brief } from '../support/components';
import { Workspace } from '../support/workspace';

async function findingsWith(...prefixes) {
  const [a, b] = prefixes.map((namePrefix, index) => ({
    argocd: { destination: { name: `c${index}` }, namePrefix },
  }));
  return brief((await Workspace.withCluster(a, { 'clusters/other.yaml': b }).synth()).findings);
}

test('two remote clusters cannot share a prefix', async () => {
  expect(await findingsWith('', '')).toEqual(['error duplicate-name Application/storage-root']);
  expect(await findingsWith('a-', 'b-')).toEqual([]);
});
