import { firstMerge } from '../../../core/advice';
import { NO_RESTRICTOR, shortfallOf, type Shortfall } from '../../../core/argocd/requirements';
import { groupBy, unique } from '../../../core/data';
import type { Severity } from '../../../core/finding';
import type { Cluster, RequiredSetting } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { defineRule, type Risk } from '../../../core/model/rule';

type Unmet = RequiredSetting & Shortfall;

const keyOf = ({ type, value }: RequiredSetting): string => `${type} ${value}`;
const keyWithSubject = (requirement: RequiredSetting): string =>
  `${requirement.subject.target} ${keyOf(requirement)}`;

const unmetIn = ({ requirements, settings }: Cluster): Unmet[] =>
  unique(requirements, keyWithSubject).flatMap((requirement) => {
    const shortfall = shortfallOf(requirement, settings);
    return shortfall ? { ...requirement, ...shortfall } : [];
  });

const isHere = ({ subject }: RequiredSetting, { facts }: Cluster): boolean => subject.cluster === facts.name;

function describe(unmet: Unmet, severity: Severity): Risk {
  const { subject, cause, effect, remedy, isCertain, type, value } = unmet;
  const otherWay =
    value === NO_RESTRICTOR ? ' Or give the file a kustomization of its own, and list that folder.' : '';
  return {
    subject,
    // A policy that is ignored fails no sync, and a deletion that follows from it has its own finding.
    severity: type === 'set-policy' ? 'warning' : severity,
    states: [type, value],
    faults: [keyOf(unmet)],
    message: `${subject.target} ${cause}. ${effect}.${isCertain ? '' : ' Git does not show whether Argo CD has that setting.'}`,
    hint: `${remedy}${isCertain ? '' : ', unless that is done'}.${otherWay}`,
  };
}

function newlyUnmet({ before, after }: Comparison): Risk[] {
  const unmet = unmetIn(after).filter((requirement) => isHere(requirement, after));
  const old = unmet.length > 0 ? unmetIn(before) : [];
  // The base worked, so a setting that it needed is most likely made somewhere outside Git.
  const tolerated = new Set(old.map(keyOf));
  const oldFaults = new Set(old.filter(({ isCertain }) => isCertain).map(keyWithSubject));
  const unknown = unmet.filter((requirement) => !requirement.isCertain && !tolerated.has(keyOf(requirement)));
  return [
    ...unmet
      .filter((requirement) => requirement.isCertain && !oldFaults.has(keyWithSubject(requirement)))
      .map((requirement) => describe(requirement, tolerated.has(keyOf(requirement)) ? 'warning' : 'error')),
    ...Array.from(groupBy(unknown, keyOf).values(), ([first]) => describe(first, 'warning')),
  ];
}

function invalidFilter({ settings, applications, facts }: Cluster): Risk[] {
  const key = settings.filters?.invalidKey;
  const subject = applications.find(({ owner, generatedBy }) => !owner && !generatedBy) ?? applications[0];
  if (key === undefined || subject?.cluster !== facts.name) return [];
  const message = `Argo CD cannot parse ${key} in its settings, so it compares and syncs no Application, not even for a revert.`;
  const hint = 'Write it as a YAML list. In each entry, apiGroups, kinds and clusters are lists too.';
  return [{ subject, states: [key], message, hint }];
}

export const argocdSetting = defineRule('argocd-setting', 'check', {
  why: "An Application needs a setting that its Argo CD lacks: a build option or a version of Kustomize, a tool that is switched off, or a namespace in `application.namespaces`. Or Argo CD cannot parse a setting. In `diff` it is a warning if Git does not show the setting, or if the base already needed it. It is also a warning if the controller ignores a set's `applicationsSync`.",
  fix: `Do without the setting, or ${firstMerge('sets it')}.`,
  cluster: (cluster) => [
    ...unmetIn(cluster)
      .filter((requirement) => requirement.isCertain && isHere(requirement, cluster))
      .map((requirement) => describe(requirement, 'error')),
    ...invalidFilter(cluster),
  ],
  change: newlyUnmet,
});
