import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { describeWith } from '../support/tools';
import { INFRA_DIR, InfraCopy, YANDEX_NEEDS } from './tofu';

/** Every node that `start` waits for in the output of `tofu graph`, directly or not. */
function dependenciesOf(start: string, graph: string): string[] {
  const edges = [...graph.matchAll(/"\[root\] (\S+).*" -> "\[root\] ([^\s"]+)/g)];
  const reached = new Set([start]);
  for (const node of reached) {
    for (const [, from, to] of edges) if (from === node) reached.add(to);
  }
  return [...reached];
}

const exampleIsAtVersion = (version: string) => `
  mock_provider "yandex" {}

  run "version" {
    command = plan

    variables {
      folder_id         = "b1gexample"
      api_allowed_cidrs = ["203.0.113.0/24"]
    }

    assert {
      condition     = module.kubernetes.kubernetes_version == "${version}"
      error_message = "The example is not at ${version}."
    }
  }`;

describeWith(YANDEX_NEEDS, 'infra/yandex-kubernetes against the Yandex provider', () => {
  let infra: InfraCopy;
  beforeAll(() => {
    infra = new InfraCopy();
    infra.init('yandex-kubernetes');
    infra.init('examples/yandex');
  });
  afterAll(() => infra.remove());

  test('the example, and so the module, is valid', () => {
    expect(infra.mustRun('examples/yandex', ['validate'])).toContain('The configuration is valid');
  });

  test.each(['yandex-kubernetes', 'examples/yandex'])('%s passes its own tests', (module) => {
    expect(infra.test(module)).toBeGreaterThan(0);
  });

  test('the cluster waits for the role grants, the security groups and the NAT route', () => {
    const graph = infra.mustRun('yandex-kubernetes', ['graph']);

    expect(dependenciesOf('yandex_kubernetes_cluster.this', graph)).toEqual(
      expect.arrayContaining([
        'yandex_resourcemanager_folder_iam_member.cluster',
        'yandex_resourcemanager_folder_iam_member.nodes',
        'yandex_vpc_security_group.shared',
        'yandex_vpc_security_group.master',
        'yandex_vpc_security_group.nodes',
        'yandex_vpc_route_table.nat',
      ]),
    );
  });

  test('the example creates the version that clusters/yandex.yaml is rendered for', () => {
    const clusterFile = readFileSync(join(INFRA_DIR, '../clusters/yandex.yaml'), 'utf8');
    const { kubernetes } = load(clusterFile) as { kubernetes: string };

    expect(infra.test('examples/yandex', exampleIsAtVersion(kubernetes))).toBe(1);
  });

  test('a failed assertion fails the suite', () => {
    expect(() => infra.test('examples/yandex', exampleIsAtVersion('1.0'))).toThrow('is not at 1.0');
  });
});
