import type { System } from '../common/system';

export const openshift: System = {
  makers: ['Project', 'ProjectRequest'].map((kind) => ({
    group: 'project.openshift.io',
    kind,
    makes: ({ metadata }) => [{ kind: 'Namespace', name: metadata.name }],
  })),
  kinds: [
    {
      group: 'project.openshift.io',
      kind: 'Project',
      loss: () => ({
        text: 'A project is its namespace, and every claim in it goes with it.',
        safeWay: 'Keep it until it is empty.',
      }),
    },
  ],
};
