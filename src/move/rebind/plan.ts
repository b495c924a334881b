/*
 * A rebinding takes three merges. The first guards the old claims and stops their pods, the second replaces the claims,
 * and the third starts the pods. The volumes are retained from before the first until after the third.
 */
import { COMPARE_OPTIONS } from '../../../core/argocd/names';
import { groupBy, unique } from '../../../core/data';
import { annotationOf } from '../../../core/kubernetes/object';
import { asVolume } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import { recordOn } from '../../../core/model/move-record';
import type { ApplicationResource, Resource, WorkloadResource } from '../../../core/model/resource';
import { awaitGuards, missingGuards } from '../guards';
import type { Due, Move, ObjectChange, Plan, Situation } from '../move';
import { mergeOverrides, overridesIn, setOverrides, undoOverrides, type Override } from '../overrides';
import { missingRetention, restorePolicy, retain, volumeInGit } from '../retain';
import { awaitPods, missingStops, podsMounting, refuseUnknownPods, writersOf } from '../writers';
import { bindNewClaims, deleteOldClaim, oldClaimToDelete, readHandover, type Handover } from './handover';
import { claimInGit, type ClaimName, type Route } from './rebinding';
import { afterwardsOf, permissionsOf, STEP, stepsOf } from './steps';
import { switchChanges } from './switch';

interface Rebinder extends Omit<Move, 'plan'> {
  readonly title: string;
  routeOf(situation: Situation): Promise<Route>;
}

/** The state of a move, as read from Git and the cluster for one plan. */
interface State extends Situation {
  readonly command: string;
  readonly route: Route;
  readonly handovers: readonly Handover[];
  readonly writers: readonly WorkloadResource[];
  readonly guards: readonly Override[];
  readonly stops: readonly Override[];
}

interface Position {
  readonly position: number;
  readonly due?: Due;
  /** Set where the Applications cannot be Synced before the step is done. */
  readonly expectsLag?: boolean;
}

const at = (position: number, due: Due | undefined, expectsLag = false): Position | undefined =>
  due && { position, due, expectsLag };

function withChanges(due: Due | undefined, changes: readonly ObjectChange[] = []): Due | undefined {
  if (changes.length === 0) return due;
  return { needs: 'edit', changes: [...(due?.needs === 'edit' ? due.changes : []), ...changes] };
}

function writersOfAll(desired: Cluster, claims: readonly ClaimName[]): WorkloadResource[] {
  return [...groupBy(claims, ({ namespace }) => namespace)].flatMap(([namespace, group]) =>
    writersOf(
      desired,
      namespace,
      group.map(({ name }) => name),
    ),
  );
}

async function stateOf(rebinder: Rebinder, situation: Situation): Promise<State> {
  const { desired, live } = situation;
  const route = await rebinder.routeOf(situation);
  const handovers = await Promise.all(route.rebindings.map((each) => readHandover(live.destination, each)));
  const writers = writersOfAll(
    desired,
    handovers.flatMap(({ from, to }) => (route.isSwitched ? [from, to] : from)),
  );
  const noted = (key: string, lacking: () => Override[]): Override[] =>
    mergeOverrides(
      handovers.flatMap(({ volume }) => overridesIn(recordOn(volume), key)),
      route.isSwitched ? [] : lacking(),
    );
  const guards = noted('guards', () => route.leaving.flatMap(missingGuards));
  const stops = noted('stops', () => missingStops(writers, desired));
  return { ...situation, command: rebinder.command, route, handovers, writers, guards, stops };
}

function retainAll({ desired, live, command, handovers, guards, stops }: State): Due | undefined {
  return handovers
    .map(({ volume, from, to, manifest }) =>
      retain(live.destination, desired, volume, { command, from, to, manifest, guards, stops }),
    )
    .find(Boolean);
}

function retentionsOf({ desired, handovers }: State): Override[] {
  return handovers.flatMap(({ volume }) => missingRetention(desired, volume));
}

/** Waits until the cluster shows the Retain policy that Git sets for a static volume. */
function awaitRetention({ handovers }: State): Due | undefined {
  const name = handovers.find(({ volume }) => asVolume(volume).reclaimPolicy !== 'Retain')?.volume.metadata
    .name;
  return name
    ? { needs: 'merge', because: `In the cluster, the volume ${name} is not retained yet.` }
    : undefined;
}

