import { mapsAt, textAt, valueAt } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import type { Release } from '../../../core/release';
import { isApplication } from '../../../core/resource';
import { withoutUrlCredentials } from '../../../core/secrets';
import type { Checkout } from '../../load/manifests/checkout';
import type { WrittenResource } from '../../load/manifests/documents';
import { releasesOf } from '../../load/manifests/releases';
import { leftInPlace, notAdopted } from './notes';
import { clusterOf } from './placement';
import { withoutBlanks } from './props';

/** An Application that installs one chart. */
export interface ChartApplication {
  readonly application: WrittenResource;
  readonly release: Release;
}

/** Fields that change what the chart renders, and that a component has no place for. */
const RENDER_FIELDS = ['kubeVersion', 'apiVersions'];

/** From here on, a template prints a number from a values file as 1e+06, and one from a parameter in full. */
const EXPONENT_FORM = 1_000_000;

function valuesObjection(release: Release): Finding | undefined {
  const { obstacle, chartValueFiles, integerParameters, values, source } = release;
  if (obstacle !== undefined) {
    const hint =
      'Run adopt on a checkout that has its values files, or move the values into the Application.';
    return notAdopted(release, `Its values are not all known. ${withoutUrlCredentials(obstacle)}`, hint);
  }
  // The chart's values.yaml counts whether it is named or not.
  const file = chartValueFiles.find((name, index) => index > 0 || !/^(\.\/)?values\.yaml$/.test(name));
  if (file !== undefined) {
    const message = `It takes ${file} from inside the chart, and a component has only inline values.`;
    return notAdopted(release, message, "Copy that file's values into the Application, and adopt again.");
  }
  const large = integerParameters.find(
    ({ path }) => Math.abs(Number(valueAt(values, path))) >= EXPONENT_FORM,
  );
  if (large !== undefined) {
    const message = `The parameter ${large.name} is a large integer, which a chart may print as 1e+06 once it is a value.`;
    return notAdopted(
      release,
      message,
      'Give it forceString: true, or move it to the values, and adopt again.',
    );
  }
  const field = RENDER_FIELDS.find((key) => withoutBlanks(valueAt(source, ['helm', key])));
  return field === undefined
    ? undefined
    : notAdopted(
        release,
        `It sets helm.${field}, which changes what the chart renders and no component has.`,
      );
}

function shapeObjection({ application, release }: ChartApplication): Finding | undefined {
  const { object } = application;
  const namespace = textAt(object, 'spec.destination.namespace') ?? '';
  const identity = [
    object.metadata.name,
    release.address.repo,
    release.revision,
    namespace,
    clusterOf(application),
  ];
  if (identity.some((text) => /\{\{|\$\{/.test(text)))
    return notAdopted(application, 'It is a template.', 'Render it and pipe the result in.');
  if (clusterOf(application) === '' || namespace === '') {
    const message = 'Its destination lacks a cluster or a namespace, and a component has both.';
    return notAdopted(application, message, 'Name those that it runs in, and adopt again.');
  }
  if (release.namespace !== namespace)
    return notAdopted(
      application,
      "Its helm.namespace is not its destination's, and a component has only one.",
    );
  return undefined;
}

/** The Application with its release, or why no component can stand for it. */
export function readApplication(
  application: WrittenResource,
  checkout: Checkout,
): ChartApplication | Finding {
  const set = mapsAt(application.object, 'metadata.ownerReferences').find(
    ({ kind }) => kind === 'ApplicationSet',
  );
  if (set) {
    const message = `The ApplicationSet ${textAt(set, 'name')} makes it, and would undo every change.`;
    return notAdopted(application, message, 'Delete the set with --cascade=orphan, and adopt again.');
  }
  const [release] = isApplication(application) ? releasesOf(application, checkout) : [];
  if (release === undefined)
    return leftInPlace(application, 'It names no Helm chart, and a component is one chart.');
  // A source with only a `ref` lends values files, and deploys nothing.
  const deploying = release.application.sources.filter(
    (source) => !source.ref || source.path || source.chart,
  );
  if (deploying.length > 1) {
    const message = `It deploys ${deploying.length} sources. A component has one, so the objects of the others would be pruned.`;
    return notAdopted(
      application,
      message,
      'Give the other sources an Application of their own, and adopt again.',
    );
  }
  return shapeObjection({ application, release }) ?? valuesObjection(release) ?? { application, release };
}
