/* Every rule. Those in tables/ have no function. */
export * from './tables/adopt';
export * from './tables/apply';
export * from './tables/input';
export { argocdVersion, syncOption } from './argocd/ignored-settings';
export { immutableField } from './argocd/immutable-field';
export { multipleOwners } from './argocd/multiple-owners';
export { destinationChanged, needsApply } from './argocd/moves';
export { projectDenied } from './argocd/project-denied';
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
export { backendChanged, provisionerChanged } from './data/backend-changed';
export { claimsChanged } from './data/claims-changed';
export { deleteHook } from './data/delete-hook';
export { objectDestroyed, objectRemoved } from './data/lost-objects';
export { protectionLifted } from './data/protection-lifted';
export { clusterRemoved, driverRemoved } from './data/removed-applications';
export { unsafeSyncOption } from './data/unsafe-sync-option';
export { erasureEnabled } from './drivers/settings';
export { rightsRemoved } from './drivers/rights-removed';
export { dataHook, hookSkipped } from './hooks/data-hook';
export { hookOrder } from './hooks/hook-order';
export { duplicateName } from './input/duplicate-name';
export { invalidName } from './input/invalid-name';
export { invalidValue } from './input/invalid-value';
export { literalSecret } from './input/literal-secret';
export { notJudged } from './input/not-judged';
export { unknownKey } from './input/unknown-key';
export { driverNotRegistered, tooFewNodes } from './live/nodes';
export { drifted, leftOverClass, missingObject, unhealthyApplication } from './live/objects';
export { missingSecret, orphanedVolumes, pendingClaims } from './live/storage';
export { wavesDoNotWait, wavesHoldFixes } from './live/waves';
export { dataNotMounted } from './mounts/data-not-mounted';
export { mountChanged } from './mounts/mount-changed';
export { hostPortClash } from './nodes/host-port-clash';
export { kubeletDirChanged, kubeletDirMismatch } from './nodes/kubelet-dir';
export { podSecurity } from './nodes/pod-security';
export { downgrade, majorUpgrade, releaseRenamed, sourceChanged, floatingVersion } from './releases/charts';
export { renderFailed } from './releases/render-failed';
export { nullValues, deadValue, exponentNumber } from './releases/values';
export { crdVersionDropped } from './schemas/crd-version-dropped';
export { schemaMismatch } from './schemas/schema-mismatch';
export { encryptionKeyLost } from './secrets/encryption-key-lost';
export { unstableName, unstableSecret } from './secrets/unstable-renders';
export { claimsPruned } from './volumes/claims-pruned';
export { sharedVolumeHandle } from './volumes/shared-volume-handle';
export { versionStep } from './versions/version-step';
export { noDefaultClass, unknownClass, unsupportedClaim } from './claims/claims';
export { volumeReleased } from './volumes/volume-released';
