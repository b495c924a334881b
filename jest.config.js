module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  moduleNameMapper: { '^(\\.\\.?/.*)\\.js$': '$1' },
  globalSetup: '<rootDir>/test/support/install-tools.ts',
  reporters: ['default', '<rootDir>/test/support/tally-reporter.js'],
  testTimeout: 120_000,
  maxWorkers: 2,
  // Stories under Argo CD mostly wait.
  maxConcurrency: 12,
};
