import { forEachScalar, mapsAt, textsAt, valueAt, type Path } from '../../../core/data';
import { matchesGlob } from '../../../core/glob';
import type { FieldChange } from '../../../systems/common/references';
import type { ObjectChange } from '../move';
import type { Subject } from './subject';

/** `$$` is matched too, since it escapes the sign. */
const NAME_VARIABLE = /\$\$|\$\{ARGOCD_APP_NAME\}|\$ARGOCD_APP_NAME(?!\w)/g;

/** The fields of a source in which Argo CD fills in its build environment. */
const WITH_VARIABLES = [
  ...['helm.parameters', 'helm.fileParameters', 'helm.valueFiles'],
  ...['kustomize.commonLabels', 'kustomize.images', 'directory.jsonnet', 'plugin.env'],
];

function takesVariables(path: Path, source: unknown): boolean {
  const field = path.slice(0, 2).join('.');
  if (field !== 'kustomize.commonAnnotations') return WITH_VARIABLES.includes(field);
  return valueAt(source, 'kustomize.commonAnnotationsEnvsubst') === true;
}

/** The release names that default to the Application's name. */
export function releasePins({ application, desired, from }: Subject): FieldChange[] {
  return desired.releases
    .filter((release) => release.application.object === application.object)
    .filter(({ isInflated, source }) => !isInflated && source.helm.releaseName === '')
    .map(({ source }) => ({ path: [...source.at, 'helm', 'releaseName'], value: from }));
}

/** The fields that have `$ARGOCD_APP_NAME`, with the old name in its place. */
export function variablePins({ application, from }: Subject): FieldChange[] {
  const pins: FieldChange[] = [];
  for (const { written, at } of application.sources)
    forEachScalar(written, (text, path) => {
      if (typeof text !== 'string' || !takesVariables(path, written)) return;
      const value = text.replace(NAME_VARIABLE, (found) =>
        found === '$$' ? found : (application.instanceName ?? from),
      );
      if (value !== text) pins.push({ path: [...at, ...path], value });
    });
  return pins;
}

/** Edits the project, so that its sync windows and roles apply to the new name. */
export function projectChanges({ application, desired, from, to }: Subject): ObjectChange[] {
  const project = desired.projects.find(({ name }) => name === application.project);
  if (!project) return [];
  const windows = mapsAt(project.object, 'spec.syncWindows').flatMap((window, index) => {
    const globs = textsAt(window, 'applications');
    const covers = (name: string): boolean => globs.some((glob) => matchesGlob(glob, name));
    const value = [...globs.filter((glob) => glob !== from), to];
    return covers(from) && !covers(to) ? { path: ['spec', 'syncWindows', index, 'applications'], value } : [];
  });
  const renamed = (field: string): string =>
    field.trim().startsWith(`${project.name}/`) && field.trim().endsWith(`/${from}`)
      ? field.trimEnd().slice(0, -from.length) + to
      : field;
  const policies = mapsAt(project.object, 'spec.roles').flatMap((role, roleIndex) =>
    textsAt(role, 'policies').flatMap((policy, index) => {
      const path = ['spec', 'roles', roleIndex, 'policies', index];
      const value = policy.split(',').map(renamed).join(',');
      return value === policy ? [] : { path, value };
    }),
  );
  const fields = [...windows, ...policies];
  return fields.length > 0 ? [{ action: 'edit', resource: project, fields }] : [];
}
