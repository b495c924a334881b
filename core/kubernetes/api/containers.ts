import { suggestion } from '../../suggest';
import { bytesOf } from '../quantity';
import { refuseRepeats, type Field } from './field';

/** What the checks of a container need to know of its pod and its cluster. */
export interface PodContext {
  readonly volumeNames: ReadonlySet<string>;
  readonly hasHostNetwork: boolean;
  /** Whether the cluster is known to be older than a release. */
  readonly isBefore: (release: string) => boolean;
}

const PROBES = ['livenessProbe', 'readinessProbe', 'startupProbe'];
const PROBE_NUMBERS = [
  'initialDelaySeconds',
  'timeoutSeconds',
  'periodSeconds',
  'successThreshold',
  'failureThreshold',
];
const ENV_SOURCES = ['secretKeyRef', 'configMapKeyRef', 'fieldRef', 'resourceFieldRef', 'fileKeyRef'];
const POD_FIELDS = [
  ...['metadata.name', 'metadata.namespace', 'metadata.uid', 'spec.nodeName', 'spec.serviceAccountName'],
  ...['status.hostIP', 'status.hostIPs', 'status.podIP', 'status.podIPs'],
];
const RESOURCES = ['cpu', 'memory', 'ephemeral-storage'];
const MAX_SUGGESTED = 100;
const MAX_ID = 2 ** 31 - 1;

function checkPorts(ports: readonly Field[], { hasHostNetwork }: PodContext): void {
  refuseRepeats(ports.map((port) => port.at('name')));
  for (const port of ports) {
    const [inner, outer] = [port.at('containerPort'), port.at('hostPort')];
    port.at('name').hasForm('port');
    inner.isWithin(1, 65_535);
    outer.isWithin(0, 65_535);
    if (hasHostNetwork && outer.number > 0 && outer.number !== inner.number)
      outer.refuseValue('must equal containerPort under hostNetwork', 'Give both the same number.');
  }
}

function checkVariable(variable: Field, { isBefore }: PodContext): void {
  const source = variable.at('valueFrom');
  variable.at('name').hasForm(isBefore('1.32') ? 'strictVariable' : 'variable');
  if (variable.at('value').isSet) source.forbid('beside a value');
  else source.hasOneOf(ENV_SOURCES);
  for (const reference of [source.at('secretKeyRef'), source.at('configMapKeyRef')]) {
    if (!reference.isSet) continue;
    reference.at('name').require().hasForm('object');
    reference.at('key').hasForm('dataKey');
  }
  const fieldPath = source.at('fieldRef', 'fieldPath');
  // spec.host is an old name of spec.nodeName.
  if (!/^(metadata\.(labels|annotations)\['.+'\]|spec\.host)$/.test(fieldPath.text))
    fieldPath.isOneOf(POD_FIELDS);
  const resource = source.at('resourceFieldRef', 'resource');
  if (!resource.text.includes('.hugepages-'))
    resource.isOneOf(RESOURCES.flatMap((name) => [`limits.${name}`, `requests.${name}`]));
}

function checkEnvFrom(source: Field): void {
  source.hasOneOf(['secretRef', 'configMapRef']);
  for (const reference of [source.at('secretRef'), source.at('configMapRef')]) {
    // The server takes this name as a prefix, which may end in a hyphen.
    if (reference.isSet)
      reference.at('name').require().hasForm('object', reference.at('name').text.replace(/-$/, 'a'));
  }
}

function checkMounts(container: Field, { volumeNames }: PodContext): void {
  const mounts = container.at('volumeMounts').items;
  const devices = container.at('volumeDevices').items;
  for (const name of [...mounts, ...devices].map((mount) => mount.at('name'))) {
    if (name.text === '' || volumeNames.has(name.text)) continue;
    const isFew = volumeNames.size > 0 && volumeNames.size <= MAX_SUGGESTED;
    const hint = isFew ? `${suggestion(name.text, [...volumeNames])} Or add the volume.` : 'Add the volume.';
    name.refuseValue('names no volume of the pod', hint);
  }
  refuseRepeats([
    ...mounts.map((mount) => mount.at('mountPath')),
    ...devices.map((device) => device.at('devicePath')),
  ]);
  for (const mount of mounts) {
    mount.at('subPath').isRelativePath();
    mount.at('subPathExpr').isRelativePath();
    if (mount.at('subPath').isSet) mount.at('subPathExpr').forbid('beside subPath');
    const propagation = mount.at('mountPropagation');
    if (propagation.text === 'Bidirectional' && container.at('securityContext', 'privileged').value !== true)
      propagation.refuseValue(
        'is only for a privileged container',
        'Use HostToContainer, or make it privileged.',
      );
  }
}

