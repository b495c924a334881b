import { getOwn } from '../data';
import { matchesGlob } from '../glob';
import { buildOptionsFor, forbidsDeletion, type ArgocdSettings } from './settings';

export const NO_RESTRICTOR = '--load-restrictor=LoadRestrictionsNone';

/** Something that an Application or a set needs of Argo CD's settings. */
export type Requirement = {
  /** What needs it, as the words that follow the Application's name in a message. */
  readonly cause: string;
} & (
  | { readonly type: 'build-option'; readonly value: string; readonly kustomizeVersion?: string }
  | { readonly type: 'tool'; readonly value: 'kustomize' | 'helm' }
  | { readonly type: 'kustomize-version' | 'namespace' | 'set-policy'; readonly value: string }
);

/** How the settings fall short of a requirement. */
export interface Shortfall {
  /** False if Git does not show the setting, and its default would not do. */
  readonly isCertain: boolean;
  /** What happens without the setting, and how to set it. */
  readonly effect: string;
  readonly remedy: string;
}

const FLAGS_WITH_VALUE =
  /^(-[eo]|--(env|helm-(api-versions|command|kube-version)|load-restrictor|mount|network-name|output|reorder))$/;
const SWITCHES =
  /^--(as-current-user|enable-(alpha-plugins|exec|helm|managedby-label|star)|helm-debug|network|stack-trace)$/;

/** Joins each flag with its value, and drops a value that only switches a flag on. */
function flagsIn(words: readonly string[]): string[] {
  const flags: string[] = [];
  for (const word of words)
    flags.push(
      FLAGS_WITH_VALUE.test(flags.at(-1) ?? '') ? `${flags.pop()}=${word}` : word.replace(/=true$/, ''),
    );
  return flags;
}

function isValidFlag(flag: string): boolean {
  const [name = '', value] = flag.split('=');
  if (name === '--load-restrictor') return /^LoadRestrictions(None|RootOnly)$/.test(value ?? '');
  return SWITCHES.test(name) || (FLAGS_WITH_VALUE.test(name) && value !== undefined);
}

const STOPS = 'Argo CD does not build it, and syncs nothing of it';

function ofTool(tool: string, { disabledTools, kustomize }: ArgocdSettings): Shortfall | undefined {
  if (disabledTools?.includes(`${tool}.enable`))
    return {
      isCertain: true,
      effect: `With ${tool}.enable off, Argo CD reads its folder as plain manifests, and prunes what those lack`,
      remedy: `Take ${tool}.enable out of argocd-cm`,
    };
  const invalid =
    tool === 'kustomize' && flagsIn(kustomize?.buildOptions ?? []).find((flag) => !isValidFlag(flag));
  if (!invalid) return undefined;
  // What follows a flag may be a secret.
  const shown = /^--[\w-]+/.exec(invalid)?.[0] ?? 'a word that is no flag';
  return {
    isCertain: true,
    effect: `Kustomize refuses ${shown} as kustomize.buildOptions has it, so ${STOPS}`,
    remedy: 'Spell the option as `kustomize build --help` shows it',
  };
}

/** A regular expression is not run, and counts as a match. */
const allowsNamespace = (patterns: readonly string[], namespace: string): boolean =>
  patterns.some((pattern) => pattern.startsWith('/') || matchesGlob(pattern, namespace));

/** Undefined if the settings meet the requirement. */
export function shortfallOf(requirement: Requirement, settings: ArgocdSettings): Shortfall | undefined {
  const { kustomize, namespace, applicationNamespaces, setPolicy } = settings;
  const { value } = requirement;
  switch (requirement.type) {
    case 'tool':
      return ofTool(value, settings);
    case 'build-option':
      if (kustomize && flagsIn(buildOptionsFor(kustomize, requirement.kustomizeVersion)).includes(value))
        return undefined;
      return {
        isCertain: kustomize !== undefined,
        effect: `Without ${value} in kustomize.buildOptions, ${STOPS}`,
        remedy: `Add ${value} to kustomize.buildOptions in argocd-cm`,
      };
    case 'kustomize-version':
      if (getOwn(kustomize?.versions, value)) return undefined;
      return {
        isCertain: kustomize !== undefined,
        effect: `Without kustomize.path.${value}, ${STOPS}`,
        remedy: `Install that version in the repo server, and set kustomize.path.${value} in argocd-cm`,
      };
    case 'namespace':
      if (value === namespace || allowsNamespace(applicationNamespaces ?? [], value)) return undefined;
      return {
        isCertain: namespace !== undefined && applicationNamespaces !== undefined,
        effect: 'Unless application.namespaces lists that namespace, Argo CD ignores it',
        remedy: `Add ${value} to application.namespaces in argocd-cmd-params-cm, and to the sourceNamespaces of the project`,
      };
    case 'set-policy':
      if (!setPolicy || setPolicy.allowsOverride || forbidsDeletion(setPolicy.policy)) return undefined;
      return {
        isCertain: true,
        effect: `The controller has the policy ${setPolicy.policy} and allows no other, so it deletes the Applications that the set no longer generates`,
        remedy: 'Set applicationsetcontroller.enable.policy.override to true in argocd-cmd-params-cm',
      };
  }
}
