import { comparisonOf } from '../support/judge';
import { application, CHARTS } from '../support/manifests';

const installing = (name, releaseName) => application(name, { ...CHARTS.other, helm: { releaseName } });

test('a renamed Application is paired by its release name, though another of the same chart is removed', () => {
  const { renamed } = comparisonOf({
    before: { written: [installing('a', 'removed'), installing('b', 'kept')] },
    after: { written: [installing('c', 'kept')] },
  });
  expect(renamed.map(({ before, after }) => [before.target, after.target])).toEqual([
    ['Application/b', 'Application/c'],
  ]);
});
