const tier = (displayName, settings) => ({
  displayName,
  roots: ['<rootDir>/test'],
  // Node can require an ES module, and Jest cannot.
  transform: { '\\.ts$|cel-js/.*\\.js$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  transformIgnorePatterns: ['/node_modules/(?!@marcbachmann/cel-js/)'],
  moduleNameMapper: { '^(\\.\\.?/.*)\\.js$': '$1' },
  ...settings,
});
const globalSetup = '<rootDir>/test/support/install-tools.ts';
const setupFiles = ['<rootDir>/test/support/local-git-only.ts'];

module.exports = {
  projects: [
    tier('unit', { testMatch: ['**/*.test.ts', '!**/*.{integration,long}.test.ts'], setupFiles }),
    tier('integration', { testMatch: ['**/*.integration.test.ts'], globalSetup, setupFiles }),
    tier('long', { testMatch: ['**/*.long.test.ts'], globalSetup }),
  ],
  reporters: ['default', '<rootDir>/test/support/tally-reporter.js'],
  testTimeout: 120_000,
  // Each file in test/argocd/ starts a cluster of its own, so more would starve each other.
  maxWorkers: 2,
  // Stories under Argo CD mostly wait.
  maxConcurrency: 12,
};
