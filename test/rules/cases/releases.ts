import { HELM, NFS } from '../../support/components';
import { application, CHARTS } from '../../support/manifests';
import { change, claim, componentEdit, providerEdit, resettle } from './changes';
import { component, object, release, rendered, written } from './given';

const ONE = 'error Application/one';
const WARNING = 'warning Application/one';
const GIT = { repo: 'https://git.example.com/c.git', path: 'c' };
const FLOATING = ['latest', '*', '4.13', '4.x', '^4.13.1', '~4.13.1', '>=4.0.0', '4.13.1 || 5.0.0', 'main'];
const EXACT = ['v1.2.3', '1.2.3-rc.1+build', 'a'.repeat(40), 'my-chart-1.2.3'];

const withHelm = (helm) => written(application('one', { ...CHARTS.other, helm }));
const renderOf = (values, render) => ({ ...written(release(CHARTS.other, values)), render });
const exponents = () => [{ text: '1.048576e+06', target: 'ConfigMap/a' }];
const unstable = (kind, annotations) => ({
  ...rendered(object('v1', kind, 'a', {}, { annotations })),
  render: { origin: { hasUnstableIdentity: true } },
});
const HOOK = { 'helm.sh/hook': 'post-install' };
const FAILED = { render: { state: 'failed', reason: 'server is required' } };
const RENDERS = { render: {} };
const UNSTABLE = { render: { origin: { hasUnstableIdentity: true } } };
const from = (repo) => ({ source: { ...HELM.source, repo } });

export const TABLES = {
  'floating-version': [
    ...FLOATING.map((version) => [`${version} floats`, component({ ...HELM, version }), ONE]),
    ['a branch floats', component({ ...HELM, source: GIT, version: 'release-1.2' }), ONE],
    ...EXACT.map((version) => [`${version} is exact`, component({ ...HELM, source: GIT, version })]),
  ],

  'null-values': [
    [
      'a generated null',
      component({ ...HELM, values: { a: null } }),
      'info Application/one',
      /Nothing to do/,
    ],
    [
      'a null in valuesObject',
      withHelm({ valuesObject: { a: null } }),
      'info Application/one',
      /server-side/,
    ],
    ['a null in the values string', withHelm({ values: 'a: null' })],
    ['no null', withHelm({ valuesObject: { a: '' } })],
  ],

  'driver-pitfall': [
    ['no server', written(release(CHARTS.subdir)), ONE],
    ['a server', written(release(CHARTS.subdir, { nfs: { server: 'nas' } }))],
    [
      "a values file of the chart's own",
      written(application('one', { ...CHARTS.subdir, helm: { valueFiles: ['prod.yaml'] } })),
    ],
  ],

  'dead-value': [
    ['values that all work', renderOf({ a: 1 }, { deadValues: [] })],
    ['an unknown key', renderOf({}, { deadValues: [['a']] }), ONE, /a has no effect.*no key a/],
    [
      'many below one unknown key',
      renderOf({}, { deadValues: [...'bcdefg'].map((key) => ['a', key]) }),
      ONE,
      /a\.e and 2 more have/,
    ],
    ['a known key', renderOf({}, { deadValues: [['a']], keys: { knows: () => true } }), WARNING],
    [
      'a key in a list',
      renderOf({}, { deadValues: [['a', 0, 'nmae']], keys: { names: new Set(['name']) } }),
      ONE,
      /Did you mean name/,
    ],
    ['a chart that renders at random', renderOf({}, { deadValues: 'unknown' }), 'skipped Application/one'],
    [
      'values beside valuesObject',
      withHelm({ values: 'a: 1', valuesObject: { b: 1 } }),
      ONE,
      /helm\.values has no effect/,
    ],
    ['a comment beside valuesObject', withHelm({ values: '# a: 1', valuesObject: { b: 1 } })],
  ],

  'exponent-number': [
    ["the user's number", renderOf({ size: 1048576 }, { exponents }), ONE, /"1048576"/],
    ["the chart's default", renderOf({}, { exponents, keys: { defaults: { size: 1048576 } } }), WARNING],
    ['a number that is printed whole', renderOf({ size: 1048576 })],
    ['a quoted one', renderOf({ size: '1048576' }, { exponents })],
  ],

  'past-limit': [
    ['a chart that is out of reach', renderOf({}, { state: 'skipped', reason: 'The registry is down.' })],
    [
      'one with too many aliases',
      renderOf({}, { state: 'skipped', reason: 'values.yaml: Aliases expand.', isPastLimit: true }),
      ONE,
      /is not checked\. values\.yaml/,
    ],
  ],
  'render-failed': [
    ['a chart that renders', renderOf({})],
    [
      'one that fails',
      renderOf({}, { state: 'failed', reason: 'server is required' }),
      ONE,
      /server is required/,
    ],
    [
      'one out of reach',
      renderOf({}, { state: 'skipped', reason: 'The registry is down.' }),
      'skipped Application/one',
    ],
    ['a change that breaks the chart', resettle(claim, FAILED), ONE, /server is required/],
    ['one that leaves it broken', resettle(claim, {}, FAILED), 'warning Application/one'],
    ['one that mends it', resettle(claim, RENDERS, FAILED)],
    ['one that renders on both sides', resettle(claim)],
  ],

  'unstable-name': [
    ['an object', unstable('ConfigMap'), 'error ConfigMap/a'],
    ['a hook', unstable('ConfigMap', HOOK)],
    [
      'a hook that holds data',
      unstable('PersistentVolumeClaim', HOOK),
      'error PersistentVolumeClaim/a',
      /starts empty/,
    ],
    ['a fixed name', rendered(object('v1', 'ConfigMap', 'a'))],
    [
      'a change that brings one',
      resettle(claim, UNSTABLE),
      'error PersistentVolumeClaim/data',
      /starts empty/,
    ],
    ['a change that fixes the name', resettle(claim, RENDERS, UNSTABLE)],
    ['a change that brings a hook', change(rendered(), unstable('ConfigMap', HOOK))],
  ],

  downgrade: [
    ['an older release', componentEdit(NFS, { version: '4.12.1' }), WARNING],
    ['a patch release', providerEdit(NFS, { version: '4.13.2' })],
  ],

  'major-upgrade': [
    ['a major release', componentEdit(HELM, { version: 'v2.0.0' }), WARNING],
    ['a minor release', componentEdit(HELM, { version: 'v1.9.0' })],
  ],

  'release-renamed': [
    ['the release name', componentEdit(NFS, { releaseName: 'two' }), ONE],
    ['the same name, spelt out', componentEdit(NFS, { releaseName: 'one' })],
  ],

  'source-changed': [
    [
      'another repository',
      componentEdit(HELM, from('https://mirror.example.com')),
      WARNING,
      'warning AppProject/one (wider-rights)',
    ],
    [
      'the same one with a slash',
      change(
        written(release(CHARTS.other)),
        written(release({ ...CHARTS.other, repoURL: `${CHARTS.other.repoURL}/` })),
      ),
    ],
  ],
};
