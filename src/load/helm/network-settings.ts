import { readdirSync, readFileSync } from 'node:fs';
import { BlockList, isIP } from 'node:net';
import { delimiter, join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { unlessThrows } from '../../../core/errors';

/* Helm takes its proxy and its certificate authorities from the environment. Stowage's own downloads do the same. */

const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');

export function isLoopback(url: URL): boolean {
  const host = hostOf(url);
  return host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));
}

function isInNetwork(host: string, cidr: string): boolean {
  const [address = '', bits] = cidr.split('/');
  const familyOf = (ip: string): 'ipv4' | 'ipv6' => (isIP(ip) === 6 ? 'ipv6' : 'ipv4');
  const network = new BlockList();
  unlessThrows(() => network.addSubnet(address, Number(bits), familyOf(address)));
  return isIP(host) !== 0 && network.check(host, familyOf(host));
}

/** An entry of NO_PROXY is `*`, a network, an address or a domain. With a leading dot, it means only the subdomains. */
function isExempt(url: URL, entry: string): boolean {
  const host = hostOf(url);
  if (entry === '*' || entry === host) return true;
  if (entry.includes('/')) return isInNetwork(host, entry);
  const [, name = '', port] = /^\[?(.*?)\]?(?::(\d{1,5}))?$/.exec(entry) ?? [];
  if (port !== undefined && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  const domain = name.replace(/^\*(?=\.)/, '');
  if (domain === '' || isIP(host) !== 0) return domain === host;
  return domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

/** The URL of the proxy that a request goes through. Undefined if it goes directly, as it always does to this machine. */
export function proxyFor(url: URL, env = process.env): string | undefined {
  const setting = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const proxy = setting(url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const exemptions = setting('NO_PROXY').toLowerCase().split(',');
  if (proxy === '' || isLoopback(url) || exemptions.some((entry) => isExempt(url, entry.trim())))
    return undefined;
  return proxy.includes('://') ? proxy.replace(/^socks5h:/, 'socks5:') : `http://${proxy}`;
}

const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const SYSTEM_FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];

function certificatesIn(file: string): string[] {
  const text = unlessThrows(() => readFileSync(file, 'latin1')) ?? '';
  return text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
}

/** SSL_CERT_FILE replaces the bundles of the system and of Node, and SSL_CERT_DIR the system's folders. */
export function trustedCertificates(env = process.env): string[] {
  const { SSL_CERT_FILE: bundle, SSL_CERT_DIR: folders, NODE_EXTRA_CA_CERTS: extra } = env;
  const inFolders = (folders ? folders.split(delimiter) : SYSTEM_FOLDERS).flatMap((folder) =>
    (unlessThrows(() => readdirSync(folder)) ?? []).map((name) => join(folder, name)),
  );
  const files = [...(bundle ? [bundle] : SYSTEM_BUNDLES), ...inFolders, ...(extra ? [extra] : [])];
  return [...new Set([...(bundle ? [] : rootCertificates), ...files.flatMap(certificatesIn)])];
}
