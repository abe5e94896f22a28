import type { Db } from '#store';
import type { Narrator } from '../narrator.js';
import type { TestBed } from './test-bed.js';
import type { Watcher } from './watcher.js';

/** Holds what every story is told with. */
export interface Stage {
  bed: TestBed;
  db: Db;
  watcher: Watcher;
  narrator: Narrator;
  signal: AbortSignal;
}
