import { driverOf } from '../../../charts/drivers/lookup';
import type { Data } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import type { Repository } from '../../load/config/repository';
import type { WrittenResource } from '../../load/manifests/documents';
import { legacyFinding } from '../../rules/legacy';
import { clusterText, overDefaults } from './cluster-text';
import { describe } from './differences';
import { draftCluster, type Draft, type DraftInput } from './draft';
import { notAdopted } from './notes';
import { isGenerated } from './own-objects';
import { prove, type Comparison, type Proof } from './proof';

export interface Adoption extends Proof {
  readonly config: Data;
  readonly text: string;
  readonly draft: Draft;
  /** What the proofs ruled out, and why. */
  readonly findings: readonly Finding[];
}

function refusal({ input, faults, holdsSecret }: Comparison): Finding {
  const message = `A cluster file cannot give it unchanged: ${faults.join('; ')}.`;
  const hint = 'Put it in a Secret, refer to that by name, and adopt again.';
  if (holdsSecret) return legacyFinding('literal-secret', input, { message, hint });
  const isProject = input.object.kind === 'AppProject';
  return notAdopted(
    input,
    message,
    isProject ? 'Keep its manifest: its component names it as `existing`.' : undefined,
  );
}

/** The typed components that fail the proof, each with the reasons. */
function failedTypes({ components }: Draft, { comparisons }: Proof): [WrittenResource, string[]][] {
  return components
    .filter(({ driver, release }) => driver === driverOf(release))
    .map(({ application, project, release }): [WrittenResource, string[]] => {
      const isPart = ({ input }: Comparison): boolean =>
        input === application || input === project || input.target === `Namespace/${release.namespace}`;
      const reasons = comparisons.filter(isPart).flatMap(({ input, faults, incidental }) => [
        ...(input === application ? faults : []),
        // What Stowage wrote under `helm` must not gain what the typed form derives.
        ...(isGenerated(input) ? incidental.map((one) => describe(one) || 'a list changes its order') : []),
      ]);
      return [application, reasons];
    })
    .filter(([, reasons]) => reasons.length > 0);
}

/**
 * Drafts and proves until a draft passes. Each round rules out a typed form or an object, so it ends.
 * `head` holds the keys of the cluster file that do not depend on what is adopted.
 */
export function converge(
  input: Omit<DraftInput, 'refused' | 'untyped'>,
  head: Data,
  file: string,
  repository: Repository,
): Adoption {
  const refused = new Map<WrittenResource, Finding>();
  const untyped = new Map<WrittenResource, readonly string[]>();
  for (;;) {
    const draft = draftCluster({ ...input, refused, untyped });
    const config = overDefaults(repository.defaults.data, { ...head, ...draft.config });
    const text = clusterText(config);
    const proof = prove(text, file, input.facts.name, draft, repository);
    const types = failedTypes(draft, proof);
    for (const [application, reasons] of types) untyped.set(application, reasons);
    if (types.length > 0) continue;

    // An Application that fails takes its classes and its project along, through no fault of theirs.
    const failed = proof.comparisons.filter(({ faults }) => faults.length > 0);
    const applications = failed.filter(({ release }) => release);
    for (const one of applications.length > 0 ? applications : failed) refused.set(one.input, refusal(one));
    if (failed.length > 0) continue;

    const asHelm = draft.components.flatMap(({ application, release, driver }) => {
      if (driverOf(release) === undefined || driverOf(release) === driver) return [];
      const reasons = untyped.get(application) ?? ['it could not hold a class with another provisioner'];
      const message = `It is \`type: helm\`, because as ${driverOf(release)?.type}: ${reasons.join('; ')}.`;
      return legacyFinding('adopted-as-helm', application, {
        message,
        hint: 'Nothing to do: it renders as before.',
      });
    });
    return { ...proof, config, text, draft, findings: [...refused.values(), ...asHelm] };
  }
}
