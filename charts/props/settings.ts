import { waiverProps } from './cluster';
import { REPO_URL } from './component';
import {
  defaulted,
  freeForm,
  group,
  list,
  optional,
  stringMap,
  text,
  texts,
  type Props,
  byName,
  oneOf,
} from '../../core/fields';
import { PLUGIN_TOOLS } from '../../core/model/facts';

export const repoProps = {
  url: text('Its URL, as Argo CD knows it.', REPO_URL),
  revision: defaulted(
    text('The branch, tag or commit that Argo CD follows.', {
      pattern: '^[^\\s-]\\S*$',
      expects: 'a branch, a tag or a commit',
    }),
    'HEAD',
  ),
  path: optional(
    text('In a monorepo, the folder that holds `stowage.yaml`.', {
      pattern: '^(?!(.*/)?\\.\\.(/|$))[^\\\\]*$',
      expects: 'a path inside the repository, with forward slashes',
    }),
  ),
};

const repositoryWaivers = list(
  'Waivers for all clusters, or for the one that `cluster` names.',
  group('', { ...waiverProps, cluster: optional(text('The cluster. `*` and `?` are globs.')) }),
);

export const settingsProps = {
  repo: group(
    'The Git repository that Argo CD reads `dist/` from. A file with `roots` needs none.',
    repoProps,
  ),
  roots: optional(
    list(
      'Files or folders with the root Applications or ApplicationSets that `check`, `diff` and `render` follow.',
      text('', { pattern: '^[^-]', expects: 'a path that starts at `stowage.yaml`' }),
    ),
  ),
  destinations: optional(
    list(
      'The clusters whose Secrets are not in Git, for the ApplicationSets that select clusters. Without it, Stowage makes up stand-in clusters for those ApplicationSets.',
      group('', {
        name: text("The cluster's name in Argo CD.", { pattern: '^\\S', expects: 'a name' }),
        server: text('The URL of its API server.', {
          pattern: '^https?://[^\\s@]+$',
          expects: 'a URL without credentials',
        }),
        labels: optional(stringMap('The labels of its Secret.')),
        annotations: optional(stringMap('The annotations of its Secret.')),
      }),
    ),
  ),
  plugins: optional(
    byName(
      "Says which tool reads the sources of a config management plugin, by the plugin's name, if their files do not show it. No plugin ever runs.",
      group('', { as: oneOf("The tool that reads the plugin's input.", PLUGIN_TOOLS) }),
    ),
  ),
  defaults: optional(freeForm('Any keys of a cluster file. Each cluster is merged over them.')),
  allow: optional(repositoryWaivers),
  drivers: optional(
    texts('TypeScript or JavaScript modules that export component types, made with `defineDriver`.'),
  ),
  entry: optional(text('A TypeScript file whose cdk8s app gives the clusters, instead of `clusters/`.')),
};

export type RepoProps = Props<typeof repoProps>;
export type Settings = Props<typeof settingsProps>;
