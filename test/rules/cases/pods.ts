import { object, rendered } from './given';

/* Short ways to write a workload that keeps data. */

export const claim = (claimName) => ({ persistentVolumeClaim: { claimName } });
export const host = (path, type?) => ({ hostPath: { path, type } });
export const EMPTY = { emptyDir: {} };
export const env = (variables) => ({
  env: Object.entries(variables).map(([name, value]) => ({ name, value })),
});

/** A container with the volume `data` at a path. `mount` goes into that mount. */
export const container = (image, mountPath?, { mount = {}, ...fields } = {}) => ({
  name: 'main',
  image,
  volumeMounts: mountPath ? [{ name: 'data', mountPath, ...mount }] : [],
  ...fields,
});

/** The Deployment `db`, whose volume `data` is the claim `db`. With `templates` it is a StatefulSet that has those instead. */
export function workload(containers, options = {}) {
  const {
    templates,
    kind = templates ? 'StatefulSet' : 'Deployment',
    name = 'db',
    namespace,
    data = claim('db'),
    ...pod
  } = options as never;
  const volumes = templates ? [] : [{ name: 'data', ...data }];
  const spec = {
    template: { spec: { containers: [containers].flat(), volumes, ...pod } },
    volumeClaimTemplates: templates?.map((one) => ({ metadata: { name: one } })),
  };
  return object(kind === 'Job' ? 'batch/v1' : 'apps/v1', kind, name, { spec }, namespace && { namespace });
}

/** A change from some rendered objects to others. */
export const edit = (before, after) => ({
  before: rendered(...[before].flat()),
  after: rendered(...[after].flat()),
});
