import { clusterSecret } from '../../support/manifests';
import type { Dice } from './case';

/** The clusters that every set can select. No Application syncs to them. */
export const clusterSecrets = (server) =>
  [
    ['oslo', 'argocd', { tier: 'prod', zone: 'north' }],
    ['Rome_2', 'argocd', { tier: 'test' }],
    ['elsewhere', 'default', { tier: 'prod' }],
  ].map(([name, namespace, labels], index) =>
    clusterSecret(`cluster-${index}`, { name, server: `${server}/${index}`, config: '{}' }, labels, {
      namespace,
    }),
  );

/** A generator, and the dotted keys of its parameters with a value that some row has. The first tells the rows apart. */
interface Generator {
  entry: object;
  keys: [key: string, value: string][];
}

const expression = (key, operator, values?) => ({ matchExpressions: [{ key, operator, values }] });

function randomSelector(dice: Dice, subject, [key, value]: string[]) {
  return (
    dice.maybe(0.06, subject, { 'an unknown operator': expression(key, 'Equals', [value]) }) ??
    dice.one<object>(subject, {
      matchLabels: { matchLabels: { [key]: value } },
      In: expression(key, 'In', [value, 'other']),
      NotIn: expression(key, 'NotIn', [value]),
      Exists: expression(key, 'Exists'),
      DoesNotExist: expression(key, 'DoesNotExist'),
    })
  );
}

export class SetMaker {
  readonly files = {};
  /** The further keys that tell the rows of a matrix apart. */
  readonly identity: string[] = [];

  constructor(
    private readonly dice: Dice,
    readonly isGo: boolean,
  ) {}

  /** How a template reads a parameter. */
  read(key: string) {
    const steps = key.split('.').map((step) => (/^\d$/.test(step) ? step : `"${step}"`));
    if (!this.isGo) return `{{${key}}}`;
    return /\.\d/.test(key) ? `{{ index . ${steps.join(' ')} }}` : `{{ .${key} }}`;
  }

  generator(kinds: Record<string, () => Generator>): Generator {
    const { entry, keys } = this.dice.one('generator', kinds)();
    if (!this.dice.chance(0.45)) return { entry, keys };
    const pair = this.dice.pick(...keys);
    this.dice.traits.add(`selected by ${pair[0]}${this.isGo ? ', in Go' : ''}`);
    return { entry: { ...entry, selector: randomSelector(this.dice, 'post selector', pair) }, keys };
  }

  list(): Generator {
    const nested = this.isGo || this.dice.chance(0.15);
    const rows = ['red', 'blue'].map((team, index) => ({
      team,
      values: { size: `${index}Gi` },
      ...(nested && { zones: [team, 'all'], count: index * 1e7, isOn: index > 0 }),
    }));
    const list = this.dice.maybe(0.4, 'list', {
      elementsYaml: { elements: [], elementsYaml: JSON.stringify(rows) },
      'a repeated element': { elements: [...rows, rows[0]] },
    }) ?? { elements: rows };
    const deep: Generator['keys'] = [
      ['zones.0', 'red'],
      ['count', '1e+07'],
      ['isOn', 'true'],
    ];
    return { entry: { list }, keys: [['team', 'red'], ['values.size', '1Gi'], ...(nested ? deep : [])] };
  }

  folders(): Generator {
    for (const folder of ['prod/db', 'prod/Web_1', 'test/cache', 'test/.hidden'])
      this.files[`envs/${folder}/a.txt`] = '';
    Object.assign(
      this.files,
      this.dice.maybe(0.3, 'folders', { 'a link': { 'envs/prod/link': { link: 'db' } } }),
    );
    const include = (path) => ({ path: `SELF/envs/${path}` });
    const directories = this.dice.one('folders', {
      'two levels': [include('*/*')],
      'two stars': [include('**')],
      'an exclusion': [{ ...include('test/*'), exclude: true }, include('*/*')],
      'a class': [include('[^t]*/[a-z]?')],
      braces: [include('{prod,test}/*')],
      'a slash at the end': [include('*/')],
    });
    const git = {
      repoURL: 'REPO',
      revision: 'HEAD',
      directories,
      values: { at: this.read('path.basename') },
    };
    const own: Generator['keys'] = this.isGo
      ? [
          ['path.segments.2', 'prod'],
          ['path.segments', '[SELF envs prod db]'],
          ['path.path', 'SELF/envs/prod/db'],
        ]
      : [
          ['path[2]', 'prod'],
          ['path', 'SELF/envs/prod/db'],
        ];
    return { entry: { git }, keys: [['path.basenameNormalized', 'db'], ['values.at', 'db'], ...own] };
  }

