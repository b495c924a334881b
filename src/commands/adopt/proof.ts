import { driverOf } from '../../../charts/drivers/lookup';
import { formatPath, unlessEmpty, type Data, type Path } from '../../../core/data';
import { differences, type Difference } from '../../../core/differences';
import type { Finding } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Release } from '../../../core/model/release';
import { isApplication, isProject, type Resource } from '../../../core/model/resource';
import { configureCluster } from '../../load/config/cluster';
import { clusterFromText } from '../../load/config/cluster-files';
import type { Repository } from '../../load/config/repository';
import type { GeneratedCluster } from '../../generate/generate';
import { isMalformed } from '../../rules';
import { ADOPT_RULES } from '../../rules/tables/adopt';
import { literalSecret } from '../../rules/input/literal-secret';
import { synthesizeCluster } from '../../generate/synthesize';
import { clusterText, withDefaultsOff } from './cluster-file';
import type { ComponentParts } from './component';
import { describeDifference, lacking } from './differences';
import { draftCluster, type Draft, type RuledOut } from './draft';
import { effectiveForm, knownDefaults, PROJECT_RIGHTS } from './effective-form';
import { isGenerated } from './input';
import { cannotAdopt, findingAbout } from './left-behind';
import type { Selection } from './selection';

/** One adopted object beside what the cluster file makes of it. */
export interface ComparedObject {
  readonly input: Resource;
  readonly release?: Release;
  readonly generatedRelease?: Release;
  /** Why the cluster file does not give the object again. Empty when it does. */
  readonly faults: readonly string[];
  readonly holdsSecret?: boolean;
  readonly incidental: readonly Difference[];
  readonly dropped: readonly string[];
}

/** A draft as a cluster file, and what `stowage synth` makes of that. */
export interface Adoption extends Draft {
  readonly text: string;
  readonly generated: Cluster;
  readonly compared: readonly ComparedObject[];
}

/** Errors that are the cluster file's doing. The others describe what runs, and are reported as they are. */
const OWN_ERRORS = ['conflicting-value', 'kubelet-dir-unsupported', 'literal-secret', 'skipped-by-argocd'];

/** The generated object of the same kind and name. Its `target` would lack the name prefix. */
export function counterpart(input: Resource, generated: Cluster): Resource | undefined {
  return generated.written.find((resource) => resource.kind === input.kind && resource.name === input.name);
}

function compareObject(input: Resource, generated: Cluster, parts?: ComponentParts): ComparedObject {
  const [output, release] = [counterpart(input, generated), parts?.release];
  const made = release && generated.releases.find(({ application }) => application.name === input.name);
  if (!output || (release && !made))
    return { input, release, faults: ['it would not be generated'], incidental: [], dropped: [] };
  const before = effectiveForm(input, release);
  // Both sides are the same chart, whatever could be told of it on disk.
  const after = effectiveForm(output, made, release && knownDefaults(release));
  const isUpgrade = ({ path }: Difference): boolean => parts?.predatesRefresh === true && isRefresh(path);
  const essential = differences(before.essential, after.essential);
  const incidental = [...essential.filter(isUpgrade), ...differences(before.incidental, after.incidental)];
  const forbidden = [
    ...essential.filter((difference) => !isUpgrade(difference)),
    ...incidental.filter(narrowsRights),
  ];
  const faults = forbidden.map(describeDifference);
  return { input, release, generatedRelease: made, faults, incidental, dropped: before.dropped };
}

const isRefresh = (path: Path): boolean => formatPath(path) === 'sync.retry.refresh';

function narrowsRights({ path: [key], before, after }: Difference): boolean {
  return PROJECT_RIGHTS.includes(String(key)) && lacking(before, after).length > 0;
}

