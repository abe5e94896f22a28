import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A listed table, its time and the kind of each row, which its list is filtered and counted by. */
const LISTED = [
  ['triggers', 'received_at', 'disposition'],
  ['tickets', 'created_at', 'coalesce(stage, outcome)'],
  ['evals', 'started_at', 'eval_result(outcome, decisions)'],
  ['messages', 'created_at', 'message_state(sent_at, dropped_at)'],
  ['threads', 'first_seen_at', `'thread'::text`],
] as const;

const SEARCHED = [
  ['triggers', 'text'],
  ['tickets', 'title'],
  ['threads', 'title'],
  ['messages', 'text'],
] as const;

const SCHEMA = `
CREATE TABLE api_tokens (
  id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name       text NOT NULL,
  role       text NOT NULL,
  digest     bytea NOT NULL UNIQUE,
  created_by text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  revoked_at timestamptz
);
CREATE UNIQUE INDEX api_tokens_named ON api_tokens (lower(name)) WHERE revoked_at IS NULL;

CREATE TABLE slot_load (
  hour     timestamptz PRIMARY KEY,
  capacity integer NOT NULL,
  held     integer NOT NULL,
  awaited  integer NOT NULL
);

-- Counting a list takes as long as the list is. Its rows here sum to the same number.
CREATE TABLE tallies (
  subject text NOT NULL,
  kind    text NOT NULL,
  hour    timestamptz NOT NULL,
  count   integer NOT NULL
);

CREATE FUNCTION eval_result(outcome text, decisions jsonb) RETURNS text
IMMUTABLE PARALLEL SAFE RETURN CASE
  WHEN outcome IS DISTINCT FROM 'decided' THEN coalesce(outcome, 'running')
  WHEN decisions @> '[{"action": "accept"}]' THEN 'accept'
  WHEN decisions @> '[{"action": "would-accept"}]' THEN 'would-accept'
  ELSE coalesce(decisions -> 0 ->> 'action', 'ignore') END;

CREATE FUNCTION message_state(sent_at timestamptz, dropped_at timestamptz) RETURNS text
IMMUTABLE PARALLEL SAFE RETURN CASE
  WHEN sent_at IS NOT NULL THEN 'sent' WHEN dropped_at IS NOT NULL THEN 'dropped' ELSE 'waiting' END;

-- Most Chinese words are too short for a trigram, so these are the characters and their pairs.
CREATE FUNCTION wide_grams(written text) RETURNS text[]
IMMUTABLE STRICT PARALLEL SAFE COST 1000 RETURN (
  SELECT wide || ARRAY(SELECT one || next FROM unnest(wide, wide[2:]) AS pair (one, next) WHERE next IS NOT NULL)
  FROM string_to_array(regexp_replace(written, '[\\u0001-\\u2e7f]+', '', 'g'), NULL) AS wide);

CREATE EXTENSION IF NOT EXISTS pg_trgm;

ALTER TABLE threads ADD first_seen_at timestamptz NOT NULL DEFAULT now();
CREATE INDEX threads_newest ON threads (first_seen_at, id);
CREATE INDEX threads_by_number ON threads (number);
CREATE INDEX threads_by_url ON threads (url);
CREATE INDEX triggers_by_url ON triggers (url);
CREATE INDEX triggers_by_platform_id ON triggers (split_part(id, ':', -1));
CREATE INDEX evals_newest ON evals (started_at, id);
CREATE INDEX messages_newest ON messages (created_at, id);
CREATE INDEX messages_of_thread ON messages (thread_id);
CREATE INDEX audit_newest ON audit (created_at, id);
CREATE INDEX audit_of_operators ON audit (created_at, id) WHERE actor = 'admin' OR actor LIKE 'token:%';
`;

function listing([table, time, kind]: (typeof LISTED)[number]): string {
  const key = `${kind} AS kind, date_trunc('hour', ${time}, 'UTC') AS hour`;
  const add = (changes: string): string =>
    `INSERT INTO tallies SELECT '${table}', kind, hour, sum(count) FROM (${changes}) changes
     GROUP BY 2, 3 HAVING sum(count) <> 0;`;
  const [came, went] = [
    `SELECT ${key}, 1 AS count FROM came`,
    `SELECT ${key}, -1 AS count FROM went`,
  ];
  const on = (event: string, tables: string): string =>
    `CREATE TRIGGER tally_${event} AFTER ${event} ON ${table} REFERENCING ${tables} EXECUTE FUNCTION tally_${table}();`;
  return `
    CREATE FUNCTION tally_${table}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      CASE TG_OP
        WHEN 'INSERT' THEN ${add(came)}
        WHEN 'DELETE' THEN ${add(went)}
        ELSE ${add(`${came} UNION ALL ${went}`)}
      END CASE;
      RETURN NULL;
    END $$;
    ${on('insert', 'NEW TABLE AS came')}
    ${on('delete', 'OLD TABLE AS went')}
    ${on('update', 'OLD TABLE AS went NEW TABLE AS came')}
    ${add(`SELECT ${key}, 1 AS count FROM ${table}`)}
    ${table === 'threads' ? '' : `CREATE INDEX ${table}_of_kind ON ${table} ((${kind}), ${time}, id);`}`;
}

/** The planner tells a common word from a rare one by trying it on the column's histogram. */
function searching([table, column]: (typeof SEARCHED)[number]): string {
  return `
    CREATE INDEX ${table}_trigrams ON ${table} USING gin (${column} gin_trgm_ops);
    CREATE INDEX ${table}_wide_grams ON ${table} USING gin (wide_grams(${column}))
      WHERE ${column} ~ '[^\\u0001-\\u2e7f]';
    ALTER TABLE ${table} ALTER ${column} SET STATISTICS 400;`;
}

export class Operations1798243200000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query([SCHEMA, ...LISTED.map(listing), ...SEARCHED.map(searching)].join('\n'));
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup to go back.'));
  }
}
