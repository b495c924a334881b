import { application, CHARTS } from '../../support/manifests';
import { object } from './given';

const config = (data = {}) => object('v1', 'ConfigMap', 'argocd-cm', { data }, { namespace: 'argocd' });
const parameters = (data = {}) =>
  object('v1', 'ConfigMap', 'argocd-cmd-params-cm', { data }, { namespace: 'argocd' });
const claim = (metadata = {}, storage = '1Gi') =>
  object(
    'v1',
    'PersistentVolumeClaim',
    'data',
    { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } } },
    metadata,
  );
const app = (name, automated = { prune: true }) =>
  application(name, CHARTS.other, { syncPolicy: { automated } });

const HELM = { type: 'build-option', value: '--enable-helm' };
const OUTSIDE = { type: 'build-option', value: '--load-restrictor=LoadRestrictionsNone' };
const TEAM = { type: 'namespace', value: 'team-a' };
const KUSTOMIZE = { type: 'tool', value: 'kustomize' };
const OWN_POLICY = { type: 'set-policy', value: 'create-update' };
const options = (text) => config({ 'kustomize.buildOptions': text });
const policy = (text, more = {}) => parameters({ 'applicationsetcontroller.policy': text, ...more });
const OVERRIDE = { 'applicationsetcontroller.enable.policy.override': 'true' };
/** Some settings, and what the Applications `one` and `two` need of them. */
const needing = (settings, ...needs) => ({
  written: [app('one'), app('two'), ...settings],
  requirements: needs.map((need, index) => ({ ...need, cause: 'needs it', of: ['one', 'two'][index] })),
});
const ONE = 'Application/one';

const METHOD = 'application.resourceTrackingMethod';
const KEY = 'application.instanceLabelKey';
const BY_LABEL = config({ [METHOD]: 'label' });
const labelled = (name, more = {}) => ({ labels: { 'app.kubernetes.io/instance': name }, ...more });
/** The settings change, and the chart of `one` has an object. */
const tracking = (before, after, content = claim(labelled('two')), two = app('two')) => {
  const side = (settings) => ({
    written: [app('one'), two, ...settings],
    rendered: { one: [content], two: [object('v1', 'Service', 'web')] },
  });
  return { before: side(before), after: side(after) };
};
const DATA = 'PersistentVolumeClaim/data';

const CLAIMS = "- {apiGroups: [''], kinds: [PersistentVolumeClaim]";
const filtered = (data, content = [claim()]) => ({ written: [config(data)], rendered: { one: content } });
const EXCLUDED = { 'resource.exclusions': `${CLAIMS}}` };

const set = (applicationsSync?) =>
  object('argoproj.io/v1alpha1', 'ApplicationSet', 'teams', { spec: { syncPolicy: { applicationsSync } } });

/** A claim of a kustomization's chart, in the namespace `media`. */
const inflated = (kustomizationNamespace, version?) => ({
  rendered: {},
  root: app('one'),
  written: [claim({ namespace: 'media' })],
  origin: { renderedBy: { kustomizationNamespace } },
  facts: { argocd: { version } },
});

