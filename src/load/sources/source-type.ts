import { posix } from 'node:path';
import { driversOf } from '../../../charts/drivers/lookup';
import { InputError } from '../../../core/errors';
import { KUSTOMIZATION_NAMES } from '../kustomize/finder';
import { releaseOf } from '../manifests/releases';
import { isBelow } from '../manifests/source-files';
import { directorySource } from './directory';
import { helmSource } from './helm';
import { faultOfTools } from './invalid-sources';
import { kustomizeSource } from './kustomize';
import { pluginSource } from './plugin';
import { needsPlugin } from './plugin-folder';
import type { FolderRequest, ResolvedSource } from './resolved-source';

/** Whether Argo CD picks a folder's tool by this file. It takes any name that ends in Chart.yaml for a chart's. */
export function decidesType(folder: string, path: string): boolean {
  if (!isBelow(folder, path) || posix.dirname(path) !== folder) return false;
  return path.endsWith('Chart.yaml') || KUSTOMIZATION_NAMES.includes(posix.basename(path));
}

/** Argo CD does not search a folder that it reaches by a link. It finds no tool and no manifests there. */
function linkSource({ application, source }: FolderRequest): ResolvedSource {
  const reason = `The path ${source.path} is a symbolic link, so Argo CD finds no manifests in it. Name the folder that it leads to.`;
  const uncheckedInputs = [{ subject: application, reason, isOnlyListed: true }];
  return {
    type: 'directory',
    reads: () => false,
    mayHoldApplications: false,
    load: () => Promise.resolve({ resources: [], uncheckedInputs }),
  };
}

/**
 * A key of the source, such as `helm`, decides its type. Without one, the file that comes last by name does, so a
 * kustomization wins over a Chart.yaml. Throws an InputError.
 */
export function sourceOfType(request: FolderRequest, isLink: boolean): ResolvedSource {
  const { source, snapshot, folder, loader } = request;
  const { plugin, kustomize, helm, directory } = source.written;
  const fault = faultOfTools(source);
  if (fault) throw fault;
  if (plugin) return pluginSource(request);
  if (kustomize) return kustomizeSource(request);
  if (isLink && !helm) return linkSource(request);
  if (directory) return directorySource(request);

  const marker = helm ? undefined : snapshot.below(folder).findLast((path) => decidesType(folder, path));
  if (marker !== undefined && !marker.endsWith('Chart.yaml')) return kustomizeSource(request);
  if (!helm && marker === undefined)
    return needsPlugin(snapshot, folder) ? pluginSource(request) : directorySource(request);
  const release = releaseOf(request, driversOf(loader.rootSet.facts));
  if (release?.localChart !== undefined) return helmSource(request, release);
  if (helm) throw new InputError(`The source has helm settings, and ${folder} has no Chart.yaml.`, '');
  throw new InputError(
    `Argo CD takes ${folder} for a Helm chart because of the name of ${marker}, and finds no chart there.`,
    'Give the file a name that does not end in Chart.yaml.',
  );
}
