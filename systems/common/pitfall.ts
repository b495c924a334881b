import type { Path } from '../../core/data';

/** Something wrong that a driver knows of. `at` leads from the component or class to the cause. */
export interface Pitfall {
  readonly rule:
    'class-parameter' | 'delete-keeps-data' | 'delete-only-archives' | 'driver-pitfall' | 'unsafe-path';
  readonly severity?: 'error' | 'warning' | 'info';
  readonly message: string;
  readonly hint: string;
  readonly at: Path;
}
