import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Output } from './output.js';

it('keeps the same start and end of a stream, however it is cut into chunks', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ maxLength: 25 })), (chunks) => {
      const output = new Output(20);
      for (const chunk of chunks) output.add(Buffer.from(chunk));
      const all = chunks.join('');
      const gap = `\n[… ${all.length - 20} bytes left out …]\n`;
      expect(output.toString()).toBe(
        all.length > 20 ? all.slice(0, 10) + gap + all.slice(-10) : all,
      );
    }),
    { seed: 1 },
  );
});
