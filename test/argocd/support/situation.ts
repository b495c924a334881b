import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { canonical, mergeValues } from '../../../core/data';

/*
 * A situation is one Application before and after a change, and the one object whose fate is asked for. The word
 * SELF in it stands for a name of its own, so that all can be played in one cluster.
 */

interface Side {
  objects: object[];
  /** Sync options of the Application. */
  options?: string[];
  isManual?: boolean;
  /** The Application has another name on this side. */
  isRenamed?: boolean;
  /** Merged into the Application, and into its project's spec. */
  application?: object;
  project?: object;
}

export interface Situation {
  before: Side;
  /** Absent when the Application is deleted. */
  after?: Side;
  watched: { apiVersion: string; kind: string; metadata: { name: string; namespace?: string } };
}

/** The situation under a name of its own, with its Application and project. */
export function staged(situation: Situation, name, repoURL) {
  const metadata = { name, namespace: 'argocd' };
  const stage = (side: Side | undefined, step) =>
    side && {
      objects: side.objects,
      application: mergeValues(
        {
          apiVersion: 'argoproj.io/v1alpha1',
          kind: 'Application',
          metadata: side.isRenamed ? { ...metadata, name: `${name}-renamed` } : metadata,
          spec: {
            project: name,
            source: { repoURL, targetRevision: 'main', path: `${name}/${step}` },
            destination: { name: 'in-cluster', namespace: name },
            syncPolicy: {
              automated: side.isManual ? undefined : { prune: true },
              retry: { limit: 0 },
              syncOptions: side.options,
            },
          },
        },
        { ...side.application },
      ),
      project: {
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'AppProject',
        metadata,
        spec: {
          sourceRepos: ['*'],
          destinations: [{ name: '*', namespace: '*' }],
          clusterResourceWhitelist: [{ group: '*', kind: '*' }],
          ...side.project,
        },
      },
    };
  const { before, after, watched } = situation;
  const whole = { before: stage(before, 'before'), after: stage(after, 'after'), watched };
  return JSON.parse(JSON.stringify(whole).replaceAll('SELF', name));
}

export const digestOf = (situation) =>
  createHash('sha256').update(canonical(situation)).digest('hex').slice(0, 8);

export const OBSERVED_FILE = join(__dirname, '../observed.yaml');

/** For each situation, its digest and the outcome under each version of Argo CD. */
export const readObserved = () => JSON.parse(JSON.stringify(load(readFileSync(OBSERVED_FILE, 'utf8'))));
