import { format } from 'prettier';

export const code = (value) => `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;

export const table = (heads, rows) =>
  [heads, heads.map(() => '-'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

/** Joins the blocks into a page that `npm run check` accepts. */
export const page = (...blocks) => format(blocks.flat().join('\n\n'), { parser: 'markdown' });

export const formsOf = (schema) => schema.anyOf?.flatMap(formsOf) ?? [schema];

/** Says what a JSON schema takes. */
export function typesOf(schema) {
  const names = formsOf(schema).flatMap(({ enum: choices, type, items }) =>
    choices
      ? choices.map(code)
      : [type]
          .flat()
          .map((name) => (items ? `list of ${typesOf(items)}${items.enum ? '' : 's'}` : name)),
  );
  return [...new Set(names)].join(', ');
}
