import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, dirname } from 'node:path';
import { asApplication } from '../../core/argocd/application';
import { ChartStore } from '../../src/load/helm/chart-store';
import { Toolbox } from '../../src/load/helm/toolbox';
import { Kustomizer } from '../../src/load/kustomize/kustomizer';
import type { KustomizeJob } from '../../src/load/kustomize/options';
import { Snapshot } from '../../src/load/tree/snapshot';
import { tool } from '../support/tools';
import { temporaryFolder, Workspace } from '../support/workspace';

export const KUSTOMIZE_NEEDS = { helm: tool('helm'), kustomize: tool('kustomize') };
export const TOOLS_PATH = [
  ...Object.values(KUSTOMIZE_NEEDS).map((one) => dirname(one ?? '')),
  process.env.PATH,
].join(delimiter);

export const settings = (name, data: object = { a: 'b' }) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data,
});

/** The source in the folder `app`. */
export function jobFor(repo: Workspace, kustomize = {}): KustomizeJob {
  const application = asApplication({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'shop' },
    spec: { source: { path: 'app', kustomize }, destination: { namespace: 'sales' } },
  });
  const facts = { kubernetes: '1.30', apiVersions: [] } as unknown as KustomizeJob['facts'];
  const snapshot = new Snapshot(repo.root, (path) => path);
  return { snapshot, folder: 'app', source: application.sources[0]!, application, facts };
}

/** Jest hides changes to `process.env` from child processes, so the programs are named by their paths. */
class PinnedTools extends Toolbox {
  readonly calls: string[] = [];

  constructor(
    options,
    private readonly programs: Record<string, string | undefined>,
  ) {
    super({ timeout: 60_000, cacheDir: temporaryFolder(), ...options });
  }

  override run(program, args, input?) {
    this.calls.push(`${program} ${args[0]}`);
    const helm = args.includes('--enable-helm') ? [`--helm-command=${tool('helm')}`] : [];
    return super.run(this.programs[program] ?? '/missing', [...args, ...helm], input);
  }
}

/** One run of Stowage. */
export function newRun(options = {}, programs: Record<string, string | undefined> = KUSTOMIZE_NEEDS) {
  const tools = new PinnedTools(options, programs);
  const store = new ChartStore(tools);
  const kustomizer = new Kustomizer(tools, store);
  return { tools, store, build: (repo, kustomize?) => kustomizer.build(jobFor(repo, kustomize)) };
}

/** Files and Git repositories on loopback. */
export class Site {
  readonly requests: string[] = [];
  readonly files = new Workspace();
  url = '';
  private readonly server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '', this.url);
    this.requests.push(pathname);
    const file = this.files.path(pathname);
    const [, repo = '', action] = /^(.*\.git)\/(info\/refs|git-upload-pack)$/.exec(file) ?? [];
    if (action && existsSync(repo)) {
      const isList = action === 'info/refs';
      response.setHeader(
        'content-type',
        `application/x-git-upload-pack-${isList ? 'advertisement' : 'result'}`,
      );
      if (isList) response.write('001e# service=git-upload-pack\n0000');
      const git = spawn('git', [
        'upload-pack',
        '--stateless-rpc',
        ...(isList ? ['--advertise-refs'] : []),
        repo,
      ]);
      request.pipe(git.stdin.on('error', () => undefined));
      git.stdout.pipe(response);
    } else if (existsSync(file) && statSync(file).isFile()) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as { port: number }).port}`;
    return this;
  }

  async stop() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }

  /** Commits and tags `v1.0.0`, and gives the repository's URL. */
  publish(repo: Workspace, name = 'team/bases.git') {
    repo.commit().git('tag', 'v1.0.0');
    repo.git('clone', '-q', '--bare', '.', this.files.path(name));
    return `${this.url}/${name}`;
  }
}
