import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { offerOf } from './offer.js';

const schemaOf = (inputSchema) => offerOf('server', { name: 'tool', inputSchema }).schema;

it('gives each tool a name of its own that every provider takes, behind any agent', async () => {
  const name = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.stringMatching(/^[a_.]{1,4}$/),
    fc.string({ minLength: 60 }),
  );
  const pairs = fc.uniqueArray(fc.tuple(name, name), { selector: JSON.stringify, minLength: 30 });
  await fc.assert(
    fc.property(pairs, (all) => {
      const names = all.map(
        ([server, tool]) => offerOf(server, { name: tool, inputSchema: {} }).name,
      );
      for (const one of names) expect(`mcp__superagent__${one}`).toMatch(/^[\w-]{1,64}$/);
      expect(new Set(names).size).toBe(all.length);
    }),
    { seed: 1, numRuns: 20 },
  );
});

it('keeps what a schema says, without the forms that some provider refuses', () => {
  expect(
    schemaOf({
      $schema: 'http://json-schema.org/draft-07/schema#',
      $defs: { day: { type: 'string', format: 'date', pattern: '^(\\d+-?)+$' } },
      allOf: [{ properties: { since: { $ref: '#/$defs/day', description: 'From.' } } }],
      oneOf: [{ properties: { by: { const: 'id' } } }, { properties: { by: { const: 'name' } } }],
      properties: {
        tags: { type: ['array', 'null'] },
        limit: { type: 'integer', minimum: 1, exclusiveMinimum: true, default: 20 },
        type: 'object',
      },
      required: ['since', 'gone'],
    }),
  ).toEqual({
    type: 'object',
    properties: {
      by: { anyOf: [{ enum: ['id'] }, { enum: ['name'] }] },
      since: { type: 'string', description: 'From. Format: date. Pattern: ^(\\d+-?)+$' },
      tags: { anyOf: [{ type: 'array', items: {} }, { type: 'null' }] },
      limit: { type: 'integer', minimum: 1, description: 'Default: 20.' },
      type: {},
    },
    required: ['since'],
  });
});

it('makes a valid schema of modest size from anything, even one that refers to itself', async () => {
  const ajv = new Ajv2020();
  const keys =
    'type items properties required enum const anyOf oneOf allOf $ref minimum a $b'.split(' ');
  const { schema } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('#', '#/properties/a', 'object', 'array', 'text', 'a', 1, true, null),
      fc.array(tie('value'), { maxLength: 3 }),
      tie('schema'),
    ),
    schema: fc.dictionary(fc.constantFrom(...keys), tie('value'), { maxKeys: 6 }),
  }));
  const itself = { $ref: '#' };
  const endless = { properties: Object.fromEntries(keys.map((key) => [key, itself])) };
  await fc.assert(
    fc.property(schema, (given) => {
      const made = schemaOf(given);
      expect(ajv.validateSchema(made)).toBe(true);
      expect(Object.keys(made)).toEqual(['type', 'properties', 'required']);
      for (const key of Object.keys(made.properties)) expect(key).toMatch(/^[\w.-]{1,64}$/);
      expect(JSON.stringify(made).length).toBeLessThan(50_000);
    }),
    { seed: 1, numRuns: 200, examples: [[endless]] },
  );
});
