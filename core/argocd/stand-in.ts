import type { Destination } from './names';

/*
 * Git may not show the clusters that an ApplicationSet selects. The set is then judged for stand-in clusters, whose
 * names, servers and labels are guessed from its selector, its template and the folders of the repository.
 */

/** Every invented name, server and label value contains this text. */
export const STAND_IN = 'stand-in';
/** The value of a label or an annotation about which nothing is known. */
export const STAND_IN_VALUE = `${STAND_IN}-value`;

export const STAND_IN_NOTICE =
  'Git does not show all clusters that the ApplicationSets select, so they are judged for stand-in clusters. List the real clusters under `destinations` in stowage.yaml to make this exact.';

/** Marks an Application that a set generates for a stand-in cluster, and the Applications below it. */
export interface StandInMark {
  readonly name: string;
  /** The name of the cluster's model in findings. */
  readonly cluster: string;
  /** Whether the sources depend on the cluster, so that a wrong guess may be why they do not render. */
  readonly isSourceGuessed: boolean;
  /** A folder or a values file that the Application needs, and that a change has taken away. */
  readonly missingPath?: string;
}

/** Stand-ins for different selectors may be different clusters, so each selector gets a model of its own. */
export const standInCluster = (name: string, selector: string): string =>
  `${name} (${STAND_IN}${selector && ` for ${selector}`})`;

/** The reverse of `standInCluster`. Undefined for a real cluster. */
export const standInNameOf = (cluster: string): string | undefined =>
  /^(\S+) \(stand-in\b/.exec(cluster)?.[1];

/** Whether a destination was filled in from a stand-in, so that its real name and server are not known. */
export const isGuessed = ({ name, server }: Destination, standIn?: StandInMark): boolean =>
  standIn !== undefined && (name === standIn.name || server?.includes(STAND_IN) === true);
