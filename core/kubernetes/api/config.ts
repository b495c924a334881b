import { getOwn } from '../../data';
import type { Field } from './field';

const MAX_DATA_BYTES = 1024 * 1024;
const RBAC = 'rbac.authorization.k8s.io';

/** The keys that a Secret of each type must have. */
const SECRET_KEYS: Readonly<Record<string, readonly string[]>> = {
  'kubernetes.io/tls': ['tls.crt', 'tls.key'],
  'kubernetes.io/dockercfg': ['.dockercfg'],
  'kubernetes.io/dockerconfigjson': ['.dockerconfigjson'],
  'kubernetes.io/ssh-auth': ['ssh-privatekey'],
};

function checkData(texts: Field, encoded: Field): void {
  for (const entry of [...texts.entries, ...encoded.entries]) entry.keyHasForm('dataKey');
  const bytesIn = (map: Field, encoding: 'utf8' | 'base64'): number =>
    map.entries.reduce((sum, { text }) => sum + Buffer.byteLength(text, encoding), 0);
  if (bytesIn(texts, 'utf8') + bytesIn(encoded, 'base64') > MAX_DATA_BYTES)
    (texts.isSet ? texts : encoded).refuse('holds more than 1 MiB', 'Split it up.');
}

export function checkConfigMap(configMap: Field): void {
  const [texts, encoded] = [configMap.at('data'), configMap.at('binaryData')];
  checkData(texts, encoded);
  for (const entry of encoded.entries)
    if (texts.at(entry.key).value !== undefined) entry.refuse('is in data too', 'Keep one of them.');
}

export function checkSecret(secret: Field): void {
  const [texts, encoded, type] = [secret.at('stringData'), secret.at('data'), secret.at('type').text];
  const has = (key: string): boolean => [texts, encoded].some((map) => map.at(key).value !== undefined);
  checkData(texts, encoded);
  for (const key of getOwn(SECRET_KEYS, type) ?? [])
    if (!has(key)) encoded.at(key).require(`The type ${type} needs it.`);
  if (type === 'kubernetes.io/basic-auth' && !has('username') && !has('password'))
    encoded.at('password').require(`The type ${type} needs it, or a username.`);
  if (type === 'kubernetes.io/service-account-token')
    secret.at('metadata', 'annotations', 'kubernetes.io/service-account.name').require();
}

export function checkRole(role: Field): void {
  for (const rule of role.at('rules').items) {
    if (!rule.at('nonResourceURLs').isSet) {
      rule.at('apiGroups').require('Set it. The core group is "".');
      rule.at('resources').require();
    } else if (role.at('kind').text === 'Role') rule.at('nonResourceURLs').forbid('in a Role');
    else for (const key of ['apiGroups', 'resources']) rule.at(key).forbid('beside nonResourceURLs');
  }
}

export function checkBinding(binding: Field): void {
  const isClusterWide = binding.at('kind').text === 'ClusterRoleBinding';
  const role = binding.at('roleRef').require();
  role.at('apiGroup').isOneOf([RBAC]);
  role.at('kind').isOneOf(isClusterWide ? ['ClusterRole'] : ['Role', 'ClusterRole']);
  for (const subject of binding.at('subjects').items) {
    subject.at('kind').isOneOf(['ServiceAccount', 'User', 'Group']);
    if (subject.at('kind').text !== 'ServiceAccount') {
      subject.at('apiGroup').isOneOf([RBAC]);
      continue;
    }
    subject.at('name').hasForm('object');
    subject.at('apiGroup').forbid('for a ServiceAccount');
    if (isClusterWide) subject.at('namespace').require();
  }
}
