import { readdirSync, readFileSync } from 'node:fs';
import { unlessThrows } from '../../../core/errors';

const readProc = (path: string): string => unlessThrows(() => readFileSync(`/proc/${path}`, 'utf8')) ?? '';

/** The resident memory of a process and its descendants, in bytes. It is 0 on a system without Linux's `/proc`. */
export function memoryOf(pid: number): number {
  const kibibytes = Number(/^VmRSS:\s*(\d+)/m.exec(readProc(`${pid}/status`))?.[1] ?? 0);
  const threads = unlessThrows(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  const children = threads.flatMap(
    (thread) => readProc(`${pid}/task/${thread}/children`).match(/\d+/g) ?? [],
  );
  return children.reduce((bytes, child) => bytes + memoryOf(Number(child)), kibibytes * 1024);
}
