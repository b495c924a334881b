import { textAt, type Data } from '../../core/data';

/** The name that a chart with Helm's usual helpers gives its objects. */
export function fullName(chart: string, releaseName: string, values: Data): string {
  const name = textAt(values, 'nameOverride') || chart;
  const derived = releaseName.includes(name) ? releaseName : `${releaseName}-${name}`;
  return (textAt(values, 'fullnameOverride') || derived).slice(0, 63).replace(/-$/, '');
}
