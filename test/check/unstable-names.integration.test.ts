import { chartFiles, component, configMap, HELM_NEEDS, helmEnv, under, workload } from '../support/charts';
import { brief } from '../support/components';
import { CLAIM_SPEC } from '../support/manifests';
import { describeWith } from '../support/tools';
import { Workspace } from '../support/workspace';

const claim = (metadata) =>
  `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n${metadata.replace(/^/gm, '  ')}\nspec: ${JSON.stringify(CLAIM_SPEC)}\n`;
const named = (expression) => claim(`name: data-{{ ${expression} }}`);
const job = (annotations) =>
  `apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: migrate-{{ randAlphaNum 5 | lower }}\n  annotations: ${annotations}\nspec: { template: { spec: { restartPolicy: Never, containers: [{ name: a, image: a }] } } }\n`;
const CLAIM = 'PersistentVolumeClaim/data-(random)';
const database = workload(
  'StatefulSet',
  'db',
  {},
  { volumeClaimTemplates: [{ metadata: { name: 'NAME' }, spec: CLAIM_SPEC }] },
);

describeWith(HELM_NEEDS, 'an identity that depends on the clock or on chance', () => {
  const env = helmEnv();

  test.each<[string, string, string?, object?]>([
    ['the year', named('now | date "2006"'), CLAIM],
    ['the weekday', named('now | date "Monday" | lower'), CLAIM],
    ['a field of the time', named('(now).Unix'), CLAIM],
    ['an age', named('ago (toDate "2006" "2020")'), CLAIM],
    ['one random digit', named('1 | randNumeric'), CLAIM],
    ['the toss of a coin', named('randInt 0 2'), CLAIM],
    ['a hash of a UUID', named('uuidv4 | sha256sum | trunc 6'), CLAIM],
    ['random bytes', named('randBytes 16 | sha256sum | trunc 12'), expect.stringContaining('(random)')],
    ['a template in a value', named('tpl .Values.suffix .'), CLAIM, { suffix: '{{ now | date "2006" }}' }],
    ['a namespace', claim('name: data\nnamespace: n{{ randAlpha 1 | lower }}'), 'PersistentVolumeClaim/data'],
    [
      'its presence',
      `{{ if eq (randInt 0 2) 1 }}\n${claim('name: data')}{{ end }}`,
      'PersistentVolumeClaim/data',
    ],
    [
      'a claim template',
      JSON.stringify(database).replace('NAME', '{{ randAlpha 1 | lower }}'),
      'StatefulSet/db',
    ],
    ['a Job', job('{}'), 'Job/migrate-(random)'],
    ['a Job that is a hook is harmless', job('{ helm.sh/hook: pre-upgrade }')],
    ['an annotation is harmless', claim('name: data\nannotations: { at: "{{ now }}" }')],
    [
      'a key or a text that says now is harmless',
      named('printf "now%s" .Values.now'),
      undefined,
      { now: 'a' },
    ],
    [
      'a default that is not used is harmless',
      named('.Values.id | default (randAlpha 4)'),
      undefined,
      { id: 'a' },
    ],
    ['content is harmless', configMap('a', 'id: {{ uuidv4 }}')],
  ])('%s', async (...[, template, target, values]) => {
    const workspace = Workspace.withCluster(
      { components: { one: component('app', { values, project: { destinations: [{ namespace: '*' }] } }) } },
      under('charts/app-1.0.0', chartFiles('app', '1.0.0', { template })),
    );
    const { json } = await workspace.run(['check', '--charts', 'charts', '--format', 'json'], { env });
    const errors = json.findings.filter(({ severity }) => severity === 'error');
    expect(errors).toEqual(target ? [expect.objectContaining({ rule: 'unstable-name', target })] : []);
    expect(brief(json.findings).join()).not.toContain('dead-value');
  });
});
