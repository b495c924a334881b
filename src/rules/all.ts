/* The rules that have a function. Those without one are rows in tables/. */
export { argocdVersion } from './argocd/argocd-version';
export { destinationChanged } from './argocd/destination-changed';
export { immutableField } from './argocd/immutable-field';
export { multipleOwners } from './argocd/multiple-owners';
export { needsApply } from './argocd/needs-apply';
export { projectDenied } from './argocd/project-denied';
export { syncOption } from './argocd/sync-option';
export { syncRace } from './argocd/sync-race';
export { syncRefused } from './argocd/sync-refused';
export { widerRights } from './argocd/wider-rights';
export { builtinClassConflict, defaultClassChanged, multipleDefaultClasses } from './classes/defaults';
export {
  classParameter,
  deleteKeepsData,
  deleteOnlyArchives,
  driverPitfall,
  unsafePath,
} from './drivers/pitfalls';
export { expansionUnsupported, mountOptionsChanged } from './classes/settings';
export { missingProvisioner } from './classes/missing-provisioner';
export { multipleSnapshotControllers, noSnapshotController, snapshotsUnsupported } from './classes/snapshots';
export { backendChanged } from './data/backend-changed';
export { claimsChanged } from './data/claims-changed';
export { clusterRemoved } from './data/cluster-removed';
export { deleteHook } from './data/delete-hook';
export { driverRemoved } from './data/driver-removed';
export { objectDestroyed } from './data/object-destroyed';
export { objectRemoved } from './data/object-removed';
export { protectionLifted } from './data/protection-lifted';
export { provisionerChanged } from './data/provisioner-changed';
export { unsafeSyncOption } from './data/unsafe-sync-option';
export { erasureEnabled } from './drivers/erasure-enabled';
export { rightsRemoved } from './drivers/rights-removed';
export { dataHook } from './hooks/data-hook';
export { hookOrder } from './hooks/hook-order';
export { hookSkipped } from './hooks/hook-skipped';
export { duplicateName } from './input/duplicate-name';
export { invalidName } from './input/invalid-name';
export { invalidValue } from './input/invalid-value';
export { literalSecret } from './input/literal-secret';
export { notJudged } from './input/not-judged';
export { unknownKey } from './input/unknown-key';
export { drifted } from './live/drifted';
export { driverNotRegistered } from './live/driver-not-registered';
export { leftOverClass } from './live/left-over-class';
export { missingObject } from './live/missing-object';
export { missingSecret } from './live/missing-secret';
export { orphanedVolumes } from './live/orphaned-volumes';
export { pendingClaims } from './live/pending-claims';
export { tooFewNodes } from './live/too-few-nodes';
export { unhealthyApplication } from './live/unhealthy-application';
export { wavesDoNotWait } from './live/waves-do-not-wait';
export { wavesHoldFixes } from './live/waves-hold-fixes';
export { dataNotMounted } from './mounts/data-not-mounted';
export { mountChanged } from './mounts/mount-changed';
export { hostPortClash } from './nodes/host-port-clash';
export { kubeletDirChanged, kubeletDirMismatch } from './nodes/kubelet-dir';
export { podSecurity } from './nodes/pod-security';
export { deadValue } from './releases/dead-value';
export { downgrade } from './releases/downgrade';
export { exponentNumber } from './releases/exponent-number';
export { floatingVersion } from './releases/floating-version';
export { majorUpgrade } from './releases/major-upgrade';
export { nullValues } from './releases/null-values';
export { releaseRenamed } from './releases/release-renamed';
export { renderFailed } from './releases/render-failed';
export { sourceChanged } from './releases/source-changed';
export { unstableName } from './releases/unstable-name';
export { crdVersionDropped } from './schemas/crd-version-dropped';
export { schemaMismatch } from './schemas/schema-mismatch';
export { encryptionKeyLost } from './secrets/encryption-key-lost';
export { unstableSecret } from './secrets/unstable-secret';
export { claimsPruned } from './volumes/claims-pruned';
export { sharedVolumeHandle } from './volumes/shared-volume-handle';
export { versionStep } from './versions/version-step';
export { noDefaultClass, unknownClass, unsupportedClaim } from './claims/claims';
export { volumeReleased } from './volumes/volume-released';
