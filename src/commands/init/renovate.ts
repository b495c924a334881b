import { DRIVERS } from '../../../charts/drivers';
import { jsonText } from './package-file';

/** A JSONata query, which unlike a pattern does not depend on the order or the style of keys. */
function chartsQuery(): string {
  const known = DRIVERS.flatMap(({ type, chart }) =>
    chart?.upstream ? [[type, { repo: chart.upstream.repo, chart: chart.upstream.name }] as const] : [],
  );
  return [
    `($known := ${JSON.stringify(Object.fromEntries(known))};`,
    '[$append(components.*, defaults.components.*)[$type(version) = "string" and $not($contains(version, /^[0-9a-f]{40}$/))].(',
    '$from := $merge([{}, $lookup($known, type & ""), source]);',
    '$repo := $from.repo & "";',
    '$image := $replace($repo, /^oci:\\/\\/|\\/$/, "") & (source.path ? "" : "/" & $from.chart);',
    '$repo = "" ? [] :',
    'source.path and $not($contains($repo, "oci://")) ? {"datasource": "git-tags", "depName": $repo, "currentValue": version} :',
    '$contains($repo, /^https?:/) ? {"datasource": "helm", "depName": $from.chart, "registryUrl": $repo, "currentValue": version} :',
    '{"datasource": "docker", "depName": $image, "currentValue": version})])',
  ].join(' ');
}

/** Finds the chart versions in cluster files, and regenerates `dist/` in the same pull request. */
export function renovateConfig(repoPath = ''): string {
  const prefix = repoPath && `${repoPath}/`;
  return jsonText({
    $schema: 'https://docs.renovatebot.com/renovate-schema.json',
    extends: ['config:recommended'],
    ignorePaths: ['**/node_modules/**', `${prefix}dist/**`],
    customManagers: [
      {
        customType: 'jsonata',
        description: 'Chart versions of Stowage components',
        fileFormat: 'yaml',
        // A layer may lie anywhere. The query finds nothing in other files.
        managerFilePatterns: [`${prefix}**/*.{yaml,yml}`],
        matchStrings: [chartsQuery()],
        versioningTemplate: 'semver',
      },
    ],
    packageRules: [
      {
        description:
          'A storage driver is never upgraded without a review. The commands must be in allowedCommands.',
        matchManagers: ['custom.jsonata'],
        automerge: false,
        postUpgradeTasks: {
          commands: ['npm ci', 'npx --no stowage synth'],
          // Renovate's default image has no npm, and Node.js brings npm with it. Listing npm too would install its latest
          // release, which refuses the Git dependency that Stowage may be.
          installTools: { node: {} },
          ...(repoPath && { workingDirTemplate: repoPath }),
          fileFilters: [`${prefix}dist/**`],
          executionMode: 'branch',
        },
      },
    ],
  });
}
