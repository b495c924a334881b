import { Argument, Command } from 'commander';
import { cacheDirOption } from './helm-options';
import { examples, finish, formatOption, type Format } from './shared';

export function cacheCommand(): Command {
  return new Command('cache')
    .summary('show or clear the cached charts and renders')
    .description('Show the size of the cache, or empty it. Renders can hold the Secrets that charts make.')
    .addArgument(new Argument('[action]', 'what to do').choices(['show', 'clear']).default('show'))
    .addOption(cacheDirOption())
    .addOption(formatOption())
    .addHelpText('after', examples('stowage cache', 'stowage cache clear'))
    .action(async (action: 'show' | 'clear', { cacheDir, format }: { cacheDir?: string; format: Format }) => {
      const { runCache } = await import('../commands/cache/run.js');
      finish(runCache(action, cacheDir), format);
    });
}
