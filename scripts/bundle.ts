import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { wrap } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { buildSync, type BuildOptions } from 'esbuild';

// The library stays one file for each module, so that a stack trace names them.
const modules = ['core', 'systems', 'charts', 'imports'].flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
);
buildSync({
  entryPoints: ['src/index.ts', ...modules.filter((file) => /\.(ts|json)$/.test(file))],
  outdir: 'lib',
  outbase: '.',
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  loader: { '.json': 'copy' },
  logLevel: 'error',
});

// One file starts several times faster than the hundreds that it is made of. What is large and serves only some
// commands stays outside, and loads when they run.
const options = {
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
} satisfies BuildOptions;

buildSync({ ...options, entryPoints: ['src/cli/main.ts'], outfile: 'lib/cli.js' });

// Node 20 gives each object that starts with a spread, as in `{ ...a, b }`, a hidden class of its own, which slows all
// code that reads it. `{ ...null, ...a, b }` means the same, and makes `synth` of a fleet a tenth quicker. The classes
// that cdk8s generates are full of such spreads, so it is done here. A test makes sure that it changes no string.
const code = readFileSync('lib/cli.js', 'utf8').replace(/\{\.\.\.(?=[\w$(])/g, '{...null,...');
writeFileSync('lib/cli.js', code);
writeFileSync('lib/cli.js.cache', new Script(wrap(code), { filename: 'lib/cli.js' }).createCachedData());

// `validate(app)` runs in the user's tests, and Jest cannot load the ES modules among its dependencies.
buildSync({
  ...options,
  entryPoints: ['src/generate/validate-app.ts'],
  outfile: 'lib/src/generate/validate-app.js',
  external: [...options.external, 'cdk8s', 'constructs'],
});
