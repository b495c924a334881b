import { driverOf } from '../../../charts/drivers/lookup';
import { formatPath, isList, mapAt, unlessEmpty, valueAt, withValue, type Data } from '../../../core/data';
import { differences, Masker, type Difference } from '../../../core/differences';
import { finding, type Finding } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Release } from '../../../core/model/release';
import { isApplication, isProject, type Resource } from '../../../core/model/resource';
import { generateCluster, type GeneratedCluster } from '../../generate/generate';
import type { Repository } from '../../load/config/repository';
import { isMalformed } from '../../rules';
import { literalSecret } from '../../rules/input/literal-secret';
import { cancelDefaults, clusterText, configure, missingFrom } from './cluster-file';
import type { ComponentParts } from './component';
import { draftCluster, type Draft, type RuledOut } from './draft';
import { effectiveForm, knownDefaults, PROJECT_RIGHTS } from './effective-form';
import { sentenceAbout, cannotAdopt } from './findings';
import { isGenerated } from './input';
import type { Selection } from './select';

/** One object of the input, compared with what the cluster file generates for it. */
export interface ComparedObject {
  readonly input: Resource;
  readonly release?: Release;
  readonly generatedRelease?: Release;
  /** The reasons why the cluster file does not reproduce the object. It is empty when the file does. */
  readonly mismatches: readonly string[];
  readonly holdsSecret?: boolean;
  readonly incidental: readonly Difference[];
  readonly dropped: readonly string[];
}

/** A proven draft, its text, and what `stowage synth` generates from it. */
export interface Adoption extends Draft {
  readonly text: string;
  readonly generated: Cluster;
  readonly compared: readonly ComparedObject[];
}

/** The cluster file causes these errors. All others describe what runs, and are reported as they are. */
const FILE_ERRORS = ['conflicting-value', 'kubelet-dir-unsupported', 'literal-secret', 'skipped-by-argocd'];

const isRefresh = ({ path }: Difference): boolean => formatPath(path) === 'sync.retry.refresh';

function narrowsRights({ path: [key], before, after }: Difference): boolean {
  return PROJECT_RIGHTS.includes(String(key)) && missingFrom(before, after).length > 0;
}

/** Words a difference, as in `sync-options gains Prune=false`. */
export function describeDifference({ path, before, after }: Difference): string {
  const name = formatPath(path);
  const show = (value: unknown): string => new Masker().show(value, path);
  if (after === undefined) return `${name} is lost`;
  if (!isList(before) || !isList(after))
    return `${name} goes from ${before === undefined ? 'unset' : show(before)} to ${show(after)}`;
  const parts = Object.entries({ gains: missingFrom(after, before), loses: missingFrom(before, after) })
    .filter(([, items]) => items.length > 0)
    .map(([verb, items]) => `${verb} ${items.map(show).join(', ')}`);
  return `${name} ${parts.join(' and ') || 'changes its order'}`;
}

/** The generated object of the same kind and name. Its `target` lacks the name prefix, so that cannot be compared. */
export function counterpart(input: Resource, generated: Cluster): Resource | undefined {
  return generated.written.find((resource) => resource.kind === input.kind && resource.name === input.name);
}

function compareObject(input: Resource, generated: Cluster, parts?: ComponentParts): ComparedObject {
  const release = parts?.release;
  const output = counterpart(input, generated);
  const generatedRelease =
    release && generated.releases.find(({ application }) => application.name === input.name);
  if (!output || (release && !generatedRelease))
    return { input, release, mismatches: ['it would not be generated'], incidental: [], dropped: [] };
  const before = effectiveForm(input, release);
  // Both sides install the same chart, so both get the defaults that are known for the input.
  const after = effectiveForm(output, generatedRelease, release && knownDefaults(release));
  const essential = differences(before.essential, after.essential);
  const upgrades = parts?.predatesRefresh ? essential.filter(isRefresh) : [];
  const incidental = [...upgrades, ...differences(before.incidental, after.incidental)];
  const forbidden = essential.filter((difference) => !upgrades.includes(difference));
  const mismatches = [...forbidden, ...incidental.filter(narrowsRights)].map(describeDifference);
  return { input, release, generatedRelease, mismatches, incidental, dropped: before.dropped };
}

