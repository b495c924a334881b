import type { PodContext } from './containers';
import { refuseRepeats, type Field } from './field';
import { checkLabels, checkSelector } from './labels';

const BALANCER_FIELDS = ['loadBalancerSourceRanges', 'loadBalancerClass', 'allocateLoadBalancerNodePorts'];

/** An IPv6 address is recognized only by its characters. */
function isAddress(text: string): boolean {
  const parts = text.split('.');
  if (text.includes(':')) return /^[\da-f:.]+$/i.test(text);
  return parts.length === 4 && parts.every((part) => /^\d+$/.test(part) && Number(part) <= 255);
}

function checkAddress(address: Field): void {
  if (address.text !== '' && !isAddress(address.text))
    address.refuseValue('is no IP address', 'Write it like 10.0.0.1.');
}

function checkRange(range: Field): void {
  const [address = '', bits = '', ...rest] = range.text.trim().split('/');
  const isRange =
    isAddress(address) && /^\d+$/.test(bits) && Number(bits) <= (address.includes(':') ? 128 : 32);
  if (range.text !== '' && (!isRange || rest.length > 0))
    range.refuseValue(
      'is no range of addresses',
      'Write it like 10.0.0.0/8, or 10.0.0.1/32 for one address.',
    );
}

function checkServicePorts(ports: readonly Field[], type: string): void {
  const withProtocol = (key: string) => (port: Field) =>
    port.at(key).number > 0 ? `${port.at(key).number}/${port.at('protocol').text || 'TCP'}` : '';
  refuseRepeats(ports.map((port) => port.at('name')));
  refuseRepeats(ports, withProtocol('port'));
  refuseRepeats(ports, withProtocol('nodePort'));
  for (const port of ports) {
    if (ports.length > 1) port.at('name').require('Name each port of a Service that has several.');
    port.at('name').hasForm('label');
    port.at('port').isWithin(1, 65_535);
    if (port.at('targetPort').value !== 0) port.at('targetPort').isPort();
    port.at('nodePort').isWithin(0, 65_535);
    if (type === 'ClusterIP' && port.at('nodePort').number > 0)
      port.at('nodePort').forbid('with the type ClusterIP');
  }
}

export function checkService(service: Field, isBefore: PodContext['isBefore']): void {
  const spec = service.at('spec');
  const type = spec.at('type').text || 'ClusterIP';
  const address = spec.at('clusterIP');
  const isHeadless = address.text === 'None';
  service.at('metadata', 'name').hasForm(isBefore('1.36') ? 'service' : 'label');
  checkLabels(spec.at('selector'));
  checkServicePorts(spec.at('ports').items, type);
  if (type === 'ExternalName') {
    const name = spec.at('externalName').require();
    name.hasForm('object', name.text.replace(/\.$/, ''));
    address.forbid('with the type ExternalName');
  } else if (!isHeadless) {
    spec.at('ports').require();
    checkAddress(address);
  } else if (type === 'NodePort' || type === 'LoadBalancer') {
    address.refuseValue(`is not allowed with the type ${type}`, 'Remove it, or use the type ClusterIP.');
  }
  spec.at('externalIPs').items.forEach(checkAddress);
  spec.at('loadBalancerSourceRanges').items.forEach(checkRange);
  if (['ClusterIP', 'NodePort', 'ExternalName'].includes(type))
    for (const key of BALANCER_FIELDS) spec.at(key).forbid('unless the type is LoadBalancer');
  if (type === 'ExternalName' || (type === 'ClusterIP' && !spec.at('externalIPs').isSet))
    spec.at('externalTrafficPolicy').forbid(`with the type ${type}`);
}

function checkBackend(backend: Field): void {
  backend.hasOneOf(['service', 'resource']);
  if (!backend.at('service').isSet) return;
  backend.at('service', 'name').require().hasForm('label');
  const port = backend.at('service', 'port').require();
  if (port.at('number').value !== 0) port.hasOneOf(['number', 'name']);
  port.at('number').isWithin(0, 65_535);
  port.at('name').isPort();
}

function checkHost(host: Field): void {
  host.hasForm('object', host.text.replace(/^\*\./, ''));
}

export function checkIngress(ingress: Field): void {
  const spec = ingress.at('spec');
  if (!spec.at('defaultBackend').isSet) spec.at('rules').require();
  checkBackend(spec.at('defaultBackend'));
  const className = spec.at('ingressClassName');
  className.hasForm('object');
  if (className.value === '') className.refuse('is empty', 'Name a class, or leave the key out.');
  for (const tls of spec.at('tls').items) {
    tls.at('hosts').items.forEach(checkHost);
    tls.at('secretName').hasForm('object');
  }
  for (const rule of spec.at('rules').items) {
    const host = rule.at('host');
    if (isAddress(host.text)) host.refuseValue('is an IP address', 'Use a DNS name, or leave it out.');
    else checkHost(host);
    for (const route of rule.at('http', 'paths').items) {
      if (['Exact', 'Prefix'].includes(route.at('pathType').text)) route.at('path').require();
      route.at('path').isAbsolutePath();
      checkBackend(route.at('backend').require());
    }
  }
}

export function checkNetworkPolicy(policy: Field): void {
  const spec = policy.at('spec');
  checkSelector(spec.at('podSelector'));
  for (const rule of [...spec.at('ingress').items, ...spec.at('egress').items]) {
    for (const port of rule.at('ports').items) port.at('port').isPort();
    for (const peer of [...rule.at('from').items, ...rule.at('to').items]) {
      const selectors = [peer.at('podSelector'), peer.at('namespaceSelector')];
      selectors.forEach(checkSelector);
      if (selectors.some(({ isSet }) => isSet)) peer.at('ipBlock').forbid('beside a selector');
      else peer.hasOneOf(['podSelector', 'namespaceSelector', 'ipBlock']);
      [peer.at('ipBlock', 'cidr'), ...peer.at('ipBlock', 'except').items].forEach(checkRange);
    }
  }
}
