-- The tasks of workflow runs, and the elements of their for_each tasks. A run's rows have
-- consecutive numbers.
CREATE TABLE lull_tasks (
  key text COLLATE "C" NOT NULL,
  n   bigint NOT NULL,
  doc text NOT NULL,
  PRIMARY KEY (key, n)
);
