import type { Source } from '../../../core/argocd/application';
import { FetchFailure } from '../helm/fetch-failure';
import { fetchRemote } from '../kustomize/finder';
import type { Place } from '../tree/snapshot';
import type { SourceLoader } from './resolved-source';

/**
 * The URLs among the values files of a source. One that ends in the path of a file of the checkout is left out: it may
 * be that very file, and the server's copy lacks the change that is being reviewed.
 */
export function valuesUrlsOf({ helm }: Source, { rootSet }: SourceLoader): string[] {
  const mayBeOwn = (url: string): boolean => {
    const segments = new URL(url).pathname.split('/').filter(Boolean);
    return segments.some((_, start) =>
      rootSet.repositories.checkout.hasOrHad(segments.slice(start).join('/')),
    );
  };
  return helm.valueFiles.filter((file) => /^https?:\/\//.test(file) && URL.canParse(file) && !mayBeOwn(file));
}

/** A file that cannot be fetched is left out, so its release is unchecked and names it. */
export async function fetchValues(
  urls: readonly string[],
  { renderers }: SourceLoader,
): Promise<Map<string, Place>> {
  const files = new Map<string, Place>();
  for (const url of urls)
    try {
      files.set(url, await fetchRemote(renderers.helm.tools, url, false));
    } catch (error) {
      if (!(error instanceof FetchFailure)) throw error;
    }
  return files;
}
