import { workload } from '../../support/charts';
import { NFS } from '../../support/components';
import { application, CHARTS, namespace } from '../../support/manifests';
import { clusterEdit } from './changes';
import { rendered } from './given';

const container = (fields) => ({ containers: [{ name: 'main', ...fields }] });
const probing = (port, more) => ({
  hostNetwork: true,
  ...container({ livenessProbe: { httpGet: { port } } }),
  ...more,
});
const declaring = container({ ports: [{ containerPort: 80, hostPort: 9000 }] });
const replicated = (pod) => rendered(workload('Deployment', 'a', pod, { replicas: 2 }));
const pair = (kind, a, b) => rendered(workload(kind, 'a', a), workload(kind, 'b', b));
const on = (nodeSelector) => probing(9000, { nodeSelector });
const spread = {
  maxSkew: 1,
  whenUnsatisfiable: 'DoNotSchedule',
  labelSelector: { matchLabels: { app: 'a' } },
};

const node = (pod, facts) => ({ ...rendered(workload('DaemonSet', 'node', pod)), facts });
const NODE = 'error DaemonSet/node';
const mounting = (path) => ({ volumes: [{ name: 'a', hostPath: { path } }] });
const K0S = { distribution: 'k0s' };
const registrar = container({
  args: ['--kubelet-registration-path=$(SOCKET)'],
  env: [{ name: 'SOCKET', value: '/var/lib/kubelet/plugins/a/csi.sock' }],
});

const enforcing = (level) => ({ labels: { 'pod-security.kubernetes.io/enforce': level } });
const under = (level, pod) => ({ ...node(pod), written: [namespace('one', enforcing(level))] });
const privileged = container({ securityContext: { privileged: true } });
const adding = (capability) => container({ securityContext: { capabilities: { add: [capability] } } });
const hardened = {
  securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
  ...container({ securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } } }),
};
const labelling = application('one', CHARTS.other, {
  syncPolicy: { managedNamespaceMetadata: enforcing('baseline') },
});

export const TABLES = {
  'host-port-clash': [
    ['replicas on one port', replicated(probing(9000)), 'error Deployment/a', /port 9000/],
    ['replicas with a named port', replicated(probing('health')), 'warning Deployment/a'],
    ['replicas that are spread', replicated(probing(9000, { topologySpreadConstraints: [spread] }))],
    ['replicas on the pod network', replicated(probing(9000, { hostNetwork: false }))],
    ['two DaemonSets that declare a port', pair('DaemonSet', declaring, declaring), 'error DaemonSet/b'],
    ['two Deployments that declare a port', pair('Deployment', declaring, declaring)],
    [
      'two Deployments, of which one declares it',
      pair('Deployment', declaring, probing(9000)),
      'error Deployment/b',
    ],
    ['two Jobs', pair('Job', probing(9000), probing(9000))],
    ['two ports', pair('DaemonSet', probing(9000), probing(9001))],
    ['two pools', pair('DaemonSet', on({ pool: 'a' }), on({ pool: 'b' }))],
    [
      'pools that may overlap',
      pair('DaemonSet', on({ disk: 'a' }), on({ zone: 'b' })),
      'warning DaemonSet/b',
    ],
    [
      'two containers',
      node({ containers: ['a', 'b'].map((name) => ({ name, args: ['--health-port=9000'] })) }),
      NODE,
    ],
  ],

  'kubelet-dir-mismatch': [
    ['a mount of the wrong directory', node(mounting('/var/lib/kubelet/pods'), K0S), NODE],
    ['a mount of the right one', node(mounting('/var/lib/k0s/kubelet/pods'), K0S)],
    ['a socket in the wrong directory', node(registrar, K0S), NODE],
    ['a socket in the right one', node(registrar)],
    ['logs', node(mounting('/var/log/pods'), K0S)],
    ['a cluster whose directory is unknown', node(registrar, { kubeletDir: '' }), 'skipped DaemonSet/node'],
  ],

  'pod-security': [
    ['privileged under baseline', under('baseline', privileged), NODE, /enforce: privileged/],
    ['privileged where allowed', under('privileged', privileged)],
    ['privileged with no level', node(privileged)],
    [
      'privileged in a namespace that is labelled elsewhere',
      node(privileged, { distribution: 'talos' }),
      'warning DaemonSet/node',
    ],
    ['a level that the Application sets', { ...node(privileged), written: [labelling] }, NODE],
    ['a harmless capability', under('baseline', adding('CHOWN'))],
    ['a powerful one', under('baseline', adding('SYS_ADMIN')), NODE],
    ['a plain pod under restricted', under('restricted', {}), NODE, /enforce: baseline/],
    ['settings that come from the pod', under('restricted', hardened)],
    [
      'an NFS volume under restricted',
      under('restricted', { ...hardened, volumes: [{ name: 'a', nfs: {} }] }),
      NODE,
    ],
  ],

  'kubelet-dir-changed': [
    ['a distribution with another directory', clusterEdit(NFS, K0S), 'error Application/one'],
    ['one with the same', clusterEdit(NFS, { distribution: 'k3s' })],
  ],
};
