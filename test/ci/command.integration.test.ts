import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { pathWithTools } from '../../src/commands/ci/tools';
import { sha256 } from '../../src/load/helm/cache';
import { serve, tarOf } from '../downloads/support';
import { NEEDS } from '../sources/support';
import { describeWith } from '../support/tools';
import { PROJECT, Workspace } from '../support/workspace';
import { jobEnv } from './support';

const review = (workspace: Workspace, ...flags) =>
  workspace.run(['ci', '--base', 'main', '--output', '.review', ...flags], { env: jobEnv(new Workspace()) });

describeWith(NEEDS, 'stowage ci', () => {
  test('in a generated repository, a failure of synth or check is never under a green headline', async () => {
    const workspace = await Workspace.withCluster({ components: {} }).mustSynth();
    workspace.commit().git('checkout', '-q', '-b', 'change');
    // The base has got other packages than those that the job has installed.
    workspace.git('checkout', '-q', 'main');
    const manifest = JSON.stringify({ scripts: { prepare: 'echo installed anew' } });
    workspace.write({
      'package.json': manifest,
      'package-lock.json': '{"lockfileVersion":3,"packages":{"":{}}}',
    });
    workspace.commit().git('checkout', '-q', 'change');
    const passed = await review(workspace);
    expect(passed.stdout).toContain('installed anew');
    expect(passed.stdout.match(/^\$ .*/gm)).toEqual([
      '$ stowage synth --check',
      '$ stowage check',
      '$ stowage diff',
    ]);
    expect(passed.code).toBe(0);

    // Only `check` reads the lock file.
    workspace.write({ 'stowage.lock': 'charts: [' }).commit();
    expect((await review(workspace)).code).toBe(1);
    expect(workspace.read('.review/review.md')).toMatch(
      /^## Stowage: this change is blocked\n\n\*\*`stowage check` failed/,
    );
    expect(workspace.read('.review/review.html')).toMatch(
      /This change is blocked<\/h1>.*<code>stowage check<\/code> failed/,
    );
  });

  test('a clone without the base, and a cache that comes with the change, are refused in the report', async () => {
    const workspace = new Workspace({ 'cache/renders/a': '' }).commit();
    expect((await review(workspace, '--cache-dir', 'cache')).code).toBe(2);
    expect(workspace.read('.review/review.md')).toMatch(/could not review[^]*holds files of the repository/);
    workspace.git('branch', '-m', 'other');
    expect((await review(workspace)).code).toBe(2);
    expect(workspace.read('.review/review.md')).toMatch(/could not review[^]*does not have main/);
  });
});

(process.platform === 'linux' ? describe : describe.skip)('a program that is not on PATH', () => {
  const archive = gzipSync(tarOf({ 'inner/tool': 'the program' }));
  async function release(digest: string) {
    const { url } = await serve((_, response) => response.end(archive));
    const digests = { amd64: digest, arm64: digest };
    return [{ name: 'tool', alternatives: ['other'], digests, url: () => url, folder: () => 'inner' }];
  }

  test('is downloaded', async () => {
    const [folder, ...rest] = (await pathWithTools('/none', await release(sha256(archive)))).split(delimiter);
    expect([readFileSync(join(folder, 'tool'), 'utf8'), rest]).toEqual(['the program', ['/none']]);
  });

  test('is refused with another checksum, and not asked for if another will do', async () => {
    const releases = await release(sha256('other'));
    await expect(pathWithTools('/none', releases)).rejects.toThrow('another checksum');
    const { root } = new Workspace({ other: '' });
    expect(await pathWithTools(root, releases)).toBe(root);
  });
});

test('the command builds from what `npm ci --omit=dev` installs', () => {
  const { packages } = JSON.parse(readFileSync(join(PROJECT, 'package-lock.json'), 'utf8'));
  const { metafile } = buildSync({
    entryPoints: ['src/cli/main.ts', 'scripts/bundle.ts'],
    absWorkingDir: PROJECT,
    outdir: 'unused',
    bundle: true,
    packages: 'external',
    platform: 'node',
    metafile: true,
    write: false,
  });
  const imported = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  const names = imported
    .filter((path) => !path.startsWith('node:'))
    .map((path) => /^(@.+?\/)?[^/]+/.exec(path)![0]);
  expect(names).toContain('esbuild');
  expect(names.filter((name) => packages[`node_modules/${name}`].dev)).toEqual([]);
});