  configs(): Generator {
    this.files['sites/a/config.yaml'] = 'site: a\ndisk: { size: 10, tags: [fast] }\n';
    this.files['sites/b/deep/config.yaml'] = this.dice.one('config', {
      'a map': 'site: b\ndisk: { size: 1.50, tags: [slow, no] }\n',
      'a list':
        '- { site: b, disk: { size: 1, tags: [slow] } }\n- { site: c, disk: { size: null, tags: [fast] } }\n',
      'two documents': 'site: b\ndisk: { size: 20000000, tags: [slow] }\n---\nsite: c\n',
      'a missing key': 'site: b\n',
      broken: 'site: [\n',
    });
    const include = (path) => ({ path: `SELF/sites/${path}` });
    const files = this.dice.one('configs', {
      'a star': [include('*/config.yaml')],
      'two stars': [include('**/*.yaml')],
      'a folder': [include('b')],
      'an exclusion': [include('*'), { ...include('a/*'), exclude: true }],
    });
    const pathParamPrefix = this.dice.maybe(0.5, 'configs', { pathParamPrefix: 'config' });
    const filename = `${pathParamPrefix ? 'config.' : ''}path.filename`;
    return {
      entry: { git: { repoURL: 'REPO', revision: 'main', files, pathParamPrefix } },
      keys: [
        ['site', 'a'],
        ['disk.size', '10'],
        ['disk.tags.0', 'fast'],
        [filename, 'config.yaml'],
      ],
    };
  }

  clusters(): Generator {
    const label = this.dice.pick(
      ['tier', 'prod'],
      ['zone', 'north'],
      ['tier', 'prod'],
      ['tier', 'not a label'],
    );
    const selector = this.dice.chance(0.7) ? randomSelector(this.dice, 'cluster selector', label) : undefined;
    return {
      entry: { clusters: { selector, values: { of: this.read('name') } } },
      keys: [
        ['nameNormalized', 'oslo'],
        ['metadata.labels.tier', 'prod'],
        ['values.of', 'oslo'],
      ],
    };
  }

  matrix(first: Generator, second: Generator): Generator {
    const [[a, ...restA], [b, ...restB]] = [first.keys, second.keys];
    this.identity.push(b[0]);
    return {
      entry: { matrix: { generators: [first.entry, second.entry] } },
      keys: [a, b, ...restA, ...restB],
    };
  }

  /** A matrix whose second generator has a parameter of the first in its path, its values and its selector. */
  dependent(): Generator {
    const { entry, keys } = this.folders();
    const stage = this.read('stage');
    const git = {
      ...entry['git'],
      directories: [{ path: `SELF/envs/${stage}/*` }],
      values: { at: this.read('path.basename'), stage, both: `${stage}-${this.read('path.basename')}` },
    };
    const selector = this.dice.maybe(0.3, 'post selector', {
      'with a parameter': expression('values.stage', 'In', [stage]),
    });
    const list = { elements: [{ stage: 'prod' }, { stage: 'test' }] };
    return {
      entry: { matrix: { generators: [{ list }, { git, selector }] } },
      keys: [...keys, ['values.stage', 'prod'], ['values.both', 'prod-db']],
    };
  }

  merge({ entry, keys }: Generator): Generator {
    const [key, value] = keys[0];
    const elements = [
      {
        [key]: value,
        ...this.dice.one<object>('override', {
          nested: { values: { size: 'merged' } },
          dotted: { 'values.size': 'merged' },
        }),
      },
      { [key]: 'unmatched' },
    ];
    return {
      entry: { merge: { mergeKeys: [key], generators: [entry, { list: { elements } }] } },
      keys: [...keys, ['values.size', 'merged']],
    };
  }
}
