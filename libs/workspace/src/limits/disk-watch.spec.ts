import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { DiskUse } from './disk-use.js';
import { DiskWatch } from './disk-watch.js';
import { MB } from './limits.js';
import { WatchedCommand } from './watched-command.js';

it('ends the command whose writes the last walk missed, and not a newer one', async () => {
  vi.spyOn(DiskUse.prototype, 'isDue').mockReturnValue(true);
  const [writer, newer] = [new WatchedCommand(), new WatchedCommand()];
  let [onDiskMb, uncountedMb] = [0, 0];
  vi.spyOn(writer, 'takeWritten').mockImplementation(async () => {
    const taken = uncountedMb * MB;
    uncountedMb = 0;
    return taken;
  });
  const folder = join(tmpdir(), 'ticket');
  const watch = new DiskWatch({
    view: { directory: folder, home: folder, temp: folder, limits: { diskMb: 10 } },
    commands: [writer, newer],
    run: async ({ stdout }) => {
      stdout(Buffer.from(`${onDiskMb * 1024}\ttotal\n`));
      if (onDiskMb === 0) onDiskMb = uncountedMb = 30;
      return 0;
    },
  });
  await watch.check();
  expect(writer.breach).toBe(null);
  await watch.check();
  expect([writer.breach?.of, newer.breach]).toEqual(['disk', null]);
});
