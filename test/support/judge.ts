import { clusterFacts } from '../../charts/plan/facts';
import { Cluster } from '../../core/cluster';
import { finding } from '../../core/finding';
import { isApplication, toResource } from '../../core/resource';
import { releasesOf } from '../../src/load/manifests/releases';
import { application, CHARTS } from './manifests';

const NO_KEYS = {
  defaults: {},
  names: new Set(),
  knows: () => false,
  knownDepth: () => 0,
  suggest: () => undefined,
};

/**
 * What one rule says of some objects, with no Helm and no files.
 *
 * - `written` is what files hold, and `origin` goes into each of their resources.
 * - `rendered` has the objects that a chart renders, by the name of its Application. One that is not written is added.
 * - `render` goes into each render, and `facts` are in a cluster file's terms.
 */
export function judgeObjects(
  rule,
  { written = [], rendered = {}, origin, render, facts, isComplete = true },
) {
  const place = { cluster: 'test', locate: () => ({ file: 'objects.yaml' }) };
  const added = Object.keys(rendered)
    .filter((name) => !written.some(({ kind, metadata }) => kind === 'Application' && metadata.name === name))
    .map((name) => application(name, CHARTS.other, { destination: { namespace: name } }));
  const resources = [...written, ...added].map((object) => toResource(object, { ...place, ...origin }));
  const releases = resources.filter(isApplication).flatMap((one) => releasesOf(one));
  const renders = releases.map((release) => ({
    state: 'rendered',
    release,
    resources: (rendered[release.application.name] ?? []).map((object) =>
      toResource(object, { ...place, ...render?.origin, owner: release.application, renderedBy: release }),
    ),
    exponents: () => [],
    ...render,
    keys: { ...NO_KEYS, ...render?.keys },
  }));
  const known = { ...clusterFacts('test', facts ?? {}), ...(facts?.kubeletDir === '' && { kubeletDir: '' }) };
  const cluster = new Cluster({ facts: known, written: resources, releases, renders, isComplete });
  return rule.cluster(cluster).map((one) => ('subject' in one ? finding(rule, one.subject, one) : one));
}