function compareDraft(draft: Draft, { cluster: generated, findings }: GeneratedCluster): ComparedObject[] {
  const errors = findings.filter((finding) => isMalformed(finding) || OWN_ERRORS.includes(finding.rule));
  const home = generated.facts.argocd.namespace;
  return draft.adopted.map((input) => {
    const { kind, object } = input;
    const parts = draft.components.find(
      (component) => component.release.application === input || component.project === input,
    );
    // A finding about the `project` key names the Application, but is mended by leaving the project `existing`.
    const own = errors.filter(({ target, message }) =>
      parts?.project && message.startsWith(`components.${parts.name}.project.`)
        ? kind === 'AppProject'
        : target === `${kind}/${parts?.name ?? input.name}`,
    );
    const compared = compareObject(input, generated, isApplication(input) ? parts : undefined);
    const faults = unlessEmpty(own)?.map(({ message }) => message.replace(/\.$/, '')) ?? [...compared.faults];
    const namespace = parts?.ownsNamespace ? undefined : compared.release?.namespace;
    if (generated.ofKind('Namespace').some(({ name }) => name === namespace))
      faults.push(`Stowage would take over the namespace ${namespace}`);
    if (parts && (object.metadata.namespace || home) !== home)
      faults.push(`it would move to the namespace ${home}`);
    const holdsSecret = own.some(({ rule }) => rule === literalSecret.id);
    return { ...compared, faults, holdsSecret, incidental: own.length > 0 ? [] : compared.incidental };
  });
}

/** Why a component cannot have the type of its chart. */
function typedFormFaults(parts: ComponentParts, compared: readonly ComparedObject[]): string[] {
  const { release, project, driver } = parts;
  if (driver !== driverOf(release)) return [];
  const targets = [release.target, project?.target, `Namespace/${release.namespace}`];
  return compared
    .filter(({ input }) => targets.includes(input.target))
    .flatMap(({ input, faults, incidental }) => [
      ...(input === release.application ? faults : []),
      // What Stowage wrote under `helm` must not gain what the typed form derives.
      ...incidental.filter(({ path }) => isGenerated(input) && !isRefresh(path)).map(describeDifference),
    ]);
}

function refusal({ input, faults, holdsSecret }: ComparedObject): Finding {
  const predicate = `would not come out of a cluster file unchanged: ${faults.join('; ')}.`;
  const secretHint = 'Put it in a Secret, refer to that by name, and adopt again.';
  if (holdsSecret) return findingAbout(literalSecret, input, predicate, secretHint);
  const hint = isProject(input) ? 'Keep its manifest: its component names it as `existing`.' : undefined;
  return cannotAdopt(input, predicate, hint);
}

function helmNotice({ release, driver }: ComponentParts, { typedForms }: RuledOut): Finding[] {
  const known = driverOf(release);
  if (known === undefined || known === driver) return [];
  const reasons = typedForms.get(release.target) ?? ['it could not hold a class with another provisioner'];
  const predicate = `is \`type: helm\`, because as ${known.type}: ${reasons.join('; ')}.`;
  return [
    findingAbout(
      ADOPT_RULES['adopted-as-helm'],
      release.application,
      predicate,
      'Nothing to do: it renders as before.',
    ),
  ];
}

/**
 * Drafts, synthesizes and compares until a draft gives its objects again. Each round rules out a typed form or an
 * object, so it ends. `head` holds the keys of the cluster file that do not depend on what is adopted.
 */
export function findProvenDraft(given: Selection, head: Data, file: string, repo: Repository): Adoption {
  const { defaults, tree, settings } = repo;
  const ruledOut: RuledOut = { objects: new Map(), typedForms: new Map() };
  for (;;) {
    const draft = draftCluster(given, ruledOut);
    const config = withDefaultsOff(defaults.data, { ...head, ...draft.config });
    const text = clusterText(config);
    const configured = configureCluster(
      clusterFromText(given.facts.name, file, text),
      defaults,
      tree,
      repo.drivers,
    );
    const synthesized = synthesizeCluster(configured, settings.repo);
    const compared = compareDraft(draft, synthesized);

    const mistyped = draft.components.filter((component) => typedFormFaults(component, compared).length > 0);
    for (const parts of mistyped)
      ruledOut.typedForms.set(parts.release.target, typedFormFaults(parts, compared));
    if (mistyped.length > 0) continue;

    // An Application that fails takes its classes and its project along, through no fault of theirs.
    const failed = compared.filter(({ faults }) => faults.length > 0);
    for (const comparedObject of unlessEmpty(failed.filter(({ release }) => release)) ?? failed)
      ruledOut.objects.set(comparedObject.input.target, refusal(comparedObject));
    if (failed.length > 0) continue;

    const notices = draft.components.flatMap((parts) => helmNotice(parts, ruledOut));
    const findings = [...draft.findings, ...ruledOut.objects.values(), ...notices];
    compared.push(
      ...given.stowageApplications.map((stowageApplication) =>
        compareObject(stowageApplication, synthesized.cluster),
      ),
    );
    return { ...draft, config, text, generated: synthesized.cluster, compared, findings };
  }
}
