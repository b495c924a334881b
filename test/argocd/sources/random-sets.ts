import { LOCAL } from '../../support/manifests';
import type { Dice } from './case';
import { SetMaker } from './random-generators';

export function randomSet(dice: Dice) {
  const maker = new SetMaker(dice, dice.one('template', { Go: true, plain: false }));
  const { isGo } = maker;
  const left = { list: () => maker.list(), configs: () => maker.configs() };
  const right = { folders: () => maker.folders(), clusters: () => maker.clusters() };
  const merge = () => maker.merge(maker.generator({ ...left, ...right }));
  const matrix = () => maker.matrix(maker.generator(left), maker.generator(right));
  const { entry, keys } = maker.generator({
    ...left,
    ...right,
    matrix,
    merge,
    'a matrix that passes a parameter on': () => maker.dependent(),
    'a merge in a matrix': () =>
      maker.matrix(
        maker.generator(right),
        maker.generator({ merge: () => maker.merge(maker.generator(left)) }),
      ),
  });
  const name = ['SELF', ...[keys[0][0], ...maker.identity].map((key) => maker.read(key))].join('-');
  const annotations = { parameters: keys.map(([key]) => maker.read(key)).join(' ') };
  const source = { repoURL: 'REPO', path: 'empty' };
  const options = dice.some(1, 'set', {
    'missingkey=error': { goTemplateOptions: ['missingkey=error'] },
    'missingkey=zero': { goTemplateOptions: ['missingkey=zero'] },
    preserveResourcesOnDeletion: { syncPolicy: { preserveResourcesOnDeletion: true } },
    templatePatch: {
      templatePatch: `spec: { project: other, info: [{ name: key, value: "${maker.read(keys[0][0])}" }] }`,
    },
  });
  const own = dice.maybe(0.2, 'set', {
    'a template in the generator': {
      metadata: { labels: { from: 'generator' } },
      spec: {
        project: '',
        destination: { namespace: 'other' },
        source: { repoURL: '', targetRevision: 'main' },
      },
    },
  });
  const [kind] = Object.keys(entry);
  const generators = [{ ...entry, [kind]: { ...entry[kind], template: own } }];
  const template = {
    metadata: { name, annotations },
    spec: { project: 'default', source, destination: { server: LOCAL, namespace: 'SELF' } },
  };
  return { files: maker.files, spec: { goTemplate: isGo, generators, template, ...options[0] } };
}
