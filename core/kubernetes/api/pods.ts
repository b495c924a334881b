import { checkContainer, checkSecurityContext, type PodContext } from './containers';
import { refuseRepeats, type Field } from './field';
import { checkLabels, checkNodeTerm, checkSelector } from './labels';
import { checkPodVolume } from './storage';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

function checkToleration(toleration: Field): void {
  const [key, operator, value] = [toleration.at('key'), toleration.at('operator'), toleration.at('value')];
  key.hasForm('labelKey');
  if (operator.text === 'Exists') value.forbid('with the operator Exists');
  else if (!key.isSet) key.require('Set it, or use operator: Exists to tolerate every taint.');
  if (['', 'Equal'].includes(operator.text)) value.hasForm('labelValue');
  if (toleration.at('effect').text !== 'NoExecute')
    toleration.at('tolerationSeconds').forbid('unless the effect is NoExecute');
}

function checkPodTerm(term: Field): void {
  checkSelector(term.at('labelSelector'));
  checkSelector(term.at('namespaceSelector'));
  term.at('topologyKey').require().hasForm('labelKey');
}

function checkAffinity(affinity: Field): void {
  affinity.at('nodeAffinity', REQUIRED, 'nodeSelectorTerms').items.forEach(checkNodeTerm);
  for (const kind of affinity.entries) {
    const isOfNodes = kind.key === 'nodeAffinity';
    if (!isOfNodes) kind.at(REQUIRED).items.forEach(checkPodTerm);
    for (const preference of kind.at(PREFERRED).items) {
      preference.at('weight').isWithin(1, 100);
      if (isOfNodes) checkNodeTerm(preference.at('preference'));
      else checkPodTerm(preference.at('podAffinityTerm'));
    }
  }
}

function checkScheduling(spec: Field): void {
  checkLabels(spec.at('nodeSelector'));
  spec.at('tolerations').items.forEach(checkToleration);
  checkAffinity(spec.at('affinity'));
  const constraints = spec.at('topologySpreadConstraints').items;
  refuseRepeats(constraints, (each) => `${each.at('topologyKey').text} ${each.at('whenUnsatisfiable').text}`);
  for (const constraint of constraints) {
    constraint.at('maxSkew').isWithin(1);
    checkSelector(constraint.at('labelSelector'));
  }
}

/** `claimNames` are the volumes that a StatefulSet adds. Each takes the place of a volume of the same name. */
export function checkPodSpec(
  spec: Field,
  isBefore: PodContext['isBefore'],
  claimNames: readonly string[] = [],
): void {
  const volumes = spec.at('volumes').items.filter((volume) => !claimNames.includes(volume.at('name').text));
  const names = volumes.map((volume) => volume.at('name'));
  volumes.forEach(checkPodVolume);
  refuseRepeats(names);

  const pod: PodContext = {
    volumeNames: new Set([...names.map(({ text }) => text), ...claimNames].filter(Boolean)),
    hasHostNetwork: spec.at('hostNetwork').value === true,
    isBefore,
  };
  const running = spec.at('containers').require().items;
  const containers = [...running, ...spec.at('initContainers').items];
  refuseRepeats(containers.map((container) => container.at('name')));
  for (const container of containers) checkContainer(container, pod);
  refuseRepeats(
    running.flatMap((container) => container.at('ports').items),
    (port) =>
      port.at('hostPort').number > 0
        ? `${port.at('hostIP').text}:${port.at('hostPort').number}/${port.at('protocol').text || 'TCP'}`
        : '',
  );

  checkScheduling(spec);
  checkSecurityContext(spec.at('securityContext'));
  for (const key of ['serviceAccountName', 'priorityClassName', 'runtimeClassName', 'nodeName'])
    spec.at(key).hasForm('object');
  if (spec.at('dnsPolicy').text === 'None')
    spec.at('dnsConfig', 'nameservers').require('Set it, or use another dnsPolicy.');
  if (spec.at('hostPID').value === true && spec.at('shareProcessNamespace').value === true)
    spec.at('shareProcessNamespace').forbid('beside hostPID');
}
