import { expect, it } from 'vitest';
import { z } from 'zod';
import { SETTINGS } from '#platforms';
import { code, formsOf, page, table, typesOf } from './markdown.js';

const PREFACE = `# Settings

<!-- Generated from the schemas. After changing one: npm test -- settings-reference --update -->

Settings live in Postgres with every revision kept, and take effect with no restart. Change them in the [panel](panel.md#settings), as a [YAML file](command-line.md#settings-as-a-file), or through the [API](api.md#settings). Secrets and addresses are not settings: they come from the [environment](reference/variables.md).

\`[]\` stands for each item of a list. Where a key holds a group of fields that is listed already, it says so.`;

const ABOUT = {
  sources: 'What is listened to. See [GitHub](github.md).',
  policy: 'Who may ask for what. Each save is a new Policy version. See [Admission](admission.md).',
  evaluation: 'How the Router runs.',
  execution: 'How Tickets run. See [The Executor](executor.md) and [Security](security.md).',
  deployment: 'How the services run.',
};

/** `seen` has the path at which each group of fields was first listed. */
function rowsOf({ properties }, prefix, seen) {
  return Object.entries(properties).flatMap(([key, schema]) => {
    const named = schema.additionalProperties?.properties && schema.additionalProperties;
    const group = formsOf(schema.items ?? named ?? schema).find((form) => form.properties);
    const path = prefix + key + (named ? '.NAME' : group && schema.items ? '[]' : '');
    const shape = JSON.stringify(group?.properties);
    const twin = group && Object.keys(group.properties).length > 2 && seen.get(shape);
    if (group && !twin) seen.set(shape, path);
    const given = group && JSON.stringify(schema.default) === '{}' ? undefined : schema.default;
    const ids = group && given?.[0]?.id && given.map(({ id }) => code(id)).join(', ');
    const meaning = [schema.description, twin && `It has the fields of ${code(twin)}.`];
    const own = [
      code(path),
      typesOf(schema),
      ids || (given !== undefined ? code(given) : group ? '' : 'required'),
      meaning.filter(Boolean).join(' '),
    ];
    const inner = group && !twin ? rowsOf(group, `${path}.`, seen) : [];
    return inner.length > 0 && !own[2] && !own[3] ? inner : [own, ...inner];
  });
}

it('has every setting in docs/settings.md as its schema has it, each with a meaning', async () => {
  const sections = Object.entries(SETTINGS).map(([group, schema]) => {
    const rows = rowsOf(z.toJSONSchema(schema, { io: 'input' }), '', new Map());
    expect(rows.filter(([, , , meaning]) => !meaning).map(([path]) => path)).toEqual([]);
    const listed = table(['Key', 'Takes', 'Default', 'Meaning'], rows);
    return `## ${code(group)}\n\n${ABOUT[group] ?? ''}\n\n${listed}`;
  });
  await expect(await page(PREFACE, sections)).toMatchFileSnapshot('../../docs/settings.md');
});
