import { Construct } from 'constructs';
import type { Destination } from '../../core/argocd/names';
import type { StringMap } from '../../core/kubernetes/object';
import type { ClusterFacts } from '../../core/model/facts';
import { Application } from '../../imports/application-argoproj.io';
import type { ApplicationSpec, ApplicationSpecSourceDirectory } from '../../imports/application-argoproj.io';
import type { AppProjectSpec } from '../../imports/appproject-argoproj.io';
import { fill } from '../../core/fields';
import { repoProps, type RepoProps } from '../props/settings';
import type { SyncProps } from '../props/sync';
import { ProjectObject } from './project';
import { syncPolicy } from './sync-policy';
import { FINALIZER } from '../../core/argocd/names';

export interface FolderApplicationProps {
  readonly facts: ClusterFacts;
  readonly repo: RepoProps;
  /** Below `dist/<cluster>`. The default is that folder itself. */
  readonly folder?: string;
  readonly directory?: ApplicationSpecSourceDirectory;
  readonly destination: Destination;
  /** Where objects may go. The first is where those go that name no namespace. */
  readonly namespaces: readonly [string, ...string[]];
  readonly kinds: AppProjectSpec;
  readonly annotations: StringMap;
  readonly projectAnnotations?: StringMap;
  readonly sync: SyncProps;
  readonly ignoreDifferences?: ApplicationSpec['ignoreDifferences'];
}

/** An Application that syncs a folder of this repository's `dist/`, and its AppProject. Both are named `id`. */
export class FolderApplication extends Construct {
  public readonly application: Application;
  public readonly project: ProjectObject;

  public constructor(scope: Construct, id: string, props: FolderApplicationProps) {
    super(scope, id);
    const { facts, destination, namespaces } = props;
    const { url, revision, path = '' } = fill(repoProps, props.repo);
    const segments = [...path.split('/'), 'dist', facts.name, props.folder ?? ''];
    this.project = new ProjectObject(this, 'project', {
      facts,
      name: id,
      annotations: props.projectAnnotations,
      spec: {
        sourceRepos: [url],
        destinations: namespaces.map((namespace) => ({ ...destination, namespace })),
        ...props.kinds,
      },
    });
    this.application = new Application(this, 'application', {
      metadata: {
        name: this.project.name,
        namespace: facts.argocd.namespace,
        annotations: props.annotations,
        finalizers: props.sync.cascade ? [FINALIZER] : undefined,
      },
      spec: {
        project: this.project.name,
        source: {
          repoUrl: url,
          targetRevision: revision,
          path: segments.filter((segment) => segment !== '' && segment !== '.').join('/'),
          directory: props.directory,
        },
        destination: { ...destination, namespace: namespaces[0] },
        syncPolicy: syncPolicy(props.sync, [], facts.argocd.version),
        ignoreDifferences: props.ignoreDifferences,
      },
    });
  }
}
