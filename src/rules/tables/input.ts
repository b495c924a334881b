import { ruleTable } from '../../../core/model/rule';

/** The findings that a command reports while it reads the input and the waivers. */
export const INPUT_RULES = ruleTable('input', {
  'broad-waiver': {
    severity: 'warning',
    why: 'A waiver for a risk of `diff` that has no `change` also accepts every later change to its target.',
    fix: 'Run the `stowage accept` command that `diff` prints, which adds the `change`.',
  },
  'cdk8s-output': {
    why: '`cdk8s synth` deletes its output folder before every run. The `output` in `cdk8s.yaml` is `dist/`, which is the default, or a folder above or inside `dist/`.',
    fix: 'Set `output: .cdk8s-staging`. `stowage init` and `stowage check --fix` do that.',
  },
  'disruptive-file': {
    why: 'A file that Stowage did not write breaks the sync of its folder in `dist/`: it makes Argo CD use another tool, is not a manifest, or repeats a generated object. `synth`, which leaves such files alone, only warns.',
    fix: 'Move it out of the folder.',
  },
  'entry-failed': {
    why: 'The TypeScript app that `entry` names threw, exports no app, or has objects that belong to no cluster.',
    fix: 'End the file with `export default app`, and make every object a descendant of a `Cluster`.',
  },
  'foreign-file': {
    why: 'A file or link that Stowage did not write is where a generated file has to go. Stowage overwrites neither.',
    fix: 'Move or delete it.',
  },
  'infra-output': {
    why: 'An `{ output: NAME }` has no usable value: the file or the name is missing, or the output is sensitive.',
    fix: 'Write the outputs file again with the command in the finding. A secret belongs in a Secret.',
  },
  'invalid-patch': {
    why: 'A patch matches no object or several, or does not apply. It is a warning if it removes a key that is not there.',
    fix: 'Correct its target or its path. Argo CD cannot patch what a chart renders, so patch the values of the Application.',
  },
  'no-clusters': {
    why: 'With no cluster, `dist/` would be emptied, and a commit of that is rarely what was meant.',
    fix: 'Add a file to `clusters/`, or a `Cluster` to the app that `entry` names.',
  },
  'stale-dist': {
    why: 'Argo CD syncs `dist/`, not the input. While the two differ, a pull request does not do what it says.',
    fix: 'Run `stowage synth` and commit the result.',
  },
  'unreadable-file': {
    why: 'A file is missing, is not valid YAML in UTF-8, lies outside the repository or is past a limit.',
    fix: 'Correct the file or its path. Tabs and duplicate keys are reported with their line.',
  },
  'unused-waiver': {
    severity: 'warning',
    why: 'A waiver that matches nothing is a mistake, or is left over and would hide a later finding.',
    fix: 'Correct its target or remove it. Only a command that runs its rule reports it.',
  },
});

export const SYNTH_RULES = ruleTable('synth', {
  'conflicting-value': {
    why: '`values`, `parameters` or an annotation overrides a typed prop, so the file says two things. A patch that overrides a prop outside Helm values is a warning.',
    fix: 'Remove one of the two.',
  },
  'invalid-dependency': {
    why: '`dependsOn` refers to a component that is unknown, disabled, without a chart or synced by hand, or forms a cycle. Or `addDependency` asks for an order that Argo CD cannot keep: a cycle of objects or Applications, a dependency across clusters, an order that contradicts a wave or hook phase, or a pod after a claim that waits for that pod.',
    fix: 'Depend only on components that Argo CD brings up by itself. The finding says what stands in the way.',
  },
  'kubelet-dir-unsupported': {
    why: 'This chart version cannot be told the kubelet directory. Every claim would land on the root disk of its node.',
    fix: 'Upgrade the chart. For a wrapper or a chart in Git, set `source.chartVersion`.',
  },
  'skipped-by-argocd': {
    why: 'Argo CD skips a file with its skip marker anywhere in it, and prunes the object as if it had been removed.',
    fix: 'Reword the text that holds the marker.',
  },
});

/** What `check` and `lock` find by asking Git and the chart repositories. */
export const CHECK_RULES = ruleTable('check', {
  'chart-changed': {
    why: 'The content of a pinned chart version is not what `stowage.lock` recorded. Argo CD would deploy it unreviewed.',
    fix: 'Find out what changed, then run `stowage lock`.',
  },
  'not-locked': {
    severity: 'info',
    why: '`stowage.lock` has no digest for the chart, so a change to its content would go unnoticed. It is a warning when there is a digest that could not be compared with what is published.',
    fix: 'Run `stowage lock` and commit the file.',
  },
  'wrong-repo-path': {
    why: '`repo.path` is not the folder in which Git has `stowage.yaml`. Argo CD would sync another folder than the one that is reviewed.',
    fix: 'Set `repo.path` to that folder. Waive it if the files are published to another repository.',
  },
});
