import { join } from 'node:path';
import { load } from 'js-yaml';
import { Workspace } from '../support/workspace';
import { adopt } from './adopting';

/** A cluster file, and all of its `dist/` as it was generated before retries had `refresh`. */
const stored = new Workspace({}, join(__dirname, 'earlier-release'));

test('the dist/ of an earlier release gives the cluster file that it came from', async () => {
  const { config, said, report } = await adopt([], {
    files: { 'old/all.yaml': stored.read('generated.yaml') },
  });
  expect(config).toEqual(load(stored.read('cluster.yaml')));
  expect(report.findings.filter(({ rule }) => rule !== 'adoption-difference')).toEqual([]);
  expect(said('adoption-difference', 'Application/nfs')).toBe(
    'info: sync.retry.refresh goes from false to true.',
  );
  expect(said('adoption-difference', 'StorageClass/a')).toBe(
    'info: sync-options gains ServerSideApply=false.',
  );
  expect(said('adoption-difference', 'Application/storage-root')).toContain('gains PruneLast=true');
});
