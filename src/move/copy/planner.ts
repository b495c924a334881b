import { isGuarded } from '../../../core/argocd/names';
import { unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { isBeingDeleted, type KubeObject } from '../../../core/kubernetes/object';
import { asClaim } from '../../../core/kubernetes/volume';
import { asWorkload, mountedClaims } from '../../../core/kubernetes/workload';
import type { Cluster } from '../../../core/model/cluster';
import { recordOn, type MoveRecord } from '../../../core/model/move-record';
import type { ClaimResource, WorkloadResource } from '../../../core/model/resource';
import { reference, type KubeApi } from '../../load/live/api';
import { awaitGuards, missingGuards } from '../guards';
import type { Due, ObjectChange, Plan, Situation } from '../move';
import { mergeOverrides, overridesIn, setOverrides, undoOverrides } from '../overrides';
import { followClaim } from '../references';
import { refuseOtherMove, restorePolicy, retain } from '../retain';
import { awaitPods, missingStops, podsMounting, refuseUnknownPods, writersOf } from '../writers';
import { copyFiles, deleteJob, hasCopy, isFresh, type Attempts } from './copying';
import { destinationOf, modesFor, requireCopyable } from './destination';
import { isPodOfJob, jobReference } from './job';
import { commandOf, type Copy } from './request';
import { afterwardsOf, permissionsOf, STEP, stepsOf, titleOf } from './steps';

/** The live objects of a copy. */
interface Claims {
  readonly source: KubeObject;
  readonly volume: KubeObject;
  readonly destination?: KubeObject;
}

export function claimIn(cluster: Cluster, namespace: string, name: string): ClaimResource | undefined {
  return cluster.claims.find((claim) => claim.namespace === namespace && claim.name === name);
}

const changesOf = (due: Due | undefined): readonly ObjectChange[] =>
  due?.needs === 'edit' ? due.changes : [];

/** Finds where a copy stands while its source is in the cluster. */
export class CopyPlanner {
  private readonly api: KubeApi;
  private readonly desired: Cluster;
  private readonly record?: MoveRecord;
  private readonly source?: ClaimResource;
  private readonly destination?: ClaimResource;
  private readonly writers: readonly WorkloadResource[];

  public constructor(
    private readonly copy: Copy,
    { desired, live: { destination: api } }: Situation,
    private readonly live: Claims,
    private readonly attempts: Attempts,
  ) {
    const { namespace, name, to } = copy;
    [this.api, this.desired, this.record] = [api, desired, recordOn(live.volume)];
    [this.source, this.destination] = [claimIn(desired, namespace, name), claimIn(desired, namespace, to)];
    this.writers = writersOf(desired, namespace, [name, to]);
  }

  public async plan(): Promise<Plan> {
    const { copy, source, destination, record } = this;
    refuseOtherMove(this.live.volume, commandOf(copy));
    if (record && (!source || writersOf(this.desired, copy.namespace, [copy.to]).length > 0))
      return this.switchOver();
    if (source) return this.prepare(source);
    if (destination?.className === copy.className)
      return { ...this.at(STEP.done), afterwards: afterwardsOf(copy) };
    throw new Failure(
      `The claim ${copy.namespace}/${copy.name} is not in Git.`,
      'If an operator has made it, move the data by a replica or a restore. Otherwise add it to Git first.',
    );
  }

  private async prepare(source: ClaimResource): Promise<Plan> {
    const { api, copy, desired, live, record, writers } = this;
    const storageClass = await requireCopyable(api, copy, live.source);
    this.requireFreeName(source);
    const modes = this.destination ? [] : modesFor(copy, source, writers, desired);
    const pods = await podsMounting(api, copy.namespace, [copy.name, copy.to]);
    const others = pods.filter((pod) => !isPodOfJob(pod, copy));
    refuseUnknownPods(others, writers);
    const guards = mergeOverrides(overridesIn(record, 'guards'), missingGuards(source));
    const overrides = mergeOverrides(overridesIn(record), missingStops(writers, desired));
    const noting = retain(api, desired, live.volume, {
      ...record,
      command: commandOf(copy),
      guards,
      overrides,
    });
    if (noting) return this.at(STEP.note, noting);

    const job = await api.get(jobReference(copy));
    const isDeleted = isBeingDeleted(live.destination);
    if (job && (isDeleted || !live.destination))
      return this.at(STEP.stop, deleteJob(api, job, 'whose destination is gone'), false);
    const stopping = await setOverrides([...guards, ...overrides], desired, api);
    if (!this.destination) {
      const object = destinationOf(copy, source, { live: live.source, storageClass, modes, guards, writers });
      const hint = 'Many charts take more objects in a value such as extraObjects or extraDeploy.';
      const changes = [{ action: 'add', resource: source, object, hint } as const, ...changesOf(stopping)];
      return this.at(STEP.stop, { needs: 'edit', changes });
    }
    const pending = stopping ?? (await awaitGuards([source], api));
    if (pending) return this.at(STEP.stop, pending);
    if (!live.destination || isDeleted)
      return this.at(STEP.stop, {
        needs: 'merge',
        because: `The cluster does not have the claim ${copy.to} yet.`,
      });

    const copying = { api, copy, volume: live.volume, destination: live.destination, writers, job };
    // A Job that has just been deleted may still have a pod that writes.
    const due = awaitPods(job ? others : pods) ?? (await copyFiles(copying, this.attempts));
    // A sync may wait for a claim that is bound only once the Job mounts it.
    if (due) return this.at(STEP.copy, due, asClaim(live.destination).phase === 'Bound');
    return this.at(STEP.switch, { needs: 'edit', changes: await this.switchingChanges() });
  }

  private requireFreeName(source: ClaimResource): void {
    const { copy, destination, live, record } = this;
    if (source.className === copy.className)
      throw new Failure(
        `The working tree changes the class of ${source.target}, which the API server refuses.`,
        'Undo that change, and run this command again. It adds a second claim instead.',
      );
    if (!record && destination?.className === copy.className && isGuarded(source.object))
      throw new Failure(
        `The name is taken: the claim ${copy.namespace}/${copy.to} may hold newer data than ${copy.name}.`,
        `If the switch to it has been reverted, undo that revert to go on with its data. Otherwise give the new claim another name with --to.`,
      );
    const classes = [destination, live.destination && asClaim(live.destination)].flatMap(
      (claim) => claim?.className ?? [],
    );
    if (classes.some((className) => !record || className !== copy.className))
      throw new Failure(
        `The name is taken: there is a claim ${copy.namespace}/${copy.to} already.`,
        'Give the new claim another name with --to.',
      );
  }

  private async switchingChanges(): Promise<ObjectChange[]> {
    const { api, copy, desired, record, source } = this;
    const hint = 'Most charts leave their claim out once persistence.existingClaim names another.';
    return [
      ...followClaim(desired, copy, copy.to),
      ...changesOf(await undoOverrides(overridesIn(record), desired, api)),
      ...(source ? [{ action: 'remove', resource: source, hint } as const] : []),
    ];
  }

  /** The working tree has all or a part of the second edit. */
  private async switchOver(): Promise<Plan> {
    const { api, copy, desired, live, record, writers } = this;
    const wayBack = `The claim ${copy.name} has the data. Undo or revert the change that takes it out of use, and run this command again.`;
    const isCopied = hasCopy(live.volume, live.destination) && !(await api.get(jobReference(copy)));
    if (!this.destination || !live.destination || !isCopied)
      throw new Failure(
        `Git no longer uses the claim ${copy.name}, and no verified copy is in ${copy.to}.`,
        wayBack,
      );
    // This is read first, since the switch itself changes the writers.
    const isCurrent = await isFresh({
      api,
      copy,
      volume: live.volume,
      destination: live.destination,
      writers,
    });
    const workloads = await Promise.all(
      writers.map(({ object, name, namespace }) => api.get(reference(object, name, namespace))),
    );
    const mounting = (name: string): KubeObject[] =>
      workloads.flatMap((workload) =>
        workload && mountedClaims(asWorkload(workload)).includes(name) ? workload : [],
      );
    if (mounting(copy.to).length === 0 && !isCurrent)
      throw new Failure(
        `A writer of ${copy.name} may have run since the copy. Do not merge the switch to ${copy.to}.`,
        wayBack,
      );

    const changes = await this.switchingChanges();
    if (changes.length > 0) return this.at(STEP.switch, { needs: 'edit', changes });
    const [lagging] = mounting(copy.name);
    const pending: Due | undefined = lagging
      ? {
          needs: 'merge',
          because: `In the cluster, ${lagging.kind}/${lagging.metadata.name} still mounts ${copy.name}.`,
        }
      : await undoOverrides(overridesIn(record), desired, api);
    if (pending) return this.at(STEP.switch, pending);
    return this.at(STEP.finish, restorePolicy(api, desired, live.volume, live.source));
  }

  private at(position: number, due?: Due, mustBeSynced = true): Plan {
    const owners = [this.source, this.destination, ...this.writers].flatMap(
      (resource) => resource?.owner ?? [],
    );
    return {
      title: titleOf(this.copy),
      steps: stepsOf(
        this.copy,
        this.writers.map(({ target }) => target),
      ),
      position,
      due,
      applications: mustBeSynced ? unique(owners, ({ object }) => object) : [],
      permissions: permissionsOf(this.copy),
    };
  }
}
