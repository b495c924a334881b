import { asLiveApplication, readinessOf, type LiveApplication } from '../../../core/argocd/live-application';
import { unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { hideSecrets, possibleSecrets } from '../../../core/hiding';
import type { ApplicationResource, Resource } from '../../../core/model/resource';
import type { ApplicationNode } from '../../load/sources/application-node';
import { whyUnrendered } from '../../load/sources/rendering';
import { applicationReference, RIGHT_CONTEXT, sourcesOf, type FoundSituation } from '../../move/situation';
import { CheckoutComparison } from './checkout';

/** An Application that is not Synced, or in which an operation runs. */
export interface Lag {
  /** `syncing` ends by itself. `due` waits for an automated sync to start. `stuck` needs the user. */
  readonly state: 'syncing' | 'due' | 'stuck';
  readonly message: string;
  readonly hint: string;
}

/** Tells whether Argo CD, the cluster and the working tree agree on the Applications of a move. */
export class SyncCheck {
  private readonly comparison: CheckoutComparison;
  private readonly nodes: readonly ApplicationNode[];

  public constructor(private readonly situation: FoundSituation) {
    this.comparison = new CheckoutComparison(situation.instance.loader.rootSet.repositories.checkout);
    this.nodes = situation.instance.nodes;
  }

  /** Throws if an Application is not known in full, as a workload that uses the claim may be among its objects. */
  public requireRendered(applications: readonly ApplicationResource[]): void {
    for (const node of this.nodesOf(applications)) {
      const reason = whyUnrendered(node, [this.situation.desired]);
      if (reason === undefined) continue;
      const message = `Not all objects of the Application ${node.resource.name} are known: ${reason}`;
      throw new Failure(message, 'A move needs them all. `stowage check` says what keeps it from rendering.');
    }
  }

  /** The files of these Applications that Argo CD has yet to see. Throws if the checkout is behind, also for a parent. */
  public async unmergedFiles(applications: readonly ApplicationResource[]): Promise<string[]> {
    const own = this.nodesOf(applications);
    const files: string[] = [];
    for (const node of new Set(own.flatMap(({ lineage }) => lineage))) {
      const live = node.isSet ? undefined : await this.read(node.resource);
      const unmerged = live ? await this.comparison.unmergedFiles(node, live) : [];
      if (own.includes(node)) files.push(...unmerged);
    }
    return unique(files);
  }

  /** Throws if one of them is missing, or is another repository's. */
  public async requireLive(applications: readonly ApplicationResource[]): Promise<void> {
    for (const application of applications) {
      const live = await this.read(application);
      if (live && sourcesOf(live) === sourcesOf(application)) continue;
      const fault = live ? 'has another source than in this repository' : 'is not there';
      throw new Failure(
        `This seems to be the wrong cluster: the Application ${application.name} ${fault}.`,
        `${RIGHT_CONTEXT} If it is the right one, merge what is pending for that Application, and let it sync.`,
      );
    }
  }

  /** The Application that is furthest from being Synced. */
  public async lagOf(applications: readonly ApplicationResource[]): Promise<Lag | undefined> {
    const lives = await Promise.all(applications.map((application) => this.read(application)));
    const lags = lives.flatMap((live) => (live && this.lagOfOne(live)) ?? []);
    return lags.find(({ state }) => state === 'stuck') ?? lags[0];
  }

  private lagOfOne(live: LiveApplication): Lag | undefined {
    // Health does not count: a move stops workloads, and has claims wait for their volumes.
    const { state, reason } = readinessOf({ ...live, health: { status: 'Healthy', message: '' } });
    if (state === 'ready') return undefined;
    const { name, operationState, automated, object } = live;
    const values = this.situation.desired.releases
      .filter(({ application }) => application.name === name)
      .map((release) => release.values);
    const cause = hideSecrets(reason, [values, object.spec], possibleSecrets(values)).replace(
      /, Healthy|\.$/g,
      '',
    );
    const isRunning = ['Running', 'Terminating'].includes(operationState.phase) || Boolean(object.operation);
    const hint = `\`argocd app get ${name}\` shows each of its resources. Bring it in sync, and run the command again.`;
    if (state === 'pending' && isRunning && operationState.retryCount === 0)
      return {
        state: 'syncing',
        message: `The Application ${name} is ${cause.replace(/^a sync.*/, 'syncing')}.`,
        hint,
      };
    const mayRecover = state === 'pending' && (automated !== undefined || !live.describesSpec);
    return {
      state: mayRecover ? 'due' : 'stuck',
      message: `The Application ${name} is out of sync: ${cause}.`,
      hint,
    };
  }

  private nodesOf(applications: readonly ApplicationResource[]): ApplicationNode[] {
    return this.nodes.filter(({ resource }) => applications.some(({ object }) => object === resource.object));
  }

  private async read(application: Resource): Promise<LiveApplication | undefined> {
    const { live, home } = this.situation;
    const object = await live.argocd.get(applicationReference(application, home));
    return object && asLiveApplication(object);
  }
}
