-- Both databases run this script. On SQLite, WITH and COLLATE "C" (its default order) are removed.
--
-- "key" identifies a conversation or a step's subject, and "n" is the row number within it. Times
-- are epoch milliseconds. "doc" is the record as JSON; the other columns copy fields for indexing.
-- "kept_since" is the start of the row's retention period, or NULL while it must not be deleted.

-- A turn updates the row several times. The fillfactor allows HOT updates, which skip the indexes.
CREATE TABLE lull_conversations (
  key        text COLLATE "C" NOT NULL,
  n          bigint NOT NULL,
  flow       text COLLATE "C" NOT NULL,
  status     text COLLATE "C" NOT NULL,
  at         bigint NOT NULL,
  name       text COLLATE "C" NOT NULL,
  kept_since bigint,
  doc        text NOT NULL,
  PRIMARY KEY (key, n)
) WITH (fillfactor = 50);
CREATE INDEX lull_conversations_listed ON lull_conversations (flow, status, at, key, n);
CREATE INDEX lull_conversations_named ON lull_conversations (name);
CREATE INDEX lull_conversations_kept ON lull_conversations (kept_since) WHERE kept_since IS NOT NULL;

-- Each conversation's event log. "name" is the message id, or NULL if the event has no message.
CREATE TABLE lull_events (
  key  text COLLATE "C" NOT NULL,
  n    bigint NOT NULL,
  name text COLLATE "C",
  doc  text NOT NULL,
  PRIMARY KEY (key, n)
);
CREATE UNIQUE INDEX lull_events_named ON lull_events (name, key) WHERE name IS NOT NULL;

-- A subject has a row only if its version is above 1 or it has pending notifications.
CREATE TABLE lull_subjects (
  key text COLLATE "C" NOT NULL,
  n   bigint NOT NULL,
  doc text NOT NULL,
  PRIMARY KEY (key, n)
);

-- "n" is the version and "name" the subject.
CREATE TABLE lull_runs (
  key        text COLLATE "C" NOT NULL,
  n          bigint NOT NULL,
  flow       text COLLATE "C" NOT NULL,
  status     text COLLATE "C" NOT NULL,
  at         bigint NOT NULL,
  name       text COLLATE "C" NOT NULL,
  kept_since bigint,
  doc        text NOT NULL,
  PRIMARY KEY (key, n)
);
CREATE INDEX lull_runs_listed ON lull_runs (flow, status, at, key, n);
CREATE INDEX lull_runs_named ON lull_runs (name);
CREATE INDEX lull_runs_kept ON lull_runs (kept_since) WHERE kept_since IS NOT NULL;

-- Queued deliveries. The head of each queue is stored in its owner's row instead.
CREATE TABLE lull_deliveries (
  key text COLLATE "C" NOT NULL,
  n   bigint NOT NULL,
  doc text NOT NULL,
  PRIMARY KEY (key, n)
);

CREATE TABLE lull_dead_letters (
  key        text COLLATE "C" NOT NULL,
  n          bigint NOT NULL,
  flow       text COLLATE "C" NOT NULL,
  status     text COLLATE "C" NOT NULL,
  at         bigint NOT NULL,
  kept_since bigint,
  doc        text NOT NULL,
  PRIMARY KEY (key, n)
);
CREATE INDEX lull_dead_letters_listed ON lull_dead_letters (flow, status, at, key, n);
CREATE INDEX lull_dead_letters_kept ON lull_dead_letters (kept_since) WHERE kept_since IS NOT NULL;

CREATE TABLE lull_alerts (
  key text COLLATE "C" NOT NULL,
  n   bigint NOT NULL,
  doc text NOT NULL,
  PRIMARY KEY (key, n)
);

-- A lease's expiry is a timer too, and its "n" is the lease's token.
CREATE TABLE lull_timers (
  key    text COLLATE "C" NOT NULL,
  n      bigint NOT NULL,
  queue  text COLLATE "C" NOT NULL,
  due_at bigint NOT NULL,
  PRIMARY KEY (key, n)
);
CREATE INDEX lull_timers_due ON lull_timers (queue, due_at);

-- Each writer's last batch number; "lane" is the writer's index. A writer reads it to resolve an
-- in-doubt commit, and to detect other nodes' writes.
CREATE TABLE lull_writers (
  node    text COLLATE "C" NOT NULL,
  lane    bigint NOT NULL,
  batch   bigint NOT NULL,
  seen_at bigint NOT NULL,
  PRIMARY KEY (node, lane)
);

-- Leader locks. "duty" is the lock's name, and "ends_at" its expiry.
CREATE TABLE lull_duties (
  duty    text COLLATE "C" PRIMARY KEY,
  node    text NOT NULL,
  ends_at bigint NOT NULL
);
