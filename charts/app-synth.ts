import { App, type Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';

/*
 * cdk8s tells a chart neither that `app.synth()` is running, nor who runs the app. Both matter to a Cluster, so it wraps
 * that method of its app.
 */

/** This variable is set while the `stowage` command runs the app. The command synthesizes it afterwards. */
export const ENTRY_VARIABLE = 'STOWAGE_RUNS_ENTRY';

type SynthesizedCluster = Chart & { readonly repo?: object };

interface SynthState {
  /** Stands for the call of `app.synth()` that is under way. */
  run?: object;
  readonly clusters: SynthesizedCluster[];
}

const states = new WeakMap<App, SynthState>();

/** The call of `app.synth()` that is under way, as a key for what holds until it returns. */
export const synthRunOf = (construct: IConstruct): object | undefined => states.get(App.of(construct))?.run;

/** Whether `app.synth()` is writing cdk8s's own files. They have none of the folders that Stowage's Applications read. */
export const isWritingFiles = (construct: IConstruct): boolean => synthRunOf(construct) !== undefined;

function wrapSynth(app: App): SynthState {
  const state: SynthState = { clusters: [] };
  const synth = app.synth.bind(app);
  app.synth = (): void => {
    if (process.env[ENTRY_VARIABLE]) return;
    if (state.clusters.some(({ repo }) => repo))
      process.emitWarning(
        'app.synth() does not write the folders of dist/, so the Applications that read them are left out. Export the app, and run `stowage synth`.',
      );
    state.run = {};
    try {
      // This fails before a file is written, and completes the tree for the layout that asks each object by itself.
      for (const cluster of state.clusters) cluster.toJson();
      synth();
    } finally {
      state.run = undefined;
    }
  };
  states.set(app, state);
  return state;
}

export function watchSynth(cluster: SynthesizedCluster): void {
  const app = App.of(cluster);
  if (!('synth' in app)) return;
  (states.get(app) ?? wrapSynth(app)).clusters.push(cluster);
}
