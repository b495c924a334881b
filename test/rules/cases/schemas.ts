import { withValue } from '../../../core/data';
import { mapOf, share, shareCrd, validated } from '../../support/crds';
import { object, rendered, written } from './given';

const TEXT = { type: 'string' };
const FIELDS = {
  pool: { ...TEXT, ...validated('self == oldSelf') },
  policy: { ...TEXT, enum: ['Retain', 'Delete'] },
  replicas: { type: 'integer', ...validated('self % 2 == 1', { message: 'must be odd' }) },
  storage: mapOf({ size: TEXT, metadata: { type: 'object' } }, { required: ['size'] }),
  disks: { type: 'array', items: mapOf({ name: TEXT }) },
};
const CRD = shareCrd(mapOf(FIELDS));
const [V1] = CRD.spec.versions;
const withVersions = (...versions) => withValue(CRD, 'spec.versions', versions);
const BETA = { ...V1, name: 'v1beta1', storage: false };
const syncedWith = (options) => ({ annotations: { 'argocd.argoproj.io/sync-options': options } });
const SERVER_SIDE = syncedWith('ServerSideApply=true');
const webhook = (resource) =>
  object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', 'defaults', {
    webhooks: [{ rules: [{ apiGroups: ['example.com'], resources: [resource] }] }],
  });

const given = (spec, metadata?) => rendered(CRD, share(spec, metadata));
const edit = (before, after) => ({ before: given(before), after: given(after) });
const upgrade = (crd, spec) => ({ before: given(spec), after: rendered(crd, share(spec)) });
const ERROR = 'error Share/scans';

export const TABLES = {
  'schema-mismatch': [
    ['a resource that fits', given({ pool: 'a', replicas: 3, storage: { size: '1Gi' } })],
    [
      'a misspelt field',
      given({ storge: { size: '1Gi' } }),
      ERROR,
      /spec\.storge .* drops .* mean storage\?/,
    ],
    ['the same under server-side apply', given({ storge: {} }, SERVER_SIDE), ERROR, /sync fails/],
    ['an unknown key that holds nothing', given({ extra: null, more: {} })],
    [
      "a template's labels",
      given({ storage: { size: '1', metadata: { labels: { a: 'b' } } } }),
      'warning Share/scans',
    ],
    ['a null', given({ storage: null })],
    ['a null under server-side apply', given({ storage: null }, SERVER_SIDE), ERROR, /is null/],
    ['a missing field', given({ storage: {} }), ERROR, /spec\.storage\.size of Share\/scans is required/],
    [
      'one that a webhook may fill in',
      rendered(CRD, share({ storage: {} }), webhook('shares')),
      'warning Share/scans',
    ],
    [
      'one beside the webhook of another kind',
      rendered(CRD, share({ storage: {} }), webhook('pools')),
      ERROR,
    ],
    ['a wrong type', given({ pool: 1 }), ERROR, /is an integer, and must be text.* Quote it/],
    ['a wrong choice', given({ policy: 'retain' }), ERROR, /Did you mean Retain\?/],
    ['a broken rule', given({ replicas: 2 }), ERROR, /must be odd/],
    ['a random value', given({ replicas: '(random)' })],
    [
      'a version that is not served',
      rendered(withVersions({ ...V1, served: false }, BETA), share({})),
      ERROR,
      /Use example.com\/v1beta1/,
    ],
    ["another Application's CRD", { ...rendered(CRD), ...written(share({ pol: 'a' })) }, ERROR],
    ['a CRD that is elsewhere', rendered(share({ pol: 'a' }))],
    ['a kind of the same name in another group', rendered(CRD, share({ pol: 'a' }, {}, 'example.org'))],
    [
      'two copies of a CRD, of which one fits',
      { rendered: { old: [shareCrd(mapOf({}))], one: [CRD, share({ pool: 'a' })] } },
    ],
    ['a change that brings a slip', edit({}, { pol: 'a' }), ERROR],
    ['a change to a field that has no effect', edit({ pol: 'a' }, { pol: 'b' }), ERROR],
    [
      'a change beside an old slip',
      edit({ disks: [{ nam: 'a' }] }, { disks: [{ name: 'b' }, { nam: 'a' }] }),
    ],
    ['a CRD that loses a field in use', upgrade(shareCrd(mapOf({ policy: TEXT })), { pool: 'a' }), ERROR],
    ['a CRD that loses another', upgrade(shareCrd(mapOf({ pool: TEXT })), { pool: 'a' })],
    ['a CRD that stops serving the version', upgrade(withVersions({ ...V1, served: false }), {}), ERROR],
  ],
  'crd-version-dropped': [
    [
      'an old version',
      { before: rendered(withVersions(BETA, V1)), after: rendered(CRD) },
      'warning CustomResourceDefinition/shares.example.com',
      /drops v1beta1/,
    ],
    [
      'one that is only no longer served',
      {
        before: rendered(withVersions(BETA, V1)),
        after: rendered(withVersions({ ...BETA, served: false }, V1)),
      },
    ],
    [
      'the stored one, which is object-removed',
      { before: rendered(CRD), after: rendered(withVersions({ ...BETA, storage: true })) },
    ],
  ],
};
