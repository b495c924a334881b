import { POD_SECURITY } from '../../../core/kubernetes/object';
import { violations } from '../../../core/kubernetes/pod-security';
import type { Cluster } from '../../../core/model/cluster';
import { defineRule } from '../../../core/model/rule';

/** `isSure` is false for the cluster's default on a namespace whose labels are set elsewhere. */
function levelOf(namespace: string, cluster: Cluster): { readonly level?: string; readonly isSure: boolean } {
  const declared = cluster.ofKind('Namespace').filter(({ name }) => name === namespace);
  const managed = cluster.applications.filter(
    (application) => application.destinationNamespace === namespace,
  );
  const level = [
    ...declared.map(({ object }) => object.metadata.labels?.[POD_SECURITY]),
    ...managed.map((application) => application.managedNamespaceMetadata?.labels[POD_SECURITY]),
  ].find(Boolean);
  return {
    level: level ?? (namespace === 'kube-system' ? undefined : cluster.facts.podSecurity),
    isSure: level !== undefined || declared.length > 0,
  };
}

export const podSecurity = defineRule('pod-security', 'check', {
  why: "The namespace's Pod Security level forbids the pods. The sync succeeds, and no pod is ever created.",
  fix: 'Label the namespace `pod-security.kubernetes.io/enforce: privileged`, or use another namespace.',
  cluster: (cluster) =>
    cluster.workloads.flatMap((workload) => {
      const { namespace = 'default' } = workload;
      const { level = 'privileged', isSure } = levelOf(namespace, cluster);
      const broken = violations(workload, level);
      if (broken.length === 0) return [];
      return {
        subject: workload,
        at: ['namespace'],
        severity: isSure ? 'error' : 'warning',
        faults: broken,
        message: `The namespace ${namespace} enforces ${level}${isSure ? '' : ' unless it has a label of its own'}, which forbids ${broken.join(', ')}. No pod would be created.`,
        hint: `Give the namespace the label ${POD_SECURITY}: ${violations(workload, 'baseline').length > 0 ? 'privileged' : 'baseline'}.`,
      };
    }),
});
