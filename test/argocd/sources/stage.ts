import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { load } from 'js-yaml';
import { canonical, withValue } from '../../../core/data';
import { toolsEnv } from '../../sources/support';
import { application } from '../../support/manifests';
import { start, Workspace } from '../../support/workspace';
import { configMap, echoChart, type Outcome, type SourceCase } from './case';
import { TAGS } from './random-cases';
import { PUBLISHED } from './random-charts';
import { clusterSecrets } from './random-generators';

export const TABLE_FILE = join(__dirname, '../observed-sources.yaml');

export const readTable = (): { argocd: string; cases: (SourceCase & { outcome: Outcome })[] } =>
  JSON.parse(JSON.stringify(load(readFileSync(TABLE_FILE, 'utf8'))));

export function publishCharts(server) {
  for (const version of PUBLISHED)
    server.publish({
      ...echoChart('echo', version),
      'Chart.yaml': { apiVersion: 'v2', name: 'echo', version },
    });
}

/** What one side made of a case. `reason` is only shown when the two differ. */
export interface Result {
  outcome: Outcome | 'not rendered';
  reason?: string;
}

const TRACKING = ['metadata', 'annotations', 'argocd.argoproj.io/tracking-id'];

/** An object without what Argo CD and the API server add to it. */
function comparable(object, name) {
  const { metadata, ...content } = withValue(object, TRACKING, undefined);
  const { labels, annotations, finalizers, namespace = name } = metadata;
  const kept = { name: metadata.name, labels, finalizers, namespace, annotations };
  if (Object.keys(annotations).length === 0) delete kept.annotations;
  if (namespace === name || object.kind === 'CustomResourceDefinition') delete kept.namespace;
  return { ...content, metadata: kept, status: undefined };
}

/** Some cases in one Git repository, each in a folder of its own. */
export class Stage {
  readonly workspace = new Workspace({
    'empty/README': '',
    // It tells Stowage that Argo CD has its default settings.
    'argocd/settings.yaml': configMap('argocd-cm, namespace: argocd', '{}'),
  });
  /** The Application or the set of each case. */
  readonly roots = new Map<SourceCase, { kind: string; metadata: { name: string } }>();

  constructor(
    cases: Map<string, SourceCase>,
    private readonly urls: { repo: string; charts: string; clusters: string },
  ) {
    const { workspace } = this;
    for (const tag of TAGS)
      workspace
        .write({ 'tagged/a.yaml': configMap('tagged', `{ tag: "${tag}" }`) })
        .commit()
        .git('tag', tag);
    workspace.write({ 'tagged/a.yaml': configMap('tagged') });
    for (const [name, given] of cases) this.add(name, given);
    for (const secret of clusterSecrets(urls.clusters))
      workspace.write({ [`roots/${secret.metadata.name}.yaml`]: secret });
    workspace.commit().git('remote', 'add', 'origin', urls.repo);
  }

  /** The objects of a case in a form that is the same in every run. Of two with one name, the last counts. */
  outcomeOf(given: SourceCase, objects): string[] {
    const { name } = this.roots.get(given)!.metadata;
    const byName = new Map(
      objects
        .map((object) => comparable(object, name))
        .map((object) => [canonical([object.kind, object.metadata.namespace, object.metadata.name]), object]),
    );
    return [...byName.values()]
      .map((object) => canonical(object).replaceAll(this.urls.repo, 'REPO').replaceAll(name, 'SELF'))
      .sort();
  }

  async askStowage(argocdVersion): Promise<Map<SourceCase, Result>> {
    const args = [
      '--require',
      require.resolve('tsx/cjs'),
      join(__dirname, 'print-objects.ts'),
      argocdVersion,
    ];
    const { json, stderr } = await start(process.execPath, args, {
      cwd: this.workspace.root,
      env: toolsEnv(),
    }).done;
    if (!json) throw new Error(stderr);
    return new Map(
      [...this.roots].map(([given, { metadata }]) => {
        const { objects, isRefused, reason } = json[metadata.name] ?? { reason: 'It was not loaded.' };
        const outcome = isRefused ? 'refused' : reason ? 'not rendered' : this.outcomeOf(given, objects);
        return [given, { outcome, reason }];
      }),
    );
  }

  private add(name, given: SourceCase) {
    const { repo, charts } = this.urls;
    const { kind, spec, files } = JSON.parse(
      JSON.stringify(given).replace(
        /SELF|REPO|CHARTS/g,
        (word) => ({ SELF: name, REPO: repo, CHARTS: charts })[word]!,
      ),
    ) as SourceCase;
    for (const [file, content] of Object.entries(files)) {
      const path = this.workspace.path(`${name}/${file}`);
      mkdirSync(dirname(path), { recursive: true });
      if (typeof content === 'string') this.workspace.write({ [`${name}/${file}`]: content });
      else symlinkSync(content.link, path);
    }
    const whole = application(name, undefined, { ...spec, destination: { namespace: name } });
    const root = kind === 'Application' ? whole : { ...whole, kind, spec };
    this.workspace.write({ [`roots/${name}.yaml`]: root });
    this.roots.set(given, root);
  }
}

/** Names the cases, and groups them by repository. */
export function byRepository(cases: SourceCase[]): Map<string, SourceCase>[] {
  const named = cases.map((given, index) => [`case${String(index).padStart(4, '0')}`, given] as const);
  const alone = named.filter(([, { isAlone }]) => isAlone).map((entry) => [entry]);
  return [named.filter(([, { isAlone }]) => !isAlone), ...alone].map((entries) => new Map(entries));
}

export const titled = <T extends SourceCase>(cases: T[]) =>
  cases.map((given, index) => [`${index} (${given.traits.join('; ')})`, given] as const);
