import { isGroup, type Path } from './values.js';

/** This is the part of JSON Schema that the settings use. */
export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  'x-zh'?: { title: string; description?: string };
  default?: unknown;
  /** A new item starts with this, although a stored one without the field has the default. */
  'x-initial'?: unknown;
  /** Maps other programs' names for its fields to ours. */
  'x-aliases'?: Record<string, string>;
  const?: string;
  enum?: string[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}

export interface FieldProps {
  schema: Schema;
  path: Path;
  value: unknown;
  onChange: (value: unknown) => void;
  errorAt: (path: Path) => string | undefined;
  readOnly: boolean;
}

/** Lists the forms that a value can take. */
export function formsOf(schema: Schema): { forms: Schema[]; nullable: boolean } {
  const all = flatten(schema);
  const forms = all.filter(({ type }) => type !== 'null');
  return { forms, nullable: forms.length < all.length };
}

function flatten(schema: Schema): Schema[] {
  return (
    schema.anyOf?.flatMap(flatten) ?? [schema.type].flat().map((type) => ({ ...schema, type }))
  );
}

/** Makes a new item with its defaults, and an empty value where it has none. */
export function blank(schema: Schema): unknown {
  const { properties, type } = schema;
  const given = schema['x-initial'] ?? schema.default;
  if (!properties || given === null)
    return given !== undefined ? given : type === 'number' ? 0 : '';
  const fields = Object.entries(properties).map(([key, field]) => [key, blank(field)] as const);
  return { ...Object.fromEntries(fields), ...(isGroup(given) && given) };
}

/** Finds the schema of a field, or of a list's rows. */
export function schemaOf(outer: Schema, step: unknown): Schema | undefined {
  return flatten(outer)
    .map((form) =>
      typeof step === 'string' ? (form.properties?.[step] ?? namedRowOf(form)) : form.items,
    )
    .find(Boolean);
}

/** Finds the schema of the rows in a setting that has each of them under a name. */
export function namedRowOf({ additionalProperties: row }: Schema): Schema | undefined {
  return typeof row === 'object' && row.properties ? row : undefined;
}
