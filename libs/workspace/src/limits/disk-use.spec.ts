import { tmpdir } from 'node:os';
import { expect, it } from 'vitest';
import { DiskUse } from './disk-use.js';
import { MB } from './limits.js';

it('counts what is written during the first walk as growth', async () => {
  const use = new DiskUse([tmpdir()]);
  use.sample();
  const { grewBy } = await use.measure(10 * MB, async () => {
    // This stands in for a write, which another test could hide by freeing space on the same disk.
    use.disks = use.disks.map((disk) => ({ ...disk, freeBytes: disk.freeBytes + 1e6 * MB }));
    return 15 * MB;
  });
  expect(grewBy).toBe(15 * MB);
});