function compareDraft(draft: Draft, { cluster: generated, findings }: GeneratedCluster): ComparedObject[] {
  const fileErrors = findings.filter((error) => isMalformed(error) || FILE_ERRORS.includes(error.rule));
  const argocdNamespace = generated.facts.argocd.namespace;
  return draft.adopted.map((input) => {
    const parts = draft.components.find(
      ({ release, project }) => release.application === input || project === input,
    );
    // An error in the `project` key names the Application, but is mended by leaving the project `existing`.
    const errors = fileErrors.filter(({ target, message }) =>
      parts?.project && message.startsWith(`components.${parts.name}.project.`)
        ? isProject(input)
        : target === `${input.kind}/${parts?.name ?? input.name}`,
    );
    const compared = compareObject(input, generated, isApplication(input) ? parts : undefined);
    const messages = errors.map(({ message }) => message.replace(/\.$/, ''));
    const mismatches = unlessEmpty(messages) ?? [...compared.mismatches];
    const namespace = parts?.ownsNamespace ? undefined : compared.release?.namespace;
    if (generated.ofKind('Namespace').some(({ name }) => name === namespace))
      mismatches.push(`Stowage would take over the namespace ${namespace}`);
    if (parts && (input.object.metadata.namespace || argocdNamespace) !== argocdNamespace)
      mismatches.push(`it would move to the namespace ${argocdNamespace}`);
    const holdsSecret = errors.some(({ rule }) => rule === literalSecret.id);
    return { ...compared, mismatches, holdsSecret, incidental: errors.length > 0 ? [] : compared.incidental };
  });
}

function typedFormMismatches(parts: ComponentParts, compared: readonly ComparedObject[]): string[] {
  const { release, project, driver } = parts;
  if (driver !== driverOf(release)) return [];
  const targets = [release.target, project?.target, `Namespace/${release.namespace}`];
  return compared
    .filter(({ input }) => targets.includes(input.target))
    .flatMap(({ input, mismatches, incidental }) => [
      ...(input === release.application ? mismatches : []),
      // What Stowage wrote under `type: helm` must not gain what the typed form derives.
      ...incidental.filter((change) => isGenerated(input) && !isRefresh(change)).map(describeDifference),
    ]);
}

function refusal({ input, mismatches, holdsSecret }: ComparedObject): Finding {
  const predicate = `would not come out of a cluster file unchanged: ${mismatches.join('; ')}.`;
  const secretHint = 'Put it in a Secret, refer to that by name, and adopt again.';
  if (holdsSecret)
    return finding(literalSecret, input, { message: sentenceAbout(input, predicate), hint: secretHint });
  const hint = isProject(input) ? 'Keep its manifest: its component refers to it as `existing`.' : undefined;
  return cannotAdopt(input, predicate, hint);
}

/** Keeps the repository's defaults from adding anything to what runs. */
function withoutInherited(defaults: Data, config: Data): Data {
  const paths = ['namespaces', 'components'];
  if (valueAt(config, 'argocd.destination')) paths.push('argocd.destination');
  const cancel = (result: Data, path: string): Data =>
    withValue(result, path, unlessEmpty(cancelDefaults(mapAt(defaults, path), mapAt(config, path))));
  return paths.reduce(cancel, config);
}

/**
 * Drafts, synthesizes and compares until a draft reproduces its objects. Each round rules out a typed form or an
 * object, so the loop ends. `head` holds the keys of the cluster file that do not depend on what is adopted.
 */
export function findProvenDraft(selection: Selection, head: Data, repository: Repository): Adoption {
  const { defaults, settings } = repository;
  const ruledOut: RuledOut = { objects: new Map(), typedForms: new Map() };
  for (;;) {
    const draft = draftCluster(selection, ruledOut);
    const config = withoutInherited(defaults.data, { ...head, ...draft.config });
    const text = clusterText(config);
    const synthesized = generateCluster(configure(repository, selection.facts.name, text), settings.repo);
    const compared = compareDraft(draft, synthesized);

    const mistyped = draft.components.filter((parts) => typedFormMismatches(parts, compared).length > 0);
    for (const parts of mistyped)
      ruledOut.typedForms.set(parts.release.target, typedFormMismatches(parts, compared));
    if (mistyped.length > 0) continue;

    // Applications are ruled out first, because a class or a project may fail only through its Application.
    const failed = compared.filter(({ mismatches }) => mismatches.length > 0);
    for (const object of unlessEmpty(failed.filter(({ release }) => release)) ?? failed)
      ruledOut.objects.set(object.input.target, refusal(object));
    if (failed.length > 0) continue;

    const generated = synthesized.cluster;

    for (const application of selection.stowageApplications)
      compared.push(compareObject(application, generated));
    return { ...draft, config, text, generated, compared };
  }
}
