import { unique, valueAt } from '../../../core/data';
import { isSameStore } from '../../../core/kubernetes/mounts';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { defineRule } from '../../../core/model/rule';
import type { LayoutRisk, Servers } from '../../../systems/common/layout';
import { containerChangesOf, type ContainerChange } from '../containers/changes';
import { dataMountsOf, isInit, isJob, type Instance } from '../containers/instance';

function serversOf({ workload: { object, name, replicas }, launch }: Instance): Servers {
  const hasMembers = asStatefulSet(object)?.hasClaims && valueAt(object, 'spec.replicas') !== undefined;
  return { launch, name, members: hasMembers ? replicas : undefined };
}

/** A new subPath starts empty, so there is no stored layout to keep. */
function keepsVolume({ before, after }: ContainerChange): boolean {
  const [oldPlace, newPlace] = [before.folders[0]?.place, after.folders[0]?.place];
  const oldMounts = dataMountsOf(before).filter(({ volume }) => !oldPlace || volume === oldPlace.volume);
  const newMounts = dataMountsOf(after).filter(({ volume }) => !newPlace || volume === newPlace.volume);
  return oldMounts.some((a) => newMounts.some((b) => isSameStore(a, b) && a.path === b.path));
}

function layoutRisk(change: ContainerChange, today: string): LayoutRisk | undefined {
  const { before, after } = change;
  if (!after.program?.layout || !before.program || isInit(after) || isJob(after.workload)) return undefined;
  if (before.program !== after.program && !after.program.replaces?.includes(before.program.name))
    return undefined;
  const step = {
    before: serversOf(before),
    after: serversOf(after),
    today,
    keepsVolume: keepsVolume(change),
  };
  return after.program.layout.map((limit) => limit(step)).find(Boolean);
}

export const layoutChanged = defineRule('layout-changed', 'diff', {
  why: "A program gets members or settings that do not fit its stored data: a MinIO pool changes its size, shards or voting members leave, Loki's schema is changed for a period that has already begun, Redis switches its append-only file, or a setting changes that was fixed at the first start. It is an error where the server refuses to start, and a warning where the data may have been prepared by hand.",
  fix: 'Keep the layout, or move the data with the tools of the program before the merge.',
  change(comparison) {
    const today = new Date().toISOString().slice(0, 10);
    const risks = containerChangesOf(comparison).flatMap((change) => {
      const risk = layoutRisk(change, today);
      if (!risk) return [];
      const { workload, program } = change.after;
      return {
        subject: workload,
        states: [program?.name, ...risk.states],
        severity: risk.severity,
        // A scale-down that deletes claims has its own finding.
        supersededBy: risk.severity === 'warning' ? ['object-removed'] : [],
        message: `In ${workload.target}, ${program?.name} ${risk.event}. ${risk.effect}`,
        hint: risk.safeWay,
      };
    });
    // The workloads of one installation share its settings, and take the step together.
    return unique(risks, ({ subject, states }) =>
      JSON.stringify([subject.owner?.target, subject.namespace, states]),
    );
  },
});
