import { buildSync } from 'esbuild';

// One file starts several times faster than the hundreds that it is made of. What is large and serves only some
// commands stays outside, and loads when they run.
buildSync({
  entryPoints: ['src/cli/main.ts'],
  outfile: 'lib/cli.js',
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['tsx', '@kubernetes/client-node', 'tar', 'undici', 'json-schema-to-typescript'],
  // cdk8s carries its own copy of this package, and one is enough.
  alias: { yaml: 'yaml' },
  // `require` throughout: tsx must hook the loader that then reads the user's entry.
  supported: { 'dynamic-import': false },
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'error',
});
