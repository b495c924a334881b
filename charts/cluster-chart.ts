import { Chart, type ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { withValue, type Path } from '../core/data';
import { knownScope } from '../core/kubernetes/builtin-apis';
import { DATA_KINDS, groupKindOf, targetOf, type KubeObject } from '../core/kubernetes/object';
import { asStatefulSet } from '../core/kubernetes/stateful-set';
import { SnapshotClassObject, StorageClassObject } from './objects/classes';
import { ComponentRelease } from './objects/component';
import { FolderApplication } from './objects/folder-application';
import {
  classesSync,
  extrasSync,
  manifestsSync,
  namespacesSync,
  rootSync,
  type FolderSync,
} from './objects/folders';
import { keptAnnotations, WAVES } from './objects/metadata';
import { NamespaceObject } from './objects/namespace';
import type { ClusterPlan } from './plan';
import type { ComponentPlan } from './plan/components';
import { dependenciesOf, syncWaves } from './plan/order';
import type { RepoProps } from './props/settings';

/** The folders of a cluster in `dist/`. */
export type DistFolder = 'root' | 'apps' | 'namespaces' | 'extras' | 'classes' | 'manifests';

export interface ClusterChartProps {
  /** Without it, the Applications that read `dist/` are left out. */
  readonly repo?: RepoProps;
  readonly plan: ClusterPlan;
  /** Other objects, to be synced from `extras/`. */
  readonly extras?: readonly KubeObject[];
}

/** One object of a cluster, with where it goes and where it came from. */
export interface PlacedObject {
  readonly object: KubeObject;
  readonly folder: DistFolder;
  /** `Kind/name` without the cluster's name prefix. */
  readonly target: string;
  /** The part of the cluster's configuration that asked for it. */
  readonly origin: Path;
  readonly component?: ComponentPlan;
}

/** Undoes the namespace that a chart stamps on everything, and keeps what holds data from being pruned. */
function asExtra(object: KubeObject): KubeObject {
  const isClusterScoped = knownScope(groupKindOf(object)) === 'cluster';
  const placed = isClusterScoped ? withValue(object, 'metadata.namespace', undefined) : object;
  if (!DATA_KINDS.includes(object.kind)) return placed;
  return withValue(placed, 'metadata.annotations', keptAnnotations(object.metadata.annotations));
}

const hasClaims = (object: KubeObject): boolean =>
  object.kind === 'PersistentVolumeClaim' || asStatefulSet(object)?.hasClaims === true;

/** Every object of one cluster. Cluster files and TypeScript apps both end here. */
export class ClusterChart extends Chart {
  private readonly entries: (Omit<PlacedObject, 'object'> & { readonly apiObject: ApiObject })[] = [];
  /** The user's own objects, which pass cdk8s by. */
  private readonly plain: PlacedObject[] = [];
  private readonly props: ClusterChartProps;

  public constructor(scope: Construct, id: string, props: ClusterChartProps) {
    super(scope, id);
    const { plan } = props;
    this.props = props;
    const extras = (props.extras ?? []).map(asExtra);

    const edges = dependenciesOf(plan.components);
    const waves = syncWaves(edges);
    // A claim is Pending until its class is there, and would hold back the wave that brings the class.
    for (const { name, objects } of plan.components)
      if (objects?.some(hasClaims) && ![...edges.values()].flat().includes(name))
        waves.set(name, WAVES.claims);
    plan.components.forEach((component, index) => {
      this.addComponent(new Construct(this, `component-${index}`), component, waves.get(component.name) ?? 0);
    });
    plan.namespaces.forEach((namespace, index) => {
      const { name, firstUser = '' } = namespace;
      const isDeclared = Object.hasOwn(plan.config.namespaces ?? {}, name);
      const origin = isDeclared ? ['namespaces', name] : ['components', firstUser, 'namespace'];
      this.place(new NamespaceObject(this, `namespace-${index}`, namespace), 'namespaces', origin);
    });

    // Git keeps no empty folder, and an Application whose path is missing is an error.
    const has = (folder: DistFolder): boolean => this.entries.some((entry) => entry.folder === folder);
    if (has('namespaces')) this.addFolder('storage-namespaces', 'apps', namespacesSync(plan));
    if (has('classes')) this.addFolder('storage-classes', 'apps', classesSync(plan));
    if (extras.length > 0) this.addFolder('storage-extras', 'apps', extrasSync(plan, extras));
    for (const object of extras)
      this.plain.push({ object, folder: 'extras', target: targetOf(object), origin: [] });
    this.addFolder('storage-root', 'root', rootSync(plan));
  }

  /** Renders each object by itself, which unlike `App.synth()` takes linear time. The extras come last. */
  public placedObjects(): PlacedObject[] {
    return [
      ...this.entries.map(({ apiObject, folder, target, origin, component }) => ({
        object: apiObject.toJson() as KubeObject,
        folder,
        target,
        origin,
        component,
      })),
      ...this.plain,
    ];
  }

  public override toJson(): KubeObject[] {
    return this.placedObjects().map(({ object }) => object);
  }

  private addComponent(scope: Construct, component: ComponentPlan, wave: number): void {
    const { name, release, snapshotClasses, impliedBy, config } = component;
    const origin = ['components', ...(impliedBy ?? [name])];
    if (release) {
      const { plan } = this.props;
      const { application, project } = new ComponentRelease(scope, 'release', {
        plan,
        component,
        release,
        wave,
      });
      this.place(application, 'apps', origin, component);
      if (project) this.place(project, 'apps', [...origin, 'project'], component);
    }
    component.classes.forEach((storageClass, index) => {
      const object = new StorageClassObject(scope, `class-${index}`, storageClass);
      this.place(object, 'classes', [...origin, 'storageClasses', storageClass.name], component);
    });
    snapshotClasses.forEach((snapshotClass, index) => {
      const object = new SnapshotClassObject(scope, `snapshots-${index}`, snapshotClass);
      const at = Object.hasOwn(config.snapshotClasses ?? {}, snapshotClass.name)
        ? ['snapshotClasses', snapshotClass.name]
        : ['snapshots'];
      this.place(object, 'classes', [...origin, ...at], component);
    });
    if (component.objects?.length) this.addManifests(scope, component, component.objects.map(asExtra), wave);
  }

  private addManifests(
    scope: Construct,
    component: ComponentPlan,
    objects: readonly KubeObject[],
    wave: number,
  ): void {
    const { repo, plan } = this.props;
    const origin = ['components', component.name];
    for (const [index, object] of objects.entries())
      this.plain.push({
        object,
        folder: 'manifests',
        target: targetOf(object),
        origin: [...origin, 'objects', index],
        component,
      });
    if (!repo) return;
    const sync = manifestsSync(plan, component, objects, wave);
    const { application, project } = new FolderApplication(scope, component.name, {
      ...sync,
      repo,
      facts: plan.facts,
    });
    this.place(application, 'apps', origin, component);
    this.place(project, 'apps', origin, component);
  }

  private addFolder(name: string, folder: DistFolder, sync: FolderSync): void {
    const { repo, plan } = this.props;
    if (!repo) return;
    const { application, project } = new FolderApplication(this, name, { ...sync, repo, facts: plan.facts });
    this.place(application, folder, ['argocd']);
    this.place(project, folder, ['argocd']);
  }

  private place(apiObject: ApiObject, folder: DistFolder, origin: Path, component?: ComponentPlan): void {
    const prefix = folder === 'root' || folder === 'apps' ? this.props.plan.facts.argocd.namePrefix : '';
    const target = `${apiObject.kind}/${apiObject.name.slice(prefix.length)}`;
    this.entries.push({ apiObject, folder, target, origin, component });
  }
}
