import { configMap, Dice, type SourceCase } from './case';
import { randomChart, randomPublishedChart } from './random-charts';
import { randomDirectory, randomOverlay, randomTwist } from './random-folders';
import { randomSet } from './random-sets';

/** The tags of the repository, from the oldest. The folder `tagged` tells them apart. */
export const TAGS = ['v1.0.0', '1.1.0', 'v1.2.0-rc.1', 'app/v1.5.0', 'v2.0.0'];

const inFolder = (makeFolder) => (dice: Dice) => {
  const { files, source } = makeFolder(dice);
  const twist = randomTwist(dice);
  const first = { repoURL: 'REPO', path: 'SELF/app', ...source, ...twist?.source };
  const second = dice.maybe(0.15, 'sources', {
    one: [],
    'a second with the same object': [{ repoURL: 'REPO', path: 'SELF/second' }],
  });
  return {
    files: {
      ...files,
      ...twist?.files,
      ...(second?.length && { 'second/a.yaml': configMap('file-0', '{ a: second }') }),
    },
    spec: second ? { sources: [first, ...second] } : { source: first },
    isAlone: twist?.isAlone,
  };
};

function published(dice: Dice) {
  const { files, sources } = randomPublishedChart(dice);
  return { files, spec: { sources } };
}

function tagged(dice: Dice) {
  const revisions = ['v1.0.0', '1.x', '*', '>=1.2.0-0 <2.0.0-0', '~1.0', 'refs/tags/1.1.0', 'main'];
  const revision = dice.one<object>('revision', {
    ...Object.fromEntries(revisions.map((targetRevision) => [targetRevision, { targetRevision }])),
    tagPrefix: { targetRevision: '1.x', tagPrefix: 'app/' },
  });
  return { files: {}, spec: { source: { repoURL: 'REPO', path: 'tagged', ...revision } } };
}

export function randomCases(seed, count): SourceCase[] {
  return Array.from({ length: count }, (_, index) => {
    const dice = new Dice(`${seed} ${index}`);
    const [directory, chart, overlay] = [randomDirectory, randomChart, randomOverlay].map(inFolder);
    const shares = [
      [directory, 6],
      [chart, 6],
      [overlay, 3],
      [published, 2],
      [tagged, 1],
      [randomSet, 6],
    ] as const;
    const make = dice.pick(...shares.flatMap(([maker, share]) => Array.from({ length: share }, () => maker)));
    const made = make(dice);
    const kind = make === randomSet ? 'ApplicationSet' : 'Application';
    return JSON.parse(JSON.stringify({ traits: [...dice.traits], kind, ...made }));
  });
}
