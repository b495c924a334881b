import { Checkout, pathsReadThrough } from '../../src/load/manifests/checkout';
import { releaseOf } from '../../src/load/manifests/releases';

/** The releases of an Application, with the working tree at `root` for each source that names it. */
export function releasesIn(root, application) {
  const checkout = new Checkout(root, root);
  const snapshotOf = (source) =>
    checkout.isNamedBy(source.repoURL, pathsReadThrough(source, application.sources))
      ? checkout.snapshot
      : undefined;
  return application.sources.flatMap((source) => releaseOf({ application, source, snapshotOf }) ?? []);
}
