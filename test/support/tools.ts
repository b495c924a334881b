import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { arch, platform } from 'node:os';
import { delimiter, join } from 'node:path';

export const TOOLS_DIR = join(__dirname, '../../.tools');

/** `accepts` matches the version output of a copy on PATH that will do instead of the pinned one. */
export const TOOLS = {
  helm: { program: 'helm', spec: 'kubernetes-helm=4.2.0', args: ['version'], accepts: /Version:"v4\./ },
  helm3: { program: 'helm', spec: 'kubernetes-helm=3.19.0', args: ['version'], accepts: /Version:"v3\./ },
  kustomize: { program: 'kustomize', spec: 'kustomize=5.8.1', args: ['version'], accepts: /v5\.8\.[1-9]/ },
  etcd: { program: 'etcd', spec: 'etcd=3.4.16', args: ['--version'], accepts: /Version: 3\./ },
  'kube-apiserver': {
    program: 'kube-apiserver',
    spec: 'kubernetes-server=1.30.3',
    args: ['--version'],
    accepts: /v1\.30\./,
  },
  'redis-server': { program: 'redis-server', spec: 'redis-server', args: ['--version'], accepts: /Redis/ },
  tofu: { program: 'tofu', spec: 'opentofu=1.11.5', args: ['version'], accepts: /OpenTofu v1\.[1-9]\d/ },
  tflint: { program: 'tflint', spec: 'tflint=0.62.1', args: ['--version'], accepts: /TFLint/ },
  act: { program: 'act', spec: 'act=0.2.87', args: ['--version'], accepts: /act version 0\.2\.[89]/ },
  gitea: { program: 'gitea', spec: 'gitea=1.25.5', args: ['--version'], accepts: /version 1\.25\./ },
  actionlint: { program: 'actionlint', spec: 'actionlint=1.7', args: ['-version'], accepts: /\d/ },
};

export const AWS_PROVIDER_SPEC = 'terraform-provider-aws=6.46.0';

export function onPath(program) {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, program));
  return candidates.find((candidate) => existsSync(candidate));
}

export function tool(name): string | undefined {
  const { program, args, accepts } = TOOLS[name];
  const pinned = join(TOOLS_DIR, name, 'bin', program);
  if (existsSync(pinned)) return pinned;
  const found = onPath(program);
  return found && accepts.test(spawnSync(found, args, { encoding: 'utf8' }).stdout) ? found : undefined;
}

export function awsProviderDir(): string | undefined {
  const target = `${platform()}_${arch() === 'x64' ? 'amd64' : arch()}`;
  const folder = join(TOOLS_DIR, 'aws-provider/plugins/registry.terraform.io/hashicorp/aws/6.46.0', target);
  return existsSync(folder) ? folder : undefined;
}

/** Runs a suite that needs outside programs. Without them it is skipped by name, and under CI it fails. */
export function describeWith(needs: Record<string, unknown>, title: string, body: () => void) {
  const missing = Object.keys(needs).filter((name) => !needs[name]);
  const reason = `${title}: needs ${missing.join(', ')}`;
  if (missing.length === 0) {
    describe(title, body);
  } else if (process.env.CI === 'true') {
    test(reason, () => {
      throw new Error(`CI must run every suite. ${reason}.`);
    });
  } else {
    test.skip(reason, () => undefined);
  }
}
