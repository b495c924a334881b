import { withValue } from '../../core/data';
import { chartFiles, component, configMap, HELM_NEEDS, helmEnv, under } from '../support/charts';
import { brief } from '../support/components';
import { mapOf, share, shareCrd, validated } from '../support/crds';
import { describeWith } from '../support/tools';
import { Workspace } from '../support/workspace';

const TEXT = { type: 'string' };
const POOL = { ...TEXT, ...validated('self == oldSelf') };
const operator = (version, fields) => {
  const crd = withValue(shareCrd(mapOf(fields)), 'metadata.annotations', {
    'controller-gen.kubebuilder.io/version': version,
  });
  return under(
    `charts/operator-${version}`,
    chartFiles('operator', version, {}, { 'crds/shares.yaml': crd }),
  );
};
const CHARTS = {
  ...operator('1.0.0', { pool: POOL, note: TEXT }),
  ...operator('1.1.0', { pool: POOL, note: TEXT, quota: TEXT }),
  ...operator('1.2.0', { pool: POOL }),
  ...under(
    'charts/app-1.0.0',
    chartFiles('app', '1.0.0', {
      share: JSON.stringify(share('SPEC')).replace('"SPEC"', '{{ toJson .Values.spec }}'),
      colour: configMap('colour', 'colour: {{ .Values.colour | default "red" }}'),
    }),
  ),
  ...under(
    'charts/flawed-1.0.0',
    chartFiles('flawed', '1.0.0', { a: configMap('a{{ randAlpha 3 | lower }}', 'a: b') }),
  ),
  ...under('charts/broken-1.0.0', chartFiles('broken', '1.0.0', { a: '{{ fail "no" }}' })),
};
const SPEC = { pool: 'fast', note: 'a' };

describeWith(HELM_NEEDS, 'a release that a change does not reach', () => {
  const env = helmEnv();
  const cluster = ({ version = '1.0.0', ...values }, others) => ({
    components: {
      operator: component('operator', { version }),
      app: component('app', { values: { spec: SPEC, ...values } }),
      ...Object.fromEntries(others.map((name) => [name, component(name)])),
    },
  });
  async function diff(change, { others = [] as string[], format = 'json' } = {}) {
    const workspace = (await Workspace.withCluster(cluster({}, others), CHARTS).mustSynth()).commit();
    await workspace.write({ 'clusters/test.yaml': cluster(change, others) }).mustSynth();
    return workspace.run(['diff', '--base', 'HEAD', '--charts', 'charts', '--format', format], { env });
  }

  test.each([
    [
      'has the CRD for a misspelt field',
      { spec: { ...SPEC, qota: '1' } },
      ['error schema-mismatch Share/scans'],
    ],
    [
      'has the CRD that fixes a field',
      { spec: { ...SPEC, pool: 'bulk' } },
      ['error immutable-field Share/scans'],
    ],
    ['has the CRD that leaves a field free', { spec: { ...SPEC, note: 'b' } }, []],
    ['uses a field that a CRD loses', { version: '1.2.0' }, ['error schema-mismatch Share/scans']],
    ['does not mind a field that a CRD gains', { version: '1.1.0' }, []],
  ])('%s', async (_, change, expected) => {
    expect(brief((await diff(change)).json.findings)).toEqual(expected);
  });

  test('blocks nothing with flaws of its own, and is named when it does not render', async () => {
    const { code, json } = await diff(
      { spec: { ...SPEC, note: 'b' } },
      { others: ['flawed', 'broken', 'absent'] },
    );
    expect([code, json.findings]).toEqual([0, []]);
    expect(json.skipped.map(({ target }) => target).sort()).toEqual([
      'Application/absent',
      'Application/broken',
    ]);
    expect(json.changes.map(({ target }) => target)).toEqual(['Application/app']);
  });

  test('is not rendered for a change that needs none of its objects', async () => {
    expect((await diff({ colour: 'blue' }, { others: ['broken'] })).json.skipped).toEqual([]);
  });
});
