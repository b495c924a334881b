import { workload } from '../../support/charts';
import { application, storageClass, withValues } from '../../support/manifests';
import { object } from './given';

/* Short ways to write a storage system. */

/** A hand-written Application, which prunes. */
export const chart = (name, values = {}, targetRevision = '1.0.0', as = 'one') =>
  application(
    as,
    withValues({ repoURL: 'https://charts.example.com', chart: name, targetRevision }, values),
    {
      destination: { namespace: 'storage' },
      syncPolicy: { automated: { prune: true } },
    },
  );
/** The same by itself, with what it renders. */
export const installed = (name, values?, objects = [], version?) => ({
  written: [chart(name, values, version)],
  rendered: { one: objects },
});

export const running = (image, container = {}, pod = {}) =>
  workload('Deployment', 'driver', { containers: [{ name: 'main', image, ...container }], ...pod });
export const configMap = (name, text) => object('v1', 'ConfigMap', 'config', { data: { [name]: text } });
export const fast = (provisioner, parameters, fields = {}, metadata = {}) =>
  storageClass('fast', provisioner, { parameters, ...fields }, metadata);
export const cephObject = (kind, spec = {}, metadata = {}) =>
  object('ceph.rook.io/v1', kind, 'ceph', { spec }, metadata);
