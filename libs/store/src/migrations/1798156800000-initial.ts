import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
CREATE TABLE settings (
  name       text NOT NULL,
  revision   integer NOT NULL,
  value      jsonb NOT NULL,
  author     text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (name, revision)
);

CREATE TABLE prompts (
  name       text NOT NULL,
  revision   integer NOT NULL,
  text       text,
  shipped    text NOT NULL,
  author     text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (name, revision)
);

CREATE TABLE commands (
  key        text PRIMARY KEY,
  answer     jsonb,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX commands_oldest ON commands (created_at);

CREATE TABLE audit (
  id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  actor      text NOT NULL,
  action     text NOT NULL,
  subjects   text[] NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE events (
  id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  source      text NOT NULL,
  delivery    text NOT NULL,
  name        text NOT NULL,
  body        bytea NOT NULL,
  urgent      boolean NOT NULL DEFAULT false,
  received_at timestamptz NOT NULL DEFAULT now(),
  settled_at  timestamptz,
  failures    integer NOT NULL DEFAULT 0,
  faults      integer NOT NULL DEFAULT 0,
  last_error  text,
  due_at      timestamptz NOT NULL DEFAULT now(),
  parked_at   timestamptz,
  UNIQUE (source, delivery)
);
CREATE INDEX events_unsettled ON events (urgent DESC, due_at) WHERE settled_at IS NULL;
CREATE INDEX events_settled ON events (settled_at) WHERE settled_at IS NOT NULL;

CREATE TABLE threads (
  id           text PRIMARY KEY,
  source       text NOT NULL,
  repository   text NOT NULL,
  number       integer NOT NULL,
  kind         text NOT NULL,
  title        text NOT NULL,
  url          text NOT NULL,
  pull_request jsonb
);

CREATE SEQUENCE eval_ids AS integer;
CREATE TABLE evals (
  id             integer PRIMARY KEY,
  thread_id      text NOT NULL REFERENCES threads,
  trigger_ids    text[] NOT NULL,
  strength       text NOT NULL,
  decisions      jsonb NOT NULL,
  policy_version integer NOT NULL,
  timeouts       integer NOT NULL,
  outcome        text,
  started_at     timestamptz NOT NULL,
  ended_at       timestamptz
);
CREATE UNIQUE INDEX evals_one_running ON evals (thread_id) WHERE ended_at IS NULL;
CREATE INDEX evals_by_thread ON evals (thread_id, id);

CREATE TABLE triggers (
  id              text PRIMARY KEY,
  thread_id       text NOT NULL REFERENCES threads,
  scope           text NOT NULL,
  kind            text NOT NULL,
  sender          jsonb NOT NULL,
  listed          boolean NOT NULL,
  text            text NOT NULL,
  url             text NOT NULL,
  addressed       boolean NOT NULL,
  mentions_others boolean NOT NULL,
  reply_to        text,
  detail          jsonb NOT NULL,
  occurred_at     timestamptz NOT NULL,
  disposition     text NOT NULL,
  reason          text NOT NULL,
  strength        text,
  admission       text,
  awaits_eval     boolean NOT NULL,
  eval_id         integer REFERENCES evals,
  decision        text,
  ticket_ids      integer[] NOT NULL,
  owner_ids       integer[] NOT NULL,
  handed_back_by  integer[] NOT NULL,
  received_at     timestamptz NOT NULL
);
CREATE INDEX triggers_by_thread ON triggers (thread_id, received_at);
CREATE INDEX triggers_newest ON triggers (received_at, id);
CREATE INDEX triggers_to_erase ON triggers (received_at)
  WHERE disposition IN ('filtered', 'rejected') AND NOT detail ? 'erased';

CREATE SEQUENCE ticket_ids AS integer;
CREATE TABLE tickets (
  id              integer PRIMARY KEY,
  title           text NOT NULL,
  short_name      text NOT NULL UNIQUE,
  repository      text NOT NULL,
  branch          text NOT NULL,
  branch_since    integer NOT NULL,
  pushed          text[] NOT NULL,
  unfollowed      text[] NOT NULL,
  language        text NOT NULL,
  trigger_id      text NOT NULL UNIQUE REFERENCES triggers,
  thread_id       text NOT NULL REFERENCES threads,
  reply_to        text,
  mandate         jsonb NOT NULL,
  slot            text NOT NULL,
  slot_priority   text NOT NULL,
  slot_since      timestamptz NOT NULL,
  replica         text,
  lease           uuid,
  epoch           integer NOT NULL,
  inputs_at_grant integer NOT NULL,
  recoveries      integer NOT NULL,
  allowances      integer NOT NULL,
  over_budget     boolean NOT NULL,
  automatic_wake_ups integer NOT NULL,
  asked_for_person   boolean NOT NULL,
  resumed         jsonb,
  input_count     integer NOT NULL,
  report_count    integer NOT NULL,
  message_count   integer NOT NULL,
  report          jsonb,
  question        jsonb,
  announced       text,
  delivery_failed boolean NOT NULL,
  wake_at         timestamptz,
  stage           text,
  outcome         text,
  created_at      timestamptz NOT NULL,
  updated_at      timestamptz NOT NULL,
  ended_at        timestamptz,
  CHECK ((stage IS NULL) <> (outcome IS NULL))
);
CREATE INDEX tickets_with_slots ON tickets (slot, slot_since) WHERE slot <> 'none';
CREATE INDEX tickets_due ON tickets (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX tickets_open ON tickets (lower(repository), id) WHERE outcome IS NULL;
CREATE INDEX tickets_newest ON tickets (created_at, id);

CREATE TABLE assignments (
  ticket_id  integer NOT NULL REFERENCES tickets,
  number     integer NOT NULL,
  cause      text NOT NULL,
  model      text,
  created_at timestamptz NOT NULL,
  started_at timestamptz,
  ended_at   timestamptz,
  end_reason text,
  PRIMARY KEY (ticket_id, number)
);

CREATE TABLE subscriptions (
  ticket_id    integer NOT NULL REFERENCES tickets,
  thread_id    text NOT NULL REFERENCES threads,
  context_only boolean NOT NULL,
  tie          text,
  spent        boolean NOT NULL,
  ci_seen      text,
  rerun_head   text,
  created_at   timestamptz NOT NULL,
  PRIMARY KEY (ticket_id, thread_id)
);
CREATE INDEX subscriptions_by_thread ON subscriptions (thread_id);

CREATE TABLE ownerships (
  trigger_id text NOT NULL REFERENCES triggers,
  ticket_id  integer NOT NULL REFERENCES tickets,
  thread_id  text NOT NULL,
  shared     boolean NOT NULL,
  state      text NOT NULL,
  PRIMARY KEY (trigger_id, ticket_id)
);
CREATE INDEX ownerships_open ON ownerships (ticket_id) WHERE state = 'open';

CREATE TABLE inputs (
  id          text PRIMARY KEY,
  ticket_id   integer NOT NULL REFERENCES tickets,
  number      integer NOT NULL,
  kind        text NOT NULL,
  trigger_ids text[] NOT NULL,
  text        text,
  trust       text NOT NULL,
  wakes       boolean NOT NULL,
  gathering   jsonb,
  created_at  timestamptz NOT NULL,
  UNIQUE (ticket_id, number)
);

CREATE TABLE reports (
  ticket_id  integer NOT NULL REFERENCES tickets,
  number     integer NOT NULL,
  assignment integer NOT NULL,
  author     text NOT NULL,
  status     text NOT NULL,
  summary    text NOT NULL,
  question   jsonb,
  created_at timestamptz NOT NULL,
  PRIMARY KEY (ticket_id, number)
);

CREATE TABLE messages (
  id          text PRIMARY KEY,
  ticket_id   integer REFERENCES tickets,
  kind        text NOT NULL,
  thread_id   text NOT NULL REFERENCES threads,
  reply_to    text,
  text        text NOT NULL,
  choices     text[] NOT NULL,
  created_at  timestamptz NOT NULL,
  sent_at     timestamptz,
  url         text,
  dropped_at  timestamptz,
  drop_reason text
);
CREATE INDEX messages_by_ticket ON messages (ticket_id);

-- An Effect is deleted when it is done, so this table holds only what is still to do.
CREATE TABLE effects (
  id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  kind             text NOT NULL,
  key              text NOT NULL,
  "group"          text NOT NULL,
  replica          text,
  payload          jsonb NOT NULL,
  generation       integer NOT NULL DEFAULT 1,
  failures         integer NOT NULL DEFAULT 0,
  faults           integer NOT NULL DEFAULT 0,
  last_error       text,
  due_at           timestamptz NOT NULL DEFAULT now(),
  parked_at        timestamptz,
  runs             integer NOT NULL DEFAULT 0,
  claim            uuid,
  claim_expires_at timestamptz,
  created_at       timestamptz NOT NULL DEFAULT now(),
  UNIQUE (kind, key)
);
CREATE INDEX effects_in_line ON effects (kind, "group", id) WHERE parked_at IS NULL;
CREATE INDEX effects_due ON effects (kind, due_at) WHERE parked_at IS NULL;
CREATE INDEX effects_claimed ON effects (claim) WHERE claim IS NOT NULL;

CREATE TABLE effect_streaks (
  kind       text PRIMARY KEY,
  failures   integer NOT NULL DEFAULT 1,
  last_error text NOT NULL
);

CREATE TABLE pauses (
  hard       boolean NOT NULL,
  actor      text NOT NULL,
  started_at timestamptz PRIMARY KEY,
  ended_at   timestamptz
);
CREATE UNIQUE INDEX pauses_current ON pauses ((true)) WHERE ended_at IS NULL;

CREATE VIEW parked AS
  SELECT 'event-' || id AS id, 'event' AS kind, source || ' ' || name AS subject, last_error AS error, parked_at
  FROM events WHERE settled_at IS NULL AND parked_at IS NOT NULL
  UNION ALL
  SELECT 'effect-' || id, kind, key, last_error, parked_at FROM effects WHERE parked_at IS NOT NULL;

CREATE TABLE replicas (
  lease      uuid PRIMARY KEY,
  name       text NOT NULL,
  slots      integer NOT NULL,
  sandbox    text NOT NULL,
  pool       text,
  draining   boolean NOT NULL DEFAULT false,
  expires_at timestamptz NOT NULL
);

CREATE TABLE sessions (
  id         text PRIMARY KEY,
  model      jsonb NOT NULL,
  holder     uuid,
  created_at timestamptz NOT NULL DEFAULT now()
);

-- The entry is text, not jsonb: jsonb refuses the NUL that a command's output can hold.
CREATE TABLE history (
  session_id text NOT NULL REFERENCES sessions,
  number     integer NOT NULL,
  format     integer NOT NULL,
  role       text NOT NULL,
  entry      text NOT NULL,
  input_id   text,
  epoch      integer,
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (session_id, number),
  UNIQUE (session_id, input_id)
);

CREATE TABLE model_calls (
  id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  caller        text NOT NULL,
  repository    text NOT NULL,
  ticket_id     integer REFERENCES tickets,
  model         text NOT NULL,
  input_tokens  integer NOT NULL,
  cached_tokens integer NOT NULL,
  output_tokens integer NOT NULL,
  cost          double precision NOT NULL,
  created_at    timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX model_calls_by_ticket ON model_calls (ticket_id);
CREATE INDEX model_calls_by_time ON model_calls (created_at);

-- The sums of model_calls, so that a budget check before each call reads at most 31 rows.
CREATE TABLE daily_spend (
  day    date PRIMARY KEY,
  tokens bigint NOT NULL,
  cost   double precision NOT NULL,
  steps  integer NOT NULL
);

CREATE TABLE model_outages (
  model     text PRIMARY KEY,
  error     text NOT NULL,
  probes    integer NOT NULL DEFAULT 1,
  probed_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE checkpoints (
  ticket_id  integer PRIMARY KEY REFERENCES tickets,
  epoch      integer NOT NULL,
  snapshot   text NOT NULL,
  bundle     bytea NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);
`;

export class Initial1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup to go back.'));
  }
}
