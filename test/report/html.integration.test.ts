import { readFileSync } from 'node:fs';
import { withFailure } from '../../src/report/html/page';
import { BROWSER_NEEDS, useBrowser } from '../support/browser';
import { chartFiles, HELM_NEEDS, helmEnv, under, workload } from '../support/charts';
import { application, CLAIM_SPEC, documents } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL, Workspace } from '../support/workspace';

const MARKUP = `"'></div></script><img src=/image onerror="document.title='ran'"><script>document.title='ran'</script>`;
const LONG_PATH = `/srv${'/volume'.repeat(150)}`;

const object = (kind, name, fields = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, ...metadata },
  ...fields,
});
const claim = (name) => object('PersistentVolumeClaim', name, { spec: CLAIM_SPEC });
const syncPolicy = { automated: { prune: true } };
const app = (name, source = {}) =>
  application(
    name,
    { repoURL: REPO_URL, path: name, ...source },
    { syncPolicy, destination: { namespace: name } },
  );

/** Each is written in one place, and none of them changes. */
const SECRETS = {
  inSecret: 'quince-orchard',
  inValues: 'medlar-grove',
  inValuesFile: 'damson-hedge',
  inParameter: 'loquat-field',
  inTemplate: 'rowan-copse',
  inEnv: 'sloe-thicket',
  inArgument: 'yuzu-terrace',
  inFile: 'pawpaw-garden',
  inUrl: 'jujube-meadow',
  asWord: 'persimmon',
};

const chart = chartFiles('vault', '1.0.0', {
  secret: `apiVersion: v1
kind: Secret
metadata: { name: vault }
data:
  all: {{ list .Values.database .Values.bucket .Values.region | join " " | b64enc }}
`,
  service: `apiVersion: v1
kind: Service
metadata:
  name: vault
  labels: { copy: {{ .Values.database }}, encoded: {{ .Values.bucket | b64enc | quote }}, other: {{ .Values.region }} }
spec:
  ports: [{ port: {{ .Values.port }} }]
`,
});

function files(version: number) {
  const container = {
    name: 'main',
    image: `example/shop:${version}.0`,
    workingDir: LONG_PATH,
    args: ['--password', SECRETS.inArgument],
    env: [
      { name: 'DB_PASSWORD', value: SECRETS.inEnv },
      { name: 'DB_NAME', value: SECRETS.inSecret },
      { name: 'DB_URL', value: `postgres://shop:${SECRETS.inUrl}@db/shop` },
    ],
  };
  const helm = {
    valueFiles: ['prod.yaml'],
    valuesObject: { database: SECRETS.inValues, port: 8000 + version },
    parameters: [{ name: 'region', value: SECRETS.inParameter }],
  };
  const inOtherCluster = application(
    '{{name}}',
    {
      repoURL: REPO_URL,
      path: 'vault',
      helm: { valuesObject: { database: SECRETS.inTemplate, bucket: 'b', region: 'r', port: 80 } },
    },
    { syncPolicy, destination: { server: 'https://edge.example.com', namespace: '{{name}}' } },
  );
  const elements = [{ name: 'tenant-1' }, { name: `tenant-${version + 1}` }];
  return {
    'root.yaml': app('apps'),
    'apps/all.yaml': documents(app('shop'), app('idle'), app('comments'), app('vault', { helm }), {
      ...application('tenants', undefined),
      kind: 'ApplicationSet',
      spec: {
        generators: [{ list: { elements } }],
        template: { metadata: { name: '{{name}}' }, spec: inOtherCluster.spec },
      },
    }),
    'apps/remote.yaml': application('remote', {
      repoURL: 'https://charts.example.com',
      chart: 'absent',
      targetRevision: `${version}.0.0`,
    }),
    ...under('vault', chart),
    'vault/prod.yaml': { bucket: SECRETS.inValuesFile, replicas: version },
    'apps/new.yaml':
      version === 1
        ? ''
        : application('new', {
            repoURL: 'https://charts.example.com',
            chart: 'absent',
            targetRevision: '1.0.0',
          }),
    'idle/map.yaml': object('ConfigMap', 'idle'),
    'comments/map.yaml': `# Version ${version}\n${documents(object('ConfigMap', 'comments'))}`,
    'shop/all.yaml': documents(
      workload('Deployment', 'shop', {
        containers: [container],
        affinity: { note: 'deep-in-context' },
        subdomain: 'a',
      }),
      object('Secret', 'shop', { stringData: { password: SECRETS.inSecret, token: `rotated-${version}` } }),
      object('ConfigMap', 'shop', {
        data: { file: `password = ${SECRETS.inFile}\nalice ${SECRETS.asWord}\nport = ${version}\n` },
      }),
      object('Service', version === 1 ? 'old' : 'new', {
        spec: { ports: [{ port: 80 }], externalName: `${MARKUP}\u202e` },
      }),
      claim('stays'),
      ...(version === 1 ? [claim('uploads'), claim('cache')] : []),
    ),
    [`notes/<img src=x>${version}.txt`]: 'Nothing deploys this.',
  };
}

