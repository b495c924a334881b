import { IN_CLUSTER } from '../../../core/argocd/names';
import { STAND_IN, STAND_IN_VALUE, standInCluster } from '../../../core/argocd/stand-in';
import { canonical, compareText, getOwn, unique } from '../../../core/data';
import type { StringMap } from '../../../core/kubernetes/object';
import { meets, type LabelSelector, type Requirement } from '../../../core/kubernetes/selectors';
import { sha256 } from '../helm/cache';

export const LABELS = 'metadata.labels.';
export const ANNOTATIONS = 'metadata.annotations.';
export const SECRET_TYPE = 'argocd.argoproj.io/secret-type';

/** The parameter that ties a row of parameters to its stand-in. No template reads it. */
export const STAND_IN_PARAMETER = 'stowage-stand-in';

/** A cluster that may exist. The keys are those of its parameters: `name`, `server`, `metadata.labels.env`, and so on. */
export interface StandIn {
  readonly name: string;
  /** The name of its model, which also identifies it. */
  readonly cluster: string;
  readonly known: StringMap;
  /** All that is known of its other parameters. */
  readonly requirements: readonly Requirement[];
  /** Set if Git shows the labels of its Secret, so that it has no label besides the known ones. */
  readonly hasAllLabels?: boolean;
}

/** `nameNormalized` counts as the name. Undefined for a parameter that does not describe a cluster. */
export function clusterKeyOf(parameter: string): string | undefined {
  if (parameter === 'nameNormalized') return 'name';
  return /^(name|server|metadata\.(labels|annotations)\..+)$/.test(parameter) ? parameter : undefined;
}

/** What a selector asks of a cluster. `prefix` turns the keys of a label selector into parameters. */
export function requirementsOf(selector: LabelSelector, prefix = ''): Requirement[] {
  const labels = Object.entries(selector?.matchLabels ?? {});
  return [
    ...labels.map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...(selector?.matchExpressions ?? []),
  ].flatMap(({ key: written, operator, values }) => {
    const key = clusterKeyOf(prefix + written);
    const isAlwaysMet = key === LABELS + SECRET_TYPE && (operator === 'Exists' || values.includes('cluster'));
    return key === undefined || isAlwaysMet ? [] : { key, operator, values: values.toSorted(compareText) };
  });
}

function implies(given: Requirement, asked: Requirement): boolean {
  if (given.key !== asked.key) return false;
  if (given.operator === 'In') return given.values.every((value) => meets(asked, { [asked.key]: value }));
  if (given.operator === 'DoesNotExist') return meets(asked, {});
  return given.operator === asked.operator && asked.values.every((value) => given.values.includes(value));
}

/** Whether a stand-in is certain to be selected. One that may or may not be is left out, as a real cluster could be. */
export function isSelected(standIn: StandIn, requirements: readonly Requirement[]): boolean {
  const { known, hasAllLabels } = standIn;
  return requirements.every((asked) =>
    Object.hasOwn(known, asked.key) || (hasAllLabels && asked.key.startsWith(LABELS))
      ? meets(asked, known)
      : standIn.requirements.some((given) => implies(given, asked)),
  );
}

function described({ key, operator, values }: Requirement): string {
  const label = key.replace(LABELS, '');
  if (values.length === 0) return operator === 'Exists' ? label : `!${label}`;
  return `${label}${operator === 'In' ? '=' : '!='}${values.join('|')}`;
}

/** The stand-in with these parameters. Undefined if they contradict the requirements. */
export function standInWith(known: StringMap, requirements: readonly Requirement[]): StandIn | undefined {
  if (requirements.some((asked) => Object.hasOwn(known, asked.key) && !meets(asked, known))) return undefined;
  const open = requirements.filter(({ key }) => !Object.hasOwn(known, key));
  const fixed = Object.entries(known).map(([key, value]) => ({ key, operator: 'In', values: [value] }));
  // A named cluster is the same one for every set with this selector, whichever of its labels the set reads.
  const identifying = known.name === undefined ? [...open, ...fixed] : requirements;
  const terms = identifying.filter(({ key }) => known.name === undefined || key !== 'name').map(described);
  const selector = unique(terms).sort(compareText).join(', ');
  const name = known.name ?? (selector ? `${STAND_IN}-${sha256(selector).slice(0, 4)}` : STAND_IN);
  return { name, cluster: standInCluster(name, selector), known, requirements: open };
}