export const TABLES = {
  'argocd-setting': [
    ['an option that is not set', needing([config()], HELM), `error ${ONE}`, /--enable-helm/],
    ['an option that is set', needing([options('--enable-helm=true')], HELM)],
    ['an option that is switched off', needing([options('--enable-helm=false')], HELM), `error ${ONE}`],
    ['an option with its value apart', needing([options('--load-restrictor LoadRestrictionsNone')], OUTSIDE)],
    ['settings that Git does not show', needing([], HELM)],
    [
      'an option of another version of Kustomize',
      needing([config({ 'kustomize.path.v5': '/bin/k', 'kustomize.buildOptions.v5': '--enable-helm' })], {
        ...HELM,
        kustomizeVersion: 'v5',
      }),
    ],
    [
      'a version that is not registered',
      needing([config()], { type: 'kustomize-version', value: 'v5' }),
      `error ${ONE}`,
    ],
    [
      'a misspelt option',
      needing([options('--load_restrictor none')], KUSTOMIZE),
      `error ${ONE}`,
      /--load_restrictor/,
    ],
    ['a tool that is off', needing([config({ 'kustomize.enable': 'false' })], KUSTOMIZE), `error ${ONE}`],
    [
      'a namespace that is not listed',
      needing([parameters({ 'application.namespaces': 'ops' })], TEAM),
      `error ${ONE}`,
    ],
    [
      'a namespace that a pattern covers',
      needing([parameters({ 'application.namespaces': 'ops, team-*' })], TEAM),
    ],
    ["a set's policy that is ignored", needing([policy('sync')], OWN_POLICY), `warning ${ONE}`],
    ["a set's policy that is allowed", needing([policy('sync', OVERRIDE)], OWN_POLICY)],
    [
      'exclusions that are no list',
      needing([config({ 'resource.exclusions': 'kinds: [Pod]' })]),
      `error ${ONE}`,
    ],
    ['exclusions that are only a comment', needing([config({ 'resource.exclusions': '# none\n' })])],
    [
      'a new need that is not met',
      { before: needing([config()]), after: needing([config()], HELM) },
      `error ${ONE}`,
    ],
    [
      'an option that goes while it is needed',
      { before: needing([options('--enable-helm')], HELM), after: needing([config()], HELM) },
      `error ${ONE}`,
    ],
    [
      'an option that goes with its need',
      { before: needing([options('--enable-helm')], HELM), after: needing([config()]) },
    ],
    [
      'a new need of unknown settings',
      { before: needing([]), after: needing([], HELM, HELM) },
      `warning ${ONE}`,
      /Git does not show/,
    ],
    [
      'a need of unknown settings that the base had',
      { before: needing([], HELM), after: needing([], HELM, HELM) },
    ],
    [
      'a need that the base got by with',
      { before: needing([config()], HELM), after: needing([config()], HELM, HELM) },
      'warning Application/two',
    ],
  ],
  'tracking-changed': [
    [
      "a claim with another Application's name",
      tracking([config()], [BY_LABEL]),
      `error ${DATA}`,
      /Application\/two/,
    ],
    [
      'the same after a change of the label',
      tracking([config({ [METHOD]: 'label', [KEY]: 'argocd.argoproj.io/instance' })], [BY_LABEL]),
      `error ${DATA}`,
    ],
    ['the same where the earlier setting is unknown', tracking([], [BY_LABEL]), `warning ${DATA}`],
    [
      'an object without data',
      tracking([config()], [BY_LABEL], object('v1', 'Service', 'db', {}, labelled('two'))),
      'warning Service/db',
    ],
    [
      'a label that Argo CD has written already',
      tracking([config({ [METHOD]: 'annotation+label' })], [BY_LABEL]),
    ],
    ['a switch to annotations', tracking([BY_LABEL], [config()])],
    ["a claim with its own Application's name", tracking([config()], [BY_LABEL], claim(labelled('one')))],
    [
      'an Application that does not prune',
      tracking([config()], [BY_LABEL], undefined, app('two', { prune: false })),
    ],
    [
      'a claim with Prune=false',
      tracking(
        [config()],
        [BY_LABEL],
        claim(labelled('two', { annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false' } })),
      ),
    ],
  ],
  'kind-excluded': [
    ['an excluded kind', filtered(EXCLUDED), `warning ${DATA}`, /resource\.exclusions/],
    [
      'a kind that is not included',
      filtered({ 'resource.inclusions': '- apiGroups: [apps]' }),
      `warning ${DATA}`,
    ],
    ['a kind that is included', filtered({ 'resource.inclusions': `${CLAIMS}}` })],
    [
      'an exclusion for another cluster',
      filtered({ 'resource.exclusions': `${CLAIMS}, clusters: ['https://edge*']}` }),
    ],
    ['a new exclusion', { before: filtered({}), after: filtered(EXCLUDED) }, `warning ${DATA}`],
    [
      'a change that does not land',
      { before: filtered(EXCLUDED), after: filtered(EXCLUDED, [claim({}, '2Gi')]) },
      `warning ${DATA}`,
    ],
    [
      'an exclusion that ends',
      { before: filtered(EXCLUDED), after: filtered({}) },
      `warning ${DATA}`,
      /may now prune/,
    ],
    ['an exclusion that stays', { before: filtered(EXCLUDED), after: filtered(EXCLUDED) }],
  ],
  'object-removed': [
    [
      'a claim of an excluded kind',
      { before: filtered(EXCLUDED), after: filtered(EXCLUDED, []) },
      `error ${DATA}`,
      /orphaned, because Argo CD's settings leave out its kind/,
    ],
  ],
  'set-policy-lifted': [
    [
      'a controller that starts to delete',
      { before: { written: [policy('create-update'), set()] }, after: { written: [policy(''), set()] } },
      'warning ApplicationSet/teams',
    ],
    [
      'a set whose own policy holds',
      {
        before: { written: [policy('create-update'), set('create-update')] },
        after: { written: [policy(''), set('create-update')] },
      },
    ],
  ],
  'kustomize-version': [
    [
      'a namespace that only an old Kustomize applies',
      { before: inflated('media'), after: inflated('photos') },
      `warning ${ONE}`,
      /may move PersistentVolumeClaim\/data/,
    ],
    ['the same with a known version', { before: inflated('media', '3.3'), after: inflated('photos', '3.3') }],
    ['a difference that the base had', { before: inflated('photos'), after: inflated('photos') }],
  ],
};
