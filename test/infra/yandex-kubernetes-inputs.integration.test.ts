import { describeValidations } from './validation';

const oneZone = (cidr: string) => ({ zones: { 'ru-central1-a': cidr } });
const threeZones = (a: string, b: string, d: string) => ({
  zones: { 'ru-central1-a': a, 'ru-central1-b': b, 'ru-central1-d': d },
});
const masterWindows = (...changes: object[]) => ({
  maintenance_windows: {
    master: changes.map((change) => ({ day: 'monday', start_time: '04:00', duration: '2h', ...change })),
  },
});
const deployPolicy = (expansion: number | null, unavailable: number) => ({
  node_deploy_policy: { max_expansion: expansion, max_unavailable: unavailable },
});
const sshKey = (user: string, key: string) => ({ node_ssh: { user, public_key: key } });

describeValidations('yandex-kubernetes', {
  required: { folder_id: 'b1gexample', kubernetes_version: '1.34', api_allowed_cidrs: ['203.0.113.0/24'] },
  accepted: [
    { name: 'a'.repeat(52) },
    { name: 'a'.repeat(50), name_suffix: '1' },
    { node_kubernetes_version: '1.32' },
    { api_allowed_cidrs: ['0.0.0.0/0'] },
    { cluster_roles: ['k8s.clusters.agent'], master_public_ip: false },
    threeZones('10.0.0.0/16', '10.1.0.0/28', '172.31.255.0/24'),
    { pod_cidr: '10.0.4.0/22', service_cidr: '10.0.0.0/24' },
    { pod_cidr: '10.208.0.0/24', node_pod_prefix_length: 26 },
    { node_disk_gb: 186 },
    { node_disk_type: 'network-hdd', node_disk_gb: 64 },
    { node_disk_type: 'network-ssd', node_disk_gb: 4096 },
    deployPolicy(100, 0),
    masterWindows({ day: null, start_time: '23:59:59', duration: '24h' }),
    masterWindows({ day: 'MONDAY', duration: '60m' }, { day: 'sunday' }),
  ],
  refused: [
    [{ folder_id: 'my-folder' }, "a folder's id"],
    [{ name: 'Main' }, 'name must be up to 52'],
    [{ name: 'main-' }, 'name must be up to 52'],
    [{ name: 'a'.repeat(53) }, 'name must be up to 52'],
    [{ name_suffix: '-test' }, 'name_suffix must be lower-case'],
    [{ name: 'a'.repeat(50), name_suffix: 'ab' }, 'together must fit in 52'],
    [{ description: 'a'.repeat(257) }, 'must fit in 256'],
    [{ labels: { Team: 'storage' } }, 'labels must have'],
    [{ labels: { team: 'Storage' } }, 'labels must have'],
    [{ kubernetes_version: '1.34.1' }, 'a quoted minor version'],
    // What an unquoted 1.30 becomes.
    [{ kubernetes_version: 1.3 }, 'a quoted minor version'],
    [{ release_channel: 'rapid' }, 'RAPID, REGULAR or STABLE'],

    [{ cluster_roles: ['vpc.publicAdmin'] }, 'must include k8s.clusters.agent'],
    [{ cluster_roles: ['k8s.clusters.agent'] }, 'must include vpc.publicAdmin'],
    [
      { cluster_roles: ['k8s.clusters.agent'], master_public_ip: false, node_public_ip: true },
      'must include vpc.publicAdmin',
    ],
    [{ kms_algorithm: 'RSA_2048' }, 'kms_algorithm must be'],
    [{ kms_rotation_period: '365d' }, 'whole number of hours'],

    [{ zones: {} }, 'one zone or three'],
    [{ zones: { 'ru-central1-a': '10.0.1.0/24', 'ru-central1-b': '10.0.2.0/24' } }, 'one zone or three'],
    [{ zones: { 'ru-central1-c': '10.0.1.0/24' } }, 'zones may only name'],
    [oneZone('10.0.1.0'), 'from /16 to /28'],
    [oneZone('10.0.1.5/24'), 'from /16 to /28'],
    [oneZone('10.0.0.0/15'), 'from /16 to /28'],
    [oneZone('10.0.1.0/29'), 'from /16 to /28'],
    [oneZone('172.32.0.0/24'), 'a private IPv4 range'],
    [threeZones('10.0.1.0/24', '10.0.2.0/24', '10.0.1.0/24'), 'do not overlap each other'],
    [threeZones('10.0.1.0/24', '10.0.0.0/16', '10.1.0.0/24'), 'do not overlap each other'],
    [{ pod_cidr: '192.168.0.0/13' }, 'pod_cidr must be a private'],
    [{ pod_cidr: '10.208.0.1/16' }, 'pod_cidr must be a private'],
    [{ pod_cidr: 'fd00::/8' }, 'pod_cidr must be a private'],
    [{ pod_cidr: '10.0.0.0/16' }, 'pod_cidr must not overlap'],
    [{ ...oneZone('10.1.0.0/16'), pod_cidr: '10.1.128.0/20' }, 'pod_cidr must not overlap'],
    [{ pod_cidr: '10.208.0.0/23' }, 'pod_cidr is too small'],
    [{ service_cidr: '198.51.100.0/24' }, 'service_cidr must be a private'],
    [{ service_cidr: '10.208.128.0/20' }, 'service_cidr must not overlap'],
    [{ service_cidr: '10.0.0.0/22' }, 'service_cidr must not overlap'],
    [{ node_pod_prefix_length: 23 }, 'from 24 to 28'],
    [{ existing_network: { id: '' } }, "a network's id"],

    [{ api_allowed_cidrs: [] }, 'at least one IPv4 range'],
    [{ api_allowed_cidrs: ['203.0.113.7'] }, 'at least one IPv4 range'],
    [{ ssh_allowed_cidrs: ['2001:db8::/32'] }, 'ssh_allowed_cidrs must list'],
    [{ node_port_allowed_cidrs: ['any'] }, 'node_port_allowed_cidrs must list'],

    [{ node_group_prefix: '1st' }, 'node_group_prefix must be lower-case'],
    [{ name: 'a'.repeat(52), node_group_prefix: 'processor' }, 'longer than 63'],
    [{ node_kubernetes_version: '1.35' }, 'two minor versions before it'],
    [{ node_kubernetes_version: '1.31' }, 'two minor versions before it'],
    [{ nodes_per_zone: 0 }, 'from 1 to 100'],
    [{ nodes_per_zone: 1.5 }, 'from 1 to 100'],
    [{ node_cores: 3 }, 'an even number'],
    [{ node_memory_gb: 0 }, 'above 0'],
    [{ node_disk_type: 'yc-network-ssd' }, 'node_disk_type must be'],
    [{ node_disk_type: 'network-ssd', node_disk_gb: 63 }, 'from 64 to 4096'],
    [{ node_disk_type: 'network-ssd', node_disk_gb: 4097 }, 'from 64 to 4096'],
    [{ node_disk_gb: 100 }, 'multiple of 93 for network-ssd-nonreplicated, such as 186'],
    [{ node_disk_type: 'network-ssd-io-m3', node_disk_gb: 64 }, 'for network-ssd-io-m3, such as 93'],
    [{ node_container_runtime: 'cri-o' }, 'containerd or docker'],
    [sshKey('Ad min', 'ssh-ed25519 AAAAexample'), 'a Linux user name'],
    [sshKey('admin', 'keys/admin.pub'), 'one line of a .pub file'],

    [{ master_auto_upgrade: false }, 'master_auto_upgrade cannot be off'],
    [{ node_auto_upgrade: false }, 'node_auto_upgrade cannot be off'],
    [deployPolicy(101, 0), 'from 0 to 100'],
    [deployPolicy(1, -1), 'from 0 to 100'],
    [deployPolicy(null, 1), 'from 0 to 100'],
    [deployPolicy(0, 0), 'both numbers at 0'],
    [{ maintenance_windows: { 'ru-central1-e': [] } }, 'only have these keys: master, ru-central1-a'],
    [masterWindows({ day: 'mon' }), 'full English weekday'],
    [masterWindows({ start_time: '24:00' }), 'HH:MM or HH:MM:SS'],
    [masterWindows({ duration: '59m' }), 'from 1h to 24h'],
    [masterWindows({ duration: '24h1m' }), 'from 1h to 24h'],
    [masterWindows({ duration: '2 hours' }), 'from 1h to 24h'],
    [masterWindows({ day: 'monday' }, { day: 'Monday' }), 'at most one for each weekday'],
    [masterWindows({ day: null }, { day: 'friday' }), 'either one daily window'],
  ],
});
