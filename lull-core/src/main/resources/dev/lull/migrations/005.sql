-- Alerts that were committed with their cause and are not yet aggregated in lull_alerts.
CREATE TABLE lull_pending_alerts (
  key        text COLLATE "C" NOT NULL,
  n          bigint NOT NULL,
  kept_since bigint NOT NULL,
  doc        text NOT NULL,
  PRIMARY KEY (key, n)
);
CREATE INDEX lull_pending_alerts_kept ON lull_pending_alerts (kept_since);

-- Keys with a row that cannot be processed. "kept_since" is the time of detection.
CREATE TABLE lull_quarantine (
  key        text COLLATE "C" NOT NULL,
  n          bigint NOT NULL,
  kept_since bigint NOT NULL,
  doc        text NOT NULL,
  PRIMARY KEY (key, n)
);
CREATE INDEX lull_quarantine_kept ON lull_quarantine (kept_since);

-- Erasures whose text may still be in the database's files.
CREATE TABLE lull_erasures (
  key        text COLLATE "C" NOT NULL,
  n          bigint NOT NULL,
  kept_since bigint NOT NULL,
  PRIMARY KEY (key, n)
);
CREATE INDEX lull_erasures_kept ON lull_erasures (kept_since);

-- DocumentRewrites then removes providers' error messages, which may quote users, from stored alerts.
-- This marker triggers a purge of the old texts from the database's files.
INSERT INTO lull_erasures SELECT 'a000000000000000000000000000000', 1, 0 FROM lull_writer_batches LIMIT 1;
