import { withClass } from '../../support/components';
import { application, withValues } from '../../support/manifests';

/* Short ways to write the `given` of a case. */

export const STATIC = { type: 'static' };

/** A cluster file with one component, `one`. */
export const component = (one, cluster = {}) => ({ file: { ...cluster, components: { one } } });
/** The same, with one class, `fast`. */
export const componentClass = (one, storageClass, cluster) => ({
  file: withClass(one, storageClass, cluster),
});

export const written = (...objects) => ({ written: objects });
/** What the chart of the Application `one` renders. */
export const rendered = (...objects) => ({ rendered: { one: objects } });
/** The Application `one` of a chart. */
export const release = (chart, values = {}) => application('one', withValues(chart, values));

export const object = (apiVersion, kind, name, fields = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...fields,
});
export const csiDriver = (name) => object('storage.k8s.io/v1', 'CSIDriver', name);
export const snapshotClass = (driver, fields) =>
  object('snapshot.storage.k8s.io/v1', 'VolumeSnapshotClass', 'snap', { driver, ...fields });
