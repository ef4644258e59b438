-- State of channels and other extensions. "kept_since" is when the row expires.
CREATE TABLE lull_shared_state (
  key        text COLLATE "C" NOT NULL,
  n          bigint NOT NULL,
  kept_since bigint NOT NULL,
  doc        text NOT NULL,
  PRIMARY KEY (key, n)
);
CREATE INDEX lull_shared_state_kept ON lull_shared_state (kept_since);

-- The sender and attachments of a message, if they are large. "n" is the id of its event.
CREATE TABLE lull_message_payloads (
  key        text COLLATE "C" NOT NULL,
  n          bigint NOT NULL,
  doc        text NOT NULL,
  PRIMARY KEY (key, n)
);

-- DocumentRewrites then moves the large payloads here, and gives each paused conversation
-- "pause_started_at", which was its "active_at".
