-- Stores a message, increments the version and postpones the timer, by 10 s in total at most.
-- A duplicate message id violates the unique index, which rolls the statement back.
-- A conversation's first task also holds its messages, so the worker needs no read.
-- Parameters: conversation, message id, text, encoded message, window in ms, encoded message.
WITH conversation AS (
  INSERT INTO conversations AS c (id) VALUES (?)
  ON CONFLICT (id) DO UPDATE
  SET version = c.version + 1, active_at = now(), waiting_since = coalesce(c.waiting_since, now())
  RETURNING id, version, waiting_since
), message AS (
  INSERT INTO messages (conversation, version, is_reply, id, text)
  SELECT id, version, false, ?, ? FROM conversation
)
INSERT INTO scheduled_tasks AS t (task_name, task_instance, task_data, execution_time)
SELECT 'turn', id, CASE WHEN version = 1 THEN ? END,
  least(now() + ? * interval '1 ms', waiting_since + interval '10 s')
FROM conversation
ON CONFLICT (task_name, task_instance) DO UPDATE
SET execution_time = excluded.execution_time, task_data = t.task_data || ?
