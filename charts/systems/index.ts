import * as all from './all';
import type { System } from './system';

export const SYSTEMS: readonly System[] = Object.values(all);
