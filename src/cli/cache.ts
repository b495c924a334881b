import { Argument } from 'commander';
import { CACHE_DIR } from './options';
import type { Subcommand } from './subcommand';

export const cache: Subcommand<{ cacheDir?: string }> = {
  name: 'cache',
  summary: 'show or clear the cached charts and renders',
  description: 'Show the size of the cache, or empty it. Renders can hold the Secrets that charts make.',
  argument: new Argument('[action]', 'what to do').choices(['show', 'clear']).default('show'),
  options: [CACHE_DIR],
  examples: ['stowage cache', 'stowage cache clear'],
  async run({ cacheDir }, { args: [action] }) {
    const { runCache } = await import('../commands/cache/run.js');
    return runCache(action === 'clear' ? 'clear' : 'show', cacheDir);
  },
};
