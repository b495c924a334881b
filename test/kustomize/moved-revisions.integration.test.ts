import { fetchFile } from '../../src/load/helm/file-download';
import { fetchRepository } from '../../src/load/helm/git-download';
import { chartFiles, ChartServer } from '../support/charts';
import { describeWith, tool } from '../support/tools';
import { temporaryFolder, Workspace } from '../support/workspace';
import { newRun, Site } from './support';

const site = new Site();
beforeAll(() => site.start());
afterAll(() => site.stop());

/** A published repository, and a function that moves its branch and its annotated tag to other content. */
function published(name) {
  const repo = new Workspace({ ...chartFiles('app', '1.0.0', {}), 'a.txt': 'old' });
  const url = site.publish(repo, name);
  const move = () => {
    repo.write({ 'a.txt': 'new' }).commit().git('tag', '-fam', 'Again', 'v1.0.0');
    repo.git('push', '-qf', site.files.path(name), 'main', 'v1.0.0');
  };
  return { url, move };
}

const READERS = {
  source: async ({ tools }, url, revision) =>
    new Workspace({}, await fetchRepository(tools, url, revision)).read('a.txt'),
  chart: async ({ store }, repo, version) =>
    String((await store.get({ repo, path: '.', version })).files.get('a.txt')),
};

describe.each(Object.entries(READERS))('the cache of a %s from Git', (kind, read) => {
  test.each(['v1.0.0', 'main', 'HEAD', '1.*'])('follows %s when it moves', async (revision) => {
    const { url, move } = published(`${kind}-${revision.replace('*', 'x')}.git`);
    const cacheDir = temporaryFolder();
    expect(await read(newRun({ cacheDir }), url, revision)).toBe('old');
    move();
    const offline = newRun({ cacheDir, offline: true });
    expect(await read(offline, url, revision)).toBe('old');
    expect(offline.tools.notes).toMatchObject([{ reason: expect.stringContaining('read from the cache') }]);
    const online = newRun({ cacheDir });
    expect(await read(online, url, revision)).toBe('new');
    expect(online.tools.notes).toEqual([]);
  });

  test('asks the server once for all names, and stands in when the server fails', async () => {
    const { url } = published(`${kind}.git`);
    const cacheDir = temporaryFolder();
    const readBoth = (run) => Promise.all(['v1.0.0', 'main'].map((revision) => read(run, url, revision)));
    await readBoth(newRun({ cacheDir }));
    site.requests.length = 0;
    await readBoth(newRun({ cacheDir }));
    expect(site.requests.filter((path) => path.endsWith('/info/refs'))).toHaveLength(1);
    site.files.write({ [`${kind}.git`]: undefined });
    const run = newRun({ cacheDir });
    expect(await readBoth(run)).toEqual(['old', 'old']);
    expect(run.tools.notes).toHaveLength(2);
  });
});

test('a file below a version is downloaded again, as the version may be a tag that has moved', async () => {
  const [url, cacheDir] = [`${site.url}/v1.0.0/a.yaml`, temporaryFolder()];
  for (const text of ['old', 'new']) {
    site.files.write({ 'v1.0.0/a.yaml': text });
    expect(String(await fetchFile(newRun({ cacheDir }).tools, url))).toBe(text);
  }
  site.files.write({ 'v1.0.0/a.yaml': undefined });
  await expect(fetchFile(newRun({ cacheDir }).tools, url)).rejects.toThrow('404');
});

describeWith({ helm: tool('helm') }, 'an oci:// source', () => {
  const registry = new ChartServer();
  beforeAll(() => registry.start());
  afterAll(() => registry.stop());

  test('follows a tag that is pushed again', async () => {
    const ref = { repo: `${registry.url.replace('http', 'oci')}/charts/app`, path: '.', version: '1.0.0' };
    const cacheDir = temporaryFolder();
    for (const text of ['old', 'new']) {
      registry.publish({ ...chartFiles('app', '1.0.0', {}), 'a.txt': text });
      expect(String((await newRun({ cacheDir }).store.get(ref)).files.get('a.txt'))).toBe(text);
    }
  });
});
