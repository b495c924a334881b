import { existsSync } from 'node:fs';
import { load } from 'js-yaml';
import { runAdopt } from '../../src/commands/adopt/run';
import { documents } from '../support/manifests';
import { SETTINGS, Workspace } from '../support/workspace';

/** Adopts the folder `old/`, which holds `objects`, as the cluster `test`. */
export async function adopt(objects, { files = {}, ...options }: Record<string, unknown> = {}) {
  const workspace = new Workspace({
    'stowage.yaml': SETTINGS,
    'old/all.yaml': documents(...objects),
    ...(files as object),
  });
  const report = await runAdopt(['old'], workspace.root, { cluster: 'test', ...options });
  const text = existsSync(workspace.path('clusters/test.yaml'))
    ? workspace.read('clusters/test.yaml')
    : undefined;
  return {
    workspace,
    report,
    text,
    config: text && JSON.parse(JSON.stringify(load(text))),
    /** What the findings of a rule say about a target. */
    said: (rule, target) =>
      report.findings
        .filter((one) => one.rule === rule && one.target === target)
        .map(({ severity, message }) => `${severity}: ${message}`)
        .join('\n'),
    /** An object as a real synth of the written file gives it. */
    generated: async (name) => (await workspace.mustSynth()).object(`test/${name}`),
  };
}