async function beforeSwitch(state: State): Promise<Position> {
  const { desired, route, handovers, writers, guards, stops } = state;
  const api = state.live.destination;
  const names = handovers.map(({ from }) => from.name);
  const pods = await podsMounting(api, handovers[0]?.from.namespace ?? '', names);
  refuseUnknownPods(pods, writers);
  // After a revert, self-heal and Kubernetes give the claimRef of a static volume to the two claims in turn.
  const expectsLag = handovers.some(({ volume, newClaim }) => newClaim && volumeInGit(desired, volume));
  const stopping = async (): Promise<Due | undefined> =>
    (await setOverrides([...guards, ...stops, ...retentionsOf(state)], desired, api)) ??
    (await awaitGuards(route.leaving, api)) ??
    awaitRetention(state) ??
    awaitPods(pods);
  return (
    at(STEP.retain, retainAll(state), expectsLag) ??
    at(STEP.stop, await stopping(), expectsLag) ?? {
      position: STEP.switch,
      due: { needs: 'edit', changes: switchChanges(desired, route, guards) },
      expectsLag,
    }
  );
}

async function afterSwitch(state: State): Promise<Position> {
  const { desired, route, handovers, stops } = state;
  const api = state.live.destination;
  const unretained =
    at(STEP.retain, retainAll(state), true) ??
    at(STEP.retain, (await setOverrides(retentionsOf(state), desired, api)) ?? awaitRetention(state), true);
  if (unretained) return unretained;
  const changes = switchChanges(desired, route, []);
  if (changes.length > 0) return { position: STEP.switch, due: { needs: 'edit', changes }, expectsLag: true };
  const binding = await bindNewClaims(state, handovers);
  // A Pending claim holds back the later waves of the sync that creates it.
  if (binding)
    return { position: binding.needs === 'merge' ? STEP.switch : STEP.bind, due: binding, expectsLag: true };
  const obsolete = handovers.map(oldClaimToDelete).find(Boolean);
  if (obsolete) {
    const isIgnored = annotationOf(obsolete, COMPARE_OPTIONS)?.includes('IgnoreExtraneous');
    return { position: STEP.bind, due: deleteOldClaim(api, obsolete), expectsLag: !isIgnored };
  }
  const moved = stops.map((stop) => ({ ...stop, namespace: handovers[0]?.to.namespace }));
  const restoring = handovers.map(
    ({ volume, newClaim }) => newClaim && restorePolicy(api, desired, volume, newClaim),
  );
  return (
    at(STEP.start, withChanges(await undoOverrides(moved, desired, api), route.cleanup)) ??
    at(STEP.restore, restoring.find(Boolean)) ?? { position: STEP.done }
  );
}

function applicationsOf({ desired, route, handovers, writers }: State): ApplicationResource[] {
  const resources: (Resource | undefined)[] = [
    ...handovers.flatMap(({ from, to, volume }) => [
      claimInGit(desired, from),
      claimInGit(desired, to),
      volumeInGit(desired, volume),
    ]),
    ...writers,
    ...route.leaving,
  ];
  return unique(
    resources.flatMap((resource) => resource?.owner ?? []),
    ({ object }) => object,
  );
}

/** The move that gives the volumes of a route to their new claims. */
export function rebindingMove(rebinder: Rebinder): Move {
  const { command, title, concerns } = rebinder;
  // The last write removes the notes. The final report needs their contents, so they are remembered here.
  const seen = new Map<string, readonly string[]>();
  let lastSteps: Plan['steps'] | undefined;
  const plan = async (situation: Situation): Promise<Plan> => {
    const state = await stateOf(rebinder, situation);
    const { route, handovers, writers, desired } = state;
    const isDone = handovers.length === 0;
    const { position, due, expectsLag }: Position = isDone
      ? { position: STEP.done }
      : await (route.isSwitched ? afterSwitch(state) : beforeSwitch(state));
    if (!isDone) seen.set('', route.afterwards);
    for (const handover of handovers)
      seen.set(handover.volume.metadata.name, afterwardsOf(desired, handover));
    const steps = (lastSteps = (isDone && lastSteps) || stepsOf(route, writers));
    return {
      title,
      steps,
      position,
      due,
      applications: expectsLag ? [] : applicationsOf(state),
      permissions: permissionsOf(handovers, position),
      afterwards: [...seen.values()].flat(),
    };
  };
  return { command, concerns, plan };
}
