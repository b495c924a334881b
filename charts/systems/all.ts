/* Every system, one line each. */
export { clickhouseOperator } from './clickhouse-operator';
export { cnpg } from './cnpg';
export { crunchyPostgres } from './crunchy-postgres';
export { eck } from './eck';
export { kubevirt } from './kubevirt';
export { mariadbOperator } from './mariadb-operator';
export { minioOperator } from './minio-operator';
export { percona } from './percona';
export { prometheusOperator } from './prometheus-operator';
export { rabbitmqOperator } from './rabbitmq-operator';
export { snapshots } from './snapshots';
export { strimzi } from './strimzi';
export { zalandoPostgres } from './zalando-postgres';
