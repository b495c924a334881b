/* Every rule, by itself or in a table. The rules in tables/ have no function. */
export * from './tables/adopt';
export * from './tables/apply';
export * from './tables/input';
export { IGNORED_SETTING_RULES } from './argocd/ignored-settings';
export { immutableField } from './argocd/immutable-field';
export { multipleOwners } from './argocd/multiple-owners';
export { MOVE_RULES } from './argocd/moves';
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
export { backendChanged } from './data/backend-changed';
export { claimsChanged } from './data/claims-changed';
export { deleteHook } from './data/delete-hook';
export { LOST_OBJECT_RULES } from './data/lost-objects';
export { protectionLifted } from './data/protection-lifted';
export { provisionerChanged } from './data/provisioner-changed';
export { REMOVED_APPLICATION_RULES } from './data/removed-applications';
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
export { LIVE_NODE_RULES } from './live/nodes';
export { LIVE_OBJECT_RULES } from './live/objects';
export { LIVE_STORAGE_RULES } from './live/storage';
export { LIVE_WAVE_RULES } from './live/waves';
export { dataNotMounted } from './mounts/data-not-mounted';
export { mountChanged } from './mounts/mount-changed';
export { hostPortClash } from './nodes/host-port-clash';
export { kubeletDirChanged, kubeletDirMismatch } from './nodes/kubelet-dir';
export { podSecurity } from './nodes/pod-security';
export { CHART_CHANGE_RULES, floatingVersion } from './releases/charts';
export { renderFailed } from './releases/render-failed';
export { nullValues, RENDERED_VALUE_RULES } from './releases/values';
export { crdVersionDropped } from './schemas/crd-version-dropped';
export { schemaMismatch } from './schemas/schema-mismatch';
export { encryptionKeyLost } from './secrets/encryption-key-lost';
export { UNSTABLE_RENDER_RULES } from './secrets/unstable-renders';
export { claimsPruned } from './volumes/claims-pruned';
export { sharedVolumeHandle } from './volumes/shared-volume-handle';
export { versionStep } from './versions/version-step';
export { noDefaultClass, unknownClass, unsupportedClaim } from './claims/claims';
export { volumeReleased } from './volumes/volume-released';
