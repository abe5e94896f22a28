import { z } from 'zod';

// A provider refuses a whole request over one tool's schema, and each refuses other things. So a
// server's schema is rebuilt from the few keywords that all of them take. What is lost only makes it
// looser, and the server still checks the arguments.

export type Schema = z.core.JSONSchema.JSONSchema;

const MAX_DEPTH = 8;
/** References can make a small schema enormous once they are written out. */
const MAX_NODES = 400;
const MAX_DESCRIPTION_LENGTH = 1000;

const lenient = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.optional().catch(undefined);
const typeName = z.enum(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const schemas = lenient(z.array(z.unknown()).min(1));

/** A keyword that is malformed counts as absent. */
const keywords = z
  .object({
    $ref: lenient(z.string()),
    type: lenient(z.union([typeName, z.array(typeName).min(1)])),
    description: lenient(z.string()),
    format: lenient(z.string()),
    pattern: lenient(z.string()),
    default: lenient(scalar),
    const: lenient(scalar),
    enum: lenient(z.array(scalar).min(1)),
    minimum: lenient(z.number()),
    maximum: lenient(z.number()),
    items: z.unknown(),
    properties: lenient(z.record(z.string(), z.unknown())),
    required: lenient(z.array(z.string())),
    additionalProperties: z.unknown(),
    anyOf: schemas,
    oneOf: schemas,
    allOf: schemas,
  })
  .partial()
  .catch({});
type Keywords = z.infer<typeof keywords>;

/** The result is an object with properties, and has no references and no union at its top. */
export function portableSchema(root: unknown): Schema {
  let nodes = 0;

  /** Reads a schema, with its reference and its `allOf` merged into it. */
  const read = (given: unknown, depth: number): Keywords => {
    if (depth > MAX_DEPTH || ++nodes > MAX_NODES) return {};
    const { $ref, allOf = [], ...own } = keywords.parse(given);
    const parts = [...($ref ? [pointedTo(root, $ref)] : []), ...allOf];
    return merged([...parts.map((part) => read(part, depth + 1)), own]);
  };

  const rebuild = (given: Keywords, depth: number): Schema => {
    const { type, properties, required = [], items, additionalProperties: others } = given;
    const inner = (one: unknown): Schema => rebuild(read(one, depth + 1), depth + 1);
    const types = [...new Set([type ?? (properties ? 'object' : [])].flat())];
    const forms = types.map((one): Schema => {
      if (one === 'array') return { type: one, items: inner(items) };
      if (one !== 'object') return { type: one };
      const fields = Object.entries(properties ?? {}).map(
        ([key, field]) => [key, inner(field)] as const,
      );
      return {
        type: one,
        properties: Object.fromEntries(fields),
        required: [...new Set(required)].filter((key) => fields.some(([name]) => name === key)),
        ...(others instanceof Object && { additionalProperties: inner(others) }),
      };
    });
    const union = forms.length > 0 ? forms : ((given.anyOf ?? given.oneOf)?.map(inner) ?? []);
    return { ...(union.length > 1 ? { anyOf: union } : union[0]), ...annotationsOf(given) };
  };

  const top = read(root, 0);
  // Each form of a union at the top lends its properties, and none of them is required.
  const forms = (top.anyOf ?? top.oneOf ?? []).map((form) => read(form, 1).properties ?? {});
  const shapes = Map.groupBy(forms.flatMap(Object.entries), ([key]) => key);
  const lent = [...shapes].map(
    ([key, all]) => [key, { anyOf: all.map(([, one]) => one as unknown) }] as const,
  );
  const properties = { ...Object.fromEntries(lent), ...top.properties };
  return rebuild({ type: 'object', properties, required: top.required }, 0);
}

function merged(parts: Keywords[]): Keywords {
  return parts.reduce((all, part) => ({
    ...all,
    ...Object.fromEntries(Object.entries(part).filter(([, value]) => value !== undefined)),
    ...(all.properties && { properties: { ...all.properties, ...part.properties } }),
    required: [...(all.required ?? []), ...(part.required ?? [])],
  }));
}

/** A pattern is only described, since the host would otherwise run it on the model's arguments. */
function annotationsOf(given: Keywords): Schema {
  const { description, format, pattern, minimum, maximum } = given;
  const choices = given.enum ?? (given.const === undefined ? undefined : [given.const]);
  const words = [
    description?.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed(),
    format && `Format: ${format}.`,
    pattern && `Pattern: ${pattern}`,
    given.default !== undefined && `Default: ${JSON.stringify(given.default)}.`,
  ].filter(Boolean);
  return {
    ...(words.length > 0 && { description: words.join(' ') }),
    ...(choices && { enum: [...new Set(choices)] }),
    ...(minimum !== undefined && { minimum }),
    ...(maximum !== undefined && { maximum }),
  };
}

/** Follows a JSON Pointer within the schema. A reference to anything else leads to nothing. */
function pointedTo(root: unknown, reference: string): unknown {
  const [start, ...steps] = reference.split('/');
  return steps
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce<unknown>(
      (outer, step) => (Object(outer) as Record<string, unknown>)[step],
      start === '#' ? root : undefined,
    );
}
