import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { merge } from './merge.js';

function merged(base, mine, theirs, side = 'mine') {
  const conflicts = [];
  const value = merge([], { base, mine, theirs }, (conflict) => (conflicts.push(conflict), side));
  return { value, conflicts };
}

const SEEDED = { seed: 17, numRuns: 500 };
const NAMES = ['a', 'b', 'c', 'd', 'e'];
const side = fc.constantFrom('mine', 'theirs');

/** Says for each name whether it is there, and with which two values. */
const state = fc.tuple(
  ...NAMES.map(() => fc.option(fc.tuple(fc.nat(1), fc.nat(2)), { nil: undefined, freq: 3 })),
);
const present = (cells) => NAMES.flatMap((name, at) => (cells[at] ? [[name, cells[at]]] : []));
const settingsOf = (cells) => ({
  allowlist: present(cells).map(([name]) => name),
  rules: present(cells).map(([id, [x, y]]) => ({ id, x, y })),
  variables: Object.fromEntries(present(cells).map(([name, [x]]) => [name, x])),
});

it("loses neither side's change to a list, a row or a record, and restores nothing removed", async () => {
  await fc.assert(
    fc.property(state, state, state, side, (base, mine, theirs, chosen) => {
      const { value, conflicts } = merged(...[base, mine, theirs].map(settingsOf), chosen);
      const expected = [];
      /** The rule for one plain value. Only a value that both changed differently is a conflict. */
      const pick = (path, [old, my, their]) => {
        if (my === old || my === their) return their;
        if (their === old) return my;
        expected.push(path);
        return chosen === 'mine' ? my : their;
      };

      for (const [at, name] of NAMES.entries()) {
        const cells = [base[at], mine[at], theirs[at]];
        const field = (index) => cells.map((cell) => cell?.[index]);
        expect(value.allowlist.filter((one) => one === name).length).toBe(
          pick(
            [],
            cells.map((cell) => (cell ? 1 : 0)),
          ),
        );
        expect(value.variables[name]).toBe(pick(['variables', name], field(0)));

        const row = value.rules.find(({ id }) => id === name);
        const path = ['rules', { row: name }];
        expect(row && `${row.x},${row.y}`).toBe(
          mine[at] && theirs[at]
            ? `${pick([...path, 'x'], field(0))},${pick([...path, 'y'], field(1))}`
            : pick(
                path,
                cells.map((cell) => cell?.join()),
              ),
        );
      }
      const sorted = (paths) => paths.map((path) => JSON.stringify(path)).sort();
      expect(sorted(conflicts.map(({ path }) => path))).toEqual(sorted(expected));
    }),
    SEEDED,
  );
});

const edits = fc.array(fc.constantFrom('keep', 'keep', 'keep', 'remove', 'rewrite', 'add'), {
  minLength: 6,
  maxLength: 6,
});
const BASE = ['0', '1', '2', '3', '4', '5'];
const edited = (who, steps) => [
  'Title',
  ...BASE.flatMap(
    (line, at) =>
      ({ keep: [line], remove: [], rewrite: [`${who} ${at}`], add: [line, `${who} ${at}`] })[
        steps[at]
      ],
  ),
];

it("loses neither side's lines of a text unless they were shown to choose from, and restores none", async () => {
  await fc.assert(
    fc.property(edits, edits, side, (myEdits, theirEdits, chosen) => {
      const texts = { mine: edited('mine', myEdits), theirs: edited('theirs', theirEdits) };
      const { value, conflicts } = merged(
        ...[['Title', ...BASE], texts.mine, texts.theirs].map((lines) => lines.join('\n')),
        chosen,
      );
      const lines = value.split('\n');
      const shown = (who) => conflicts.flatMap((conflict) => conflict[who]?.split('\n') ?? []);
      const declined = shown(chosen === 'mine' ? 'theirs' : 'mine');

      for (const line of new Set([...BASE, ...texts.mine, ...texts.theirs])) {
        const holders = Object.values(texts).filter((text) => text.includes(line)).length;
        const isWanted = holders === 2 || (holders === 1 && !BASE.includes(line));
        expect([line, lines.includes(line)]).toEqual([
          line,
          shown(chosen).includes(line) || (isWanted && !declined.includes(line)),
        ]);
      }
      for (const text of Object.values(texts))
        expect(lines.filter((line) => text.includes(line))).toEqual(
          text.filter((line) => lines.includes(line)),
        );
    }),
    SEEDED,
  );
});

it.each([
  ['neighbouring lines', 'a\nb', 'A\nb', 'a\nB', 'A\nB'],
  ['a changed last line and a new one', 'a\nb', 'a\nb\nc', 'a\nB', 'a\nB\nc'],
  ['the same change', 'a\nb\nc', 'A\nb\nC', 'A\nb\nc', 'A\nb\nC'],
  ['a removed person and a new one', ['ada', 'bob'], ['ada', 'bob', 'cy'], ['bob'], ['bob', 'cy']],
])('merges %s without asking', (_case, base, mine, theirs, value) => {
  expect(merged(base, mine, theirs)).toEqual({ value, conflicts: [] });
});

it('can keep the lines that both added at one place', () => {
  expect(merged('a', 'a\nmine', 'a\ntheirs', 'both')).toMatchObject({
    value: 'a\ntheirs\nmine',
    conflicts: [{ mine: 'mine', theirs: 'theirs', canKeepBoth: true }],
  });
});

it('takes a sequence of waits as one value', () => {
  expect(merged([15, 30], [15, 15, 30], [15]).conflicts).toMatchObject([{ theirs: [15] }]);
});

it("asks which of two changes to a program's arguments stays, since their order matters", () => {
  const versions = { base: ['run'], mine: ['-v', 'run'], theirs: ['run', '--port', '1'] };
  expect(merge(['execution', 'args'], versions, () => 'theirs')).toEqual(versions.theirs);
});
