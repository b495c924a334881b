import { App } from 'cdk8s';
import { ConfigMap } from 'cdk8s-plus-30';
import { Cluster, CsiDriverNfs, HelmComponent, type ClusterProps, type StorageClassProps } from 'cdk8s-stowage';

const props: ClusterProps = { distribution: 'k0s', repo: { url: 'https://git.example.com/platform/storage.git' } };
const nas: StorageClassProps = { default: true, mountOptions: ['hard'] };

const app = new App();
const cluster = new Cluster(app, 'east', props);
const nfs = new CsiDriverNfs(cluster, 'nfs', {
  version: '4.13.1',
  server: 'nas.example.com',
  share: '/export',
  storageClasses: { nas },
});
new HelmComponent(cluster, 'app', {
  version: '1.0.0',
  source: { repo: 'https://charts.example.com', chart: 'app' },
  dependsOn: [nfs],
});
new ConfigMap(cluster, 'site', { metadata: { name: 'site', namespace: 'kube-public' }, data: { site: 'east' } });

export default app;