describeWith({ ...HELM_NEEDS, ...BROWSER_NEEDS }, 'the page', () => {
  const open = useBrowser();
  const pages = { diff: '', check: '', inventory: '' };
  let workspace: Workspace;
  const env = helmEnv();
  const run = (...args) =>
    workspace.run([...args, 'root.yaml', '--offline', '--repo-url', REPO_URL], { env });

  beforeAll(async () => {
    workspace = new Workspace(files(1)).commit().write(files(2));
    const waiver = { rule: 'object-removed', target: 'PersistentVolumeClaim/cache', reason: MARKUP };
    workspace.write({ 'stowage.yaml': { roots: ['root.yaml'], allow: [waiver] } });
    pages.diff = (await run('diff', '--base', 'HEAD', '--format', 'html')).stdout;
    pages.check = (await run('check', '--format', 'html')).stdout;
    pages.inventory = (await run('inventory', '--format', 'html')).stdout;
  });

  const textsOf = async (page, selector) =>
    (await page.locator(selector).allTextContents()).map((text) => text.replace(/\s+/g, ' ').trim());

  test('has no secret, plain or encoded, although it has the objects around them', () => {
    const forms = [...Object.values(SECRETS), 'rotated-'].flatMap((text) => [
      text,
      btoa(text).replaceAll('=', ''),
    ]);
    const pieces = Object.values(pages).flatMap((html) => html.split(/[\n<]/));
    expect(pieces.filter((piece) => forms.some((form) => piece.includes(form)))).toEqual([]);
    const keys = ['password', 'database', 'bucket', 'copy', 'encoded', 'other'];
    for (const key of keys) expect(pages.diff).toContain(`${key}: (hidden)`);
    expect(pages.diff).toContain('postgres://(hidden)@db/shop');
    expect(pages.diff).toContain('token: (hidden) <i>the hidden value differs</i>');
    expect(pages.diff).toContain(LONG_PATH);
  });

  test('is the same on every run, and has all that the JSON has', async () => {
    const report = `${new Workspace().root}/r.html`;
    const { json } = await run('diff', '--base', 'HEAD', '--format', 'json', '--report', report);
    expect(readFileSync(report, 'utf8')).toBe(pages.diff);
    const { json: ofCheck } = await run('check', '--format', 'json');
    for (const [html, entries] of [
      [pages.diff, json.findings],
      [pages.diff, json.waived],
      [pages.check, ofCheck.skipped],
    ]) {
      const text = await (await open(html)).page.locator('main').textContent();
      const parts = entries
        .flatMap(({ message, hint, reason, file }) => [message, hint, reason, file])
        .filter(Boolean);
      expect(parts).not.toEqual([]);
      expect(parts.filter((part) => !text!.includes(part.replaceAll('`', '')))).toEqual([]);
    }
    const { page } = await open(pages.diff);
    for (const { path, status } of json.files)
      expect(await textsOf(page, `#files [data-item=${status}]`)).toContain(path);
  });

  test('reads without JavaScript, from the verdict to the tree', async () => {
    const { page } = await open(pages.diff, { javaScriptEnabled: false });
    expect(await textsOf(page, 'h1')).toEqual(['This change is blocked']);
    const titles = (await textsOf(page, 'h2')).map((title) => title.replace(/ \d+$/, ''));
    expect(titles).toEqual(['Data', 'Versions', 'Findings', 'Waived', 'Changes', 'Applications', 'Files']);
    expect(await page.locator('#filter').isVisible()).toBe(false);
    await page.locator('.object > summary', { hasText: 'Service/old' }).click();
    expect(await page.locator('del', { hasText: 'name: old' }).innerText()).toMatch(
      /^- apiVersion: v1\n[^]*- +- port: 80/,
    );
  });

  test('says of each Application what the change does to it', async () => {
    const { page } = await open(pages.diff);
    const tree = await page
      .locator('.node')
      .evaluateAll((nodes) =>
        nodes.map((node) => `${node.querySelector('.name').textContent} ${node.dataset.item}`),
      );
    expect(tree).toEqual([
      'Application/apps changed',
      'Application/comments unchanged',
      'Application/idle untouched',
      'Application/new added,not rendered',
      'Application/remote not rendered',
      'Application/shop changed',
      'Application/vault changed',
      'ApplicationSet/tenants changed',
      'Application/tenant-1 unchanged',
      'Application/tenant-2 removed',
      'Application/tenant-3 added',
    ]);
    expect(await textsOf(page, '.tree ul ul .name')).toHaveLength(3);
  });

  test("loads nothing, and users' text stays text even without the policy", async () => {
    for (const bypassCSP of [false, true]) {
      const { page, requests, problems } = await open(pages.diff, { bypassCSP });
      await page.click('#open');
      expect(await page.locator('#changes').textContent()).toContain('<script>document.title=');
      expect(await page.locator('#changes').textContent()).toContain('\\u202e');
      expect(await page.locator('script, img, [src], [onerror], a:not([href^="#"])').count()).toBe(1);
      expect([await page.title(), requests, problems]).toEqual([
        'Stowage: this change is blocked',
        ['/'],
        [],
      ]);
    }
  });

  test('has a policy that refuses any other script', async () => {
    const { page, problems } = await open(
      pages.diff.replace('<main>', "<script>document.title='ran'</script><main>"),
    );
    expect(await page.title()).not.toBe('ran');
    expect(problems).toEqual([expect.stringContaining('Content Security Policy')]);
  });

  test('takes the verdict of another step that has failed', async () => {
    const { page, problems } = await open(withFailure(pages.inventory, '`stowage check` failed.', 'blocked'));
    expect([await page.title(), await textsOf(page, 'h1, h1 + div'), problems]).toEqual([
      'Stowage: blocked',
      ['Blocked', 'stowage check failed.'],
      [],
    ]);
  });

  test('filters by text, opens and counts the matches, and goes back', async () => {
    const { page } = await open(pages.diff);
    const line = page.getByText('deep-in-context');
    expect(await line.isVisible()).toBe(false);
    await page.keyboard.press('/');
    await page.keyboard.insertText('SHOP deep-in');
    await page.keyboard.press('Enter');
    expect(await page.locator('output').textContent()).toMatch(/^1 of \d+$/);
    await line.waitFor({ state: 'visible' });
    expect(await textsOf(page, ':focus .name')).toEqual(['Deployment/shop']);
    expect(await textsOf(page, 'h2:visible')).toEqual([expect.stringMatching(/^Changes/)]);
    await page.keyboard.press('Escape');
    expect(await line.isVisible()).toBe(false);
    expect(await page.locator('section:visible').count()).toBe(7);
  });

  test('filters by severity and kind of change, and a link leads out of the filter', async () => {
    const { page } = await open(pages.diff);
    await page.getByRole('button', { name: /^removed/ }).click();
    expect(await textsOf(page, '[data-item]:visible:not([data-item^=removed])  .name')).toEqual([
      'Application/apps',
      'ApplicationSet/tenants',
    ]);
    expect(await textsOf(page, '.object:visible > summary .name')).toContain('Service/old');
    await page.getByRole('button', { name: /^removed/ }).click();
    await page.getByRole('button', { name: /^error/ }).click();
    expect(await page.locator('[data-item]:visible:not([data-item=error])').count()).toBe(0);
    await page.locator('.finding', { hasText: 'Claim/uploads' }).getByRole('link').click();
    expect(await textsOf(page, '[open] > :focus .name')).toEqual(['PersistentVolumeClaim/uploads']);
    await page.keyboard.press('k');
    expect(await textsOf(page, ':focus .name')).toEqual(['PersistentVolumeClaim/cache']);
  });

  test.each(['diff', 'check', 'inventory'])('of %s does not scroll sideways when narrow', async (command) => {
    const { page, problems } = await open(pages[command], { viewport: { width: 320, height: 640 } });
    const overflowing = await page.locator('html').evaluate((root) => {
      for (const fold of root.querySelectorAll('details')) fold.open = true;
      const all = [...root.querySelectorAll('body *')];
      return [root.scrollWidth, all.filter((element) => element.getBoundingClientRect().right > 320).length];
    });
    expect([overflowing, problems]).toEqual([[320, 0], []]);
  });

  test('of inventory lists the data, and says that not all was read', async () => {
    const { page } = await open(pages.inventory);
    expect(await textsOf(page, 'h1')).toEqual(['1 of 1 dataset without a full backup in what could be read']);
    expect(await textsOf(page, '#data tbody tr')).toEqual([
      expect.stringMatching(/^stays in shop .*1Gi .*no backup/),
    ]);
    expect(await textsOf(page, '[data-item="not rendered"] .name')).toEqual([
      'Application/new',
      'Application/remote',
    ]);
  });
});