/** A selector with many `In` lists gets no more stand-ins than this. */
const MAX_VARIANTS = 16;

/** One variant for each value of an `In` list. A named cluster cannot have several, so only its name is varied. */
export function variantsOf(known: StringMap, requirements: readonly Requirement[]): StringMap[] {
  const lists = requirements.filter(({ operator }) => operator === 'In');
  const nameFirst = lists.toSorted((a, b) => Number(b.key === 'name') - Number(a.key === 'name'));
  return nameFirst.reduce<StringMap[]>(
    (variants, { key, values }) =>
      variants.flatMap<StringMap>((variant) => {
        const isOpen = variant.name !== undefined || variants.length > MAX_VARIANTS;
        if (Object.hasOwn(variant, key) || (isOpen && values.length > 1)) return variant;
        return values.map((value) => ({ ...variant, [key]: value }));
      }),
    [known],
  );
}

const FIELD = String.raw`(labels|annotations)`;
const READ_KEYS = [
  new RegExp(String.raw`metadata\.${FIELD}\.([\w./-]*\w)`, 'g'),
  // As in `index .metadata.labels "env"` and `dig "labels" "env" "" .metadata`.
  new RegExp(String.raw`\b${FIELD}(?:\\")?\)? +(?:\\"|\x60)([\w./-]+)`, 'g'),
];

/** The labels and annotations of a cluster that the templates in a value read. */
export function keysReadBy(value: unknown): string[] {
  const actions = (canonical(value ?? null).match(/\{\{[^{}]*\}\}/g) ?? []).join('\n');
  const matches = READ_KEYS.flatMap((pattern) => [...actions.matchAll(pattern)]);
  return unique(matches.map(([, field, key]) => `metadata.${field}.${key}`));
}

/** The names and labels that the templates in a value test for, as in `if eq .metadata.labels.env "prod"`. */
export function valuesTestedBy(value: unknown): StringMap[] {
  const tests = [...canonical(value).matchAll(/\b(?:eq|ne) ((?:\([^()]*\)|[^()}|])*)/g)];
  return tests.flatMap(([, operands = '']) => {
    const plain = operands.replaceAll('\\"', '"');
    const [key = /(^| )\$?\.name(Normalized)?\b/.test(plain) ? 'name' : undefined] = keysReadBy(
      `{{${plain}}}`,
    );
    const texts = [...plain.replace(/\([^()]*\)/g, '').matchAll(/"([\w.-]+)"/g)];
    return key === undefined ? [] : texts.map(([, text = '']) => ({ [key]: text }));
  });
}

/** Values for the labels and annotations whose key tells their form. */
const PLAUSIBLE: readonly (readonly [RegExp, string])[] = [
  [/base[-_]?path$/i, ''],
  [/(replicas|count)$/i, '1'],
  [/(storage|disk|volume)[-_]?size$/i, '1Gi'],
  [/[./_-]enabled?(?![a-z])/i, 'true'],
];

export const plausibleValue = (key: string): string | undefined =>
  PLAUSIBLE.find(([pattern]) => pattern.test(key))?.[1];

/** The parameters of a stand-in, with a value for each of the `keys` that a template reads. */
export function valuesOf(
  standIn: StandIn,
  keys: readonly string[],
  guess: (key: string) => string | undefined,
): StringMap {
  const { name, known, requirements, hasAllLabels } = standIn;
  const present = requirements.filter(({ operator }) => operator === 'In' || operator === 'Exists');
  const guessed = [...(hasAllLabels ? [] : keys), ...present.map(({ key }) => key)].flatMap((key) => {
    const given = requirements.filter((requirement) => requirement.key === key);
    const candidates = [guess(key) ?? [], given.flatMap(({ values }) => values), STAND_IN_VALUE].flat();
    const value = candidates.find((text) => given.every((asked) => meets(asked, { [key]: text })));
    return value === undefined ? [] : [[key, value] as const];
  });
  const server = name === IN_CLUSTER.name ? IN_CLUSTER.server : `https://${name}.${STAND_IN}.invalid`;
  return {
    [LABELS + SECRET_TYPE]: 'cluster',
    ...Object.fromEntries(guessed),
    name,
    server: getOwn(Object.fromEntries(guessed), 'server') ?? server,
    ...known,
  };
}
