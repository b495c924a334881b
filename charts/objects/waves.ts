/** Sync waves under the root. Components lie between `namespaces` and `extras`, by their depth in `dependsOn`. Manifests with claims come last. */
export const WAVES = { projects: -2, namespaces: -1, extras: 90, classes: 100, claims: 110 } as const;
