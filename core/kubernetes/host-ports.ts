import { unique } from '../data';
import type { Container, PodTemplate } from './pod';

export interface HostPort {
  /** Such as `29652/TCP`. */
  readonly port: string;
  /** The scheduler knows only of declared ports. */
  readonly isDeclared: boolean;
}

const LISTEN_FLAG =
  /^--?(?:http-endpoint|health-port|metrics-address|listen-address|bind-address)=(?:.*:)?(\d+)$/;

/** The ports that a container's arguments tell it to listen on. */
export function listenPorts({ command, args }: Container): number[] {
  return unique([...command, ...args].map((arg) => Number(LISTEN_FLAG.exec(arg)?.[1]))).filter(Boolean);
}

function probedPorts({ livenessProbe, readinessProbe, startupProbe }: Container): number[] {
  return [livenessProbe, readinessProbe, startupProbe]
    .flatMap(({ httpGet, tcpSocket, grpc }) => httpGet ?? tcpSocket ?? grpc ?? [])
    .filter(({ host, port }) => port > 0 && /^(|localhost|127\.0\.0\.1|::1)$/.test(host))
    .map(({ port }) => port);
}

export function hostPortsOf({ pod: { containers, hostNetwork } }: PodTemplate): HostPort[] {
  const declared = containers
    .flatMap(({ ports }) => ports)
    .flatMap(({ hostPort, containerPort, protocol }) => {
      const port = hostPort || (hostNetwork ? containerPort : 0);
      return port > 0 ? { port: `${port}/${protocol}`, isDeclared: true } : [];
    });
  const implied = (hostNetwork ? containers : [])
    .flatMap((one) => [...probedPorts(one), ...listenPorts(one)])
    .map((port) => ({ port: `${port}/TCP`, isDeclared: false }));
  return unique([...declared, ...implied], ({ port }) => port);
}
