import { componentProps, DRIVERS } from '../../../charts/drivers';
import { clusterProps } from '../../../charts/props/cluster';
import { freeForm, group, optional } from '../../../charts/props/fields';
import { settingsProps } from '../../../charts/props/settings';
import type { Schema } from './coerce';

/** A schema that input is validated against. Its validator goes by its title. */
export interface NamedSchema extends Schema {
  readonly title: string;
}

const named = (title: string, schema: object): NamedSchema => ({ ...schema, title });

export const SETTINGS_SCHEMA = named(
  'settings',
  group('The settings of a Stowage repository.', settingsProps),
);

/** Components are checked one by one, each against the schema of its type. */
export const CLUSTER_SCHEMA = named(
  'cluster',
  group('One cluster.', {
    ...clusterProps,
    components: optional(
      freeForm('Components, by name. The name is also that of the Application and its release.'),
    ),
  }),
);

export const COMPONENT_SCHEMAS: ReadonlyMap<string, NamedSchema> = new Map(
  DRIVERS.map((driver) => [driver.type, named(driver.type, group(driver.summary, componentProps(driver)))]),
);

export const CLUSTER_WAIVER_SCHEMA = named('cluster-waiver', clusterProps.allow.items as object);
export const SETTINGS_WAIVER_SCHEMA = named('settings-waiver', settingsProps.allow.items as object);

export const ALL_SCHEMAS: readonly NamedSchema[] = [
  SETTINGS_SCHEMA,
  CLUSTER_SCHEMA,
  CLUSTER_WAIVER_SCHEMA,
  SETTINGS_WAIVER_SCHEMA,
  ...COMPONENT_SCHEMAS.values(),
];
