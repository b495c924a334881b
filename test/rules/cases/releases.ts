import { HELM } from '../../support/components';
import { application, CHARTS } from '../../support/manifests';
import { component, object, release, rendered, written } from './given';

const ONE = 'error Application/one';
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
    [
      'a known key',
      renderOf({}, { deadValues: [['a']], keys: { knows: () => true } }),
      'warning Application/one',
    ],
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
    [
      "the chart's default",
      renderOf({}, { exponents, keys: { defaults: { size: 1048576 } } }),
      'warning Application/one',
    ],
    ['a number that is printed whole', renderOf({ size: 1048576 })],
    ['a quoted one', renderOf({ size: '1048576' }, { exponents })],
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
  ],
};
