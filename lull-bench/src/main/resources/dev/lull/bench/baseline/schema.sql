-- db-scheduler's own table, without its index on last_heartbeat: no measured statement needs it.
-- Its key starts with the instance, so that no plan can scan all the tasks of one name.
--
-- Updated tables have a fill factor of 50, which allows HOT updates without index writes.
CREATE TABLE scheduled_tasks (
  task_name            text COLLATE "C" NOT NULL,
  task_instance        text COLLATE "C" NOT NULL,
  task_data            bytea,
  execution_time       timestamptz NOT NULL,
  picked               boolean NOT NULL DEFAULT false,
  picked_by            text,
  last_success         timestamptz,
  last_failure         timestamptz,
  consecutive_failures int,
  last_heartbeat       timestamptz,
  version              bigint NOT NULL DEFAULT 1,
  PRIMARY KEY (task_instance, task_name)
) WITH (fillfactor = 50);
CREATE INDEX ON scheduled_tasks (execution_time);

-- "answered" is the version of the last stored reply, and "delivered" that of the last delivered one.
CREATE TABLE conversations (
  id            text COLLATE "C" PRIMARY KEY,
  version       bigint NOT NULL DEFAULT 1,
  answered      bigint NOT NULL DEFAULT 0,
  delivered     bigint NOT NULL DEFAULT 0,
  waiting_since timestamptz DEFAULT now(),
  active_at     timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 50);

-- A reply has a null id, and sorts after the message with the same version.
CREATE TABLE messages (
  conversation text COLLATE "C" NOT NULL,
  version      bigint NOT NULL,
  is_reply     boolean NOT NULL,
  id           text COLLATE "C",
  text         text NOT NULL,
  covers       text[],
  called_at     timestamptz,
  at           timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (conversation, version, is_reply)
);
CREATE UNIQUE INDEX ON messages (conversation, id) WHERE id IS NOT NULL;

CREATE TABLE runs (
  subject    text COLLATE "C" PRIMARY KEY,
  status     text NOT NULL DEFAULT 'QUEUED',
  input      text NOT NULL,
  output     text,
  created_at timestamptz NOT NULL DEFAULT now(),
  called_at   timestamptz,
  ended_at   timestamptz
) WITH (fillfactor = 50);
