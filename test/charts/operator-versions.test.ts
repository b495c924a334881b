import { dataKindOf } from '../../systems';
import { withValue } from '../../core/data';
import * as kinds from '../rules/cases/operated';

const versionsOf = (object) => dataKindOf(object).versions(object);

test.each([
  ['cnpg', 'spec.imageName', 'registry.example.com:5000/postgresql:17.5@sha256:0a', 'postgres', '17.5'],
  ['cnpg', 'spec.imageCatalogRef.major', 17, 'postgres', '17'],
  ['zalando', 'spec.postgresql.version', '16', 'postgres', '16'],
  ['crunchy', 'spec.postgresVersion', 16, 'postgres', '16'],
  ['perconaPostgres', 'spec.postgresVersion', 16, 'postgres', '16'],
  ['pxc', 'spec.pxc.image', 'percona/percona-xtradb-cluster:8.0.42-33.1', 'mysql', '8.0.42-33.1'],
  ['mongodb', 'spec.image', 'percona/percona-server-mongodb:7.0.18-11', 'mongodb', '7.0.18-11'],
  ['elasticsearch', 'spec.version', '8.15.2', 'elasticsearch', '8.15.2'],
  ['mariadb', 'spec.image', 'mariadb:11.4', 'mariadb', '11.4'],
  ['rabbitmq', 'spec.image', 'rabbitmq:4.1-management', 'rabbitmq', '4.1-management'],
  [
    'minio',
    'spec.image',
    'minio/minio:RELEASE.2025-04-08T15-41-24Z',
    'minio',
    'RELEASE.2025-04-08T15-41-24Z',
  ],
])('%s has its version in %s', (name, field, value, program, version) => {
  expect(versionsOf(kinds[name])).toEqual([]);
  expect(versionsOf(withValue(kinds[name], field, value))).toMatchObject([{ program, version, field }]);
});
