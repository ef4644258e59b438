-- "is_fallback" is 1 if a fallback rule supplied the run's answer, else NULL, so that other runs have
-- no index entry. DocumentRewrites then sets it for the stored runs. The column leads the index,
-- since SQLite would otherwise choose lull_runs_listed for a search.
ALTER TABLE lull_runs ADD COLUMN is_fallback bigint;
CREATE INDEX lull_runs_fallback ON lull_runs (is_fallback, flow, status, at, key, n)
  WHERE is_fallback IS NOT NULL;
