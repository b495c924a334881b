import { rmSync } from 'node:fs';
import standaloneCode from 'ajv/dist/standalone';
import { build } from 'esbuild';
import type { Plugin } from 'esbuild';
import { ALL_SCHEMAS } from '../src/load/config/schemas';
import { ajv } from '../src/load/config/validator';

// Bytecode of an earlier bundle must never meet this one.
rmSync('lib/cli.js.cache', { force: true });

const titles = ALL_SCHEMAS.map(({ title }) => title);
const validators = `${standaloneCode(ajv, Object.fromEntries(titles.map((title, index) => [`of${index}`, title])))}
const byTitle = { ${titles.map((title, index) => `${JSON.stringify(title)}: of${index}`).join(', ')} };
export const validatorFor = ({ title }) => byTitle[title];`;

const precompiledValidators: Plugin = {
  name: 'precompiled-validators',
  setup(bundler) {
    bundler.onLoad({ filter: /src[\\/]load[\\/]config[\\/]validator\.ts$/ }, () => ({
      contents: validators,
    }));
  },
};

// One file starts several times faster than the hundreds that it is made of. What is large and serves only some
// commands stays outside, and loads when they run.
build({
  entryPoints: ['src/cli/main.ts'],
  outfile: 'lib/cli.js',
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['tsx', '@kubernetes/client-node', 'tar'],
  plugins: [precompiledValidators],
  // bin/load.js runs the bundle as a script, which has `require` but no `import()`.
  supported: { 'dynamic-import': false },
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'error',
}).catch(() => process.exit(1));
