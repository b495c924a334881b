import type { RuleDoc } from './rule-doc';

/** Rules that need the charts. */
export const CHECK_RULES = {
  'dead-value': {
    severity: 'error',
    why:
      'The chart renders the same when the value is removed and when it is changed, so the value does nothing. It is ' +
      "an error when the chart does not know the key, or for a driver's known pitfall. Otherwise, as for a key of a " +
      'feature that is switched off, it is a warning.',
    fix: 'Use the suggested key, switch the feature on, or remove the value.',
  },
  'render-failed': {
    severity: 'error',
    why: 'Helm cannot render the chart with these values, so Argo CD cannot either.',
    fix: "The finding quotes Helm's reason.",
  },
  'project-denied': {
    severity: 'error',
    why: 'The AppProject does not allow a repository, destination, namespace or kind that the Application needs. The sync would fail.',
    fix: 'Add the lines in the finding to the project.',
  },
  'sync-refused': {
    severity: 'error',
    why:
      'Argo CD cannot apply the object, so the change does not land: it is too large for a client-side apply, its sync ' +
      'options exclude each other, or its project is in the way. `diff` reports this too.',
    fix: 'The finding names the sync option, or the change to merge first.',
  },
  'unstable-name': {
    severity: 'error',
    why:
      "An object's name, namespace or presence depends on the clock or on chance. Argo CD renders a chart anew at least " +
      'daily, prunes the old object and makes another: a claim then starts empty. `diff` reports this too.',
    fix: "Set the name in the chart's values, or switch the object off and bring your own.",
  },
  'host-port-clash': {
    severity: 'error',
    why:
      'Two pods can land on one host and want the same port there. The scheduler sees only declared ports, not those ' +
      'of probes and arguments. It is a warning when no port is known, or when the pods select different nodes.',
    fix: 'Keep the pods apart with required anti-affinity, or move a port.',
  },
  'missing-provisioner': {
    severity: 'error',
    why:
      "Nothing in the cluster provides the class's provisioner, so its claims stay Pending. In somebody's manifests " +
      'it is a warning, since the driver may be installed elsewhere.',
    fix: 'Correct the name or add the driver. For one that is installed in another way, waive this.',
  },
  'multiple-owners': {
    severity: 'error',
    why: 'Two Applications sync one object. They undo each other, and removing either deletes it.',
    fix: 'Switch the object off in one chart. For a namespace that a chart makes, set `managed: false`.',
  },
  'kubelet-dir-mismatch': {
    severity: 'error',
    why: 'A node pod mounts volumes where the kubelet does not look. Pods start, and write to the root disk of their node.',
    fix: "Give the chart the cluster's kubelet directory, or correct `kubeletDir`.",
  },
  'pod-security': {
    severity: 'error',
    why: "The namespace's Pod Security level forbids the pods. The sync succeeds, and no pod is ever created.",
    fix: 'Label the namespace `pod-security.kubernetes.io/enforce: privileged`, or use another namespace.',
  },
  'exponent-number': {
    severity: 'error',
    why:
      'Helm reads numbers in values as floats, and a template prints one of a million or more as `1e+06`. It is a ' +
      "warning when the number is one of the chart's defaults.",
    fix: 'Quote the number.',
  },
  'chart-changed': {
    severity: 'error',
    why: 'The content of a pinned chart version is not what `stowage.lock` recorded. Argo CD would deploy it unreviewed.',
    fix: 'Find out what changed, then run `stowage lock`.',
  },
  'not-locked': {
    severity: 'info',
    why:
      '`stowage.lock` has no digest for the chart, so a change to its content would go unnoticed. It is a warning ' +
      'when there is a digest that could not be compared with what is published.',
    fix: 'Run `stowage lock` and commit the file.',
  },
} as const satisfies Record<string, RuleDoc>;
