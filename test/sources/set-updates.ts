import { mergeValues } from '../../core/data';
import { REPO_URL } from '../support/workspace';
import { applicationSet } from './support';

const at = (source) => ({ spec: { source } });
const source = (path, more = {}) => ({ repoURL: REPO_URL, path, ...more });
const several = (...sources) => ({ spec: { sources } });
const parameters = (values) =>
  at({ helm: { parameters: Object.entries(values).map(([name, value]) => ({ name, value })) } });
const pointer = (...jsonPointers) => ({ ignoreApplicationDifferences: [{ jsonPointers }] });
const jq = (...jqPathExpressions) => ({ ignoreApplicationDifferences: [{ jqPathExpressions }] });
const named = (name) => ({ ignoreApplicationDifferences: [{ name, jsonPointers: ['/spec/source'] }] });
const policy = (applicationsSync) => ({ syncPolicy: { applicationsSync } });
const labelled = (labels) => ({ metadata: { labels } });
const [OLD, NEW] = [at({ path: 'old', targetRevision: 'v1' }), at({ path: 'new', targetRevision: 'v2' })];
const MIXED = at({ path: 'new', targetRevision: 'v1' });
const TAG = '.spec.source.helm.parameters[] | select(.name == "tag")';
const first = (targetRevision, path = 'b') => several(source('a', { targetRevision }), source(path));
const tagged = (value) =>
  several(source('a', { helm: { parameters: [{ name: 'tag', value }] } }), source('b'));

/** A row is `[title, settings of the set, old template, new template, what the live Application becomes]`. */
export const SET_UPDATES: [string, object, object, object, object][] = [
  ['no setting', {}, OLD, NEW, NEW],
  ['a pointer', pointer('/spec/source/targetRevision'), OLD, NEW, MIXED],
  ['a pointer without its first slash', pointer('spec/source/targetRevision'), OLD, NEW, NEW],
  ['a jq path', jq('.spec.source.targetRevision'), OLD, NEW, MIXED],
  [
    'two jq paths with quoted keys',
    jq('.spec["source"]."path", .spec.source.["targetRevision"]'),
    OLD,
    NEW,
    OLD,
  ],
  ['a rule for this Application', named('SELF'), OLD, NEW, OLD],
  ['a rule for another', named('other'), OLD, NEW, NEW],
  ['an ignored field that is new', pointer('/spec/source/helm'), {}, parameters({ a: '1' }), {}],
  [
    'an ignored field whose parent goes',
    pointer('/spec/source/helm/parameters'),
    parameters({ a: '1' }),
    {},
    {},
  ],
  [
    'an escaped key',
    pointer('/metadata/labels/example.com~1tier'),
    labelled({ 'example.com/tier': 'a', b: '1' }),
    labelled({ 'example.com/tier': 'b', b: '2' }),
    labelled({ 'example.com/tier': 'a', b: '2' }),
  ],
  [
    'a list item',
    jq(TAG),
    parameters({ a: '1', tag: '1' }),
    parameters({ a: '1', tag: '2' }),
    parameters({ a: '1', tag: '1' }),
  ],
  [
    'a list item whose neighbour changes',
    jq(TAG),
    parameters({ a: '1', tag: '1' }),
    parameters({ a: '2', tag: '1' }),
    parameters({ a: '2' }),
  ],
  ['a field in a list', pointer('/spec/sources/0/targetRevision'), first('v1'), first('v2'), first('v1')],
  ['an index from the end', jq('.spec.sources[-2].targetRevision'), first('v1'), first('v2'), first('v1')],
  [
    'a field in a list that changes elsewhere',
    jq('.spec.sources[] | select(.path != "b" and (.path == "a" or .chart)) | .targetRevision'),
    first('v1'),
    first('v1', 'c'),
    first(undefined, 'c'),
  ],
  [
    'a jq path that fails at one source',
    jq('.spec.sources[].helm.parameters[].value'),
    tagged('1'),
    tagged('2'),
    tagged('2'),
  ],
  [
    'the same with a question mark',
    jq('.spec.sources[].helm.parameters[]?.value'),
    tagged('1'),
    tagged('2'),
    tagged('1'),
  ],
  [
    'a preserved label',
    { preservedFields: { labels: ['a', 'b'] } },
    labelled({ a: '1' }),
    labelled({ a: '2', b: '2' }),
    labelled({ a: '1', b: '2' }),
  ],
  ['create-only', policy('create-only'), OLD, NEW, OLD],
  ['create-delete', policy('create-delete'), OLD, NEW, OLD],
  ['create-update', policy('create-update'), OLD, NEW, NEW],
];

/** A set with one Application of its own name, which nothing syncs. */
export function setWith(name, settings, template) {
  const options = { template: { syncPolicy: undefined }, ...settings };
  const set = applicationSet(name, [{ list: { elements: [{ name }] } }], name, 'app', options);
  const merged = mergeValues(set, { spec: { template } });
  const json = JSON.stringify(merged, (key, value) =>
    key === 'source' && template.spec?.sources ? undefined : value,
  );
  return JSON.parse(json.replaceAll('SELF', name));
}