function checkAction(action: Field, kinds: readonly string[]): void {
  action.hasOneOf(kinds);
  if (action.at('exec').isSet) action.at('exec', 'command').require();
  for (const kind of ['httpGet', 'tcpSocket', 'grpc']) {
    if (action.at(kind).isSet) action.at(kind, 'port').require().isPort();
  }
  for (const header of action.at('httpGet', 'httpHeaders').items) header.at('name').hasForm('header');
}

function checkProbe(probe: Field): void {
  checkAction(probe, ['httpGet', 'tcpSocket', 'exec', 'grpc']);
  for (const key of PROBE_NUMBERS) probe.at(key).isWithin(0);
  const gracePeriod = probe.at('terminationGracePeriodSeconds');
  if (probe.key === 'readinessProbe') return gracePeriod.forbid('in a readiness probe');
  gracePeriod.isWithin(1);
  const threshold = probe.at('successThreshold');
  if (threshold.number > 1) threshold.refuseValue('must be 1 in this probe', 'Remove it.');
}

/** A resource of a device plugin, such as a GPU. */
const isExtended = ({ key }: Field): boolean => key.includes('/') && !key.includes('kubernetes.io/');

function checkResources(resources: Field): void {
  const [requests, limits] = [resources.at('requests'), resources.at('limits')];
  for (const amount of [...requests.entries, ...limits.entries]) {
    if (amount.key.includes('/')) amount.keyHasForm('labelKey');
    else if (!RESOURCES.includes(amount.key) && !amount.key.startsWith('hugepages-'))
      amount.refuse('is no resource of a container', suggestion(amount.key, RESOURCES));
    if (isExtended(amount) && bytesOf(amount.value) % 1 > 0)
      amount.refuseValue('must be a whole number', 'Round it.');
    if (bytesOf(amount.value) < 0) amount.refuseValue('must not be negative', 'Correct it.');
  }
  for (const request of requests.entries) {
    const limit = limits.at(request.key);
    // The server rounds both up to a thousandth.
    const [requested = NaN, allowed = NaN] = [request, limit].map(({ value }) =>
      Math.ceil(bytesOf(value) * 1000 - 1e-6),
    );
    if (requested > allowed)
      request.refuseValue(
        'is above its limit',
        'Lower the request, or raise the limit. Mind that m is a thousandth.',
      );
    else if (isExtended(request) && (limit.value === undefined || requested < allowed))
      request.refuseValue('needs a limit of the same amount', 'Set the limit alone.');
  }
}

/** The settings that the security contexts of a pod and of a container share. */
export function checkSecurityContext(context: Field): void {
  for (const id of [
    context.at('runAsUser'),
    context.at('runAsGroup'),
    context.at('fsGroup'),
    ...context.at('supplementalGroups').items,
  ])
    id.isWithin(0, MAX_ID);
  for (const profile of [context.at('seccompProfile'), context.at('appArmorProfile')]) {
    const file = profile.at('localhostProfile');
    if (profile.at('type').text !== 'Localhost') file.forbid('unless the type is Localhost');
    else if (file.value === undefined) file.require();
  }
  const escalation = context.at('allowPrivilegeEscalation');
  const isAdmin = context.at('capabilities', 'add').items.some(({ text }) => text === 'CAP_SYS_ADMIN');
  if (escalation.value === false && (context.at('privileged').value === true || isAdmin))
    escalation.refuse(
      'cannot be false in a privileged container, or with CAP_SYS_ADMIN',
      'Remove one of the two.',
    );
}

export function checkContainer(container: Field, pod: PodContext): void {
  container.at('name').hasForm('label');
  container.at('image').require();
  checkPorts(container.at('ports').items, pod);
  for (const variable of container.at('env').items) checkVariable(variable, pod);
  container.at('envFrom').items.forEach(checkEnvFrom);
  checkMounts(container, pod);
  checkResources(container.at('resources'));
  checkSecurityContext(container.at('securityContext'));

  const isInit = container.path.at(-2) === 'initContainers';
  const restart = container.at('restartPolicy');
  if (!pod.isBefore('1.35')) restart.isOneOf(['Always', 'OnFailure', 'Never']);
  else if (isInit) restart.isOneOf(['Always']);
  else restart.forbid('in a container that is no init container, before Kubernetes 1.35');
  if (isInit && restart.text !== 'Always') {
    for (const key of [...PROBES, 'lifecycle'])
      container.at(key).forbid('in an init container without restartPolicy: Always');
    return;
  }
  for (const key of PROBES) if (container.at(key).isSet) checkProbe(container.at(key));
  for (const key of ['postStart', 'preStop'])
    checkAction(container.at('lifecycle', key), ['exec', 'httpGet', 'tcpSocket', 'sleep']);
}
