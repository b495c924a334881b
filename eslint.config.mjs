import js from '@eslint/js';
import regexp from 'eslint-plugin-regexp';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { direction } from './scripts/import-direction.mjs';

export default defineConfig(
  { ignores: ['lib', 'test/compatibility/stored', 'imports', '.tools', '.cdk8s-staging'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['{core,systems,charts,src,scripts,bench,examples}/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'max-lines': ['error', 250],
      'no-duplicate-imports': ['error', { allowSeparateTypeImports: true }],
      eqeqeq: 'error',
    },
  },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  // Patterns run on megabytes of other people's text, so none may take quadratic time.
  {
    files: ['{core,systems,charts,src}/**/*.ts'],
    plugins: { regexp },
    rules: {
      'regexp/no-super-linear-backtracking': ['error', { report: 'potential' }],
      'regexp/no-super-linear-move': ['error', { ignorePartial: false }],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['**/*.js', '**/*.cjs'],
    languageOptions: {
      globals: { require: false, module: false, process: false, __dirname: false, __filename: false },
    },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  { files: ['templates/*.js'], languageOptions: { globals: { console: false, fetch: false } } },
  {
    files: ['{core,systems,charts,src}/**/*.ts'],
    plugins: { stowage: { rules: { direction } } },
    rules: { 'stowage/direction': 'error' },
  },
  {
    files: ['{core,systems,charts,src/rules}/**/*.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^node:(?!crypto$|path$)', message: 'No I/O here.' }] },
      ],
    },
  },
  { files: ['src/{load,rules,commands}/**/*.ts'], rules: { 'no-console': 'error' } },
);
