-- Stores a reply, if no newer message exists and this worker still owns the task.
-- Parameters: conversation, its version, the task's version, text, covered ids.
WITH fresh AS (
  UPDATE conversations c SET answered = c.version, waiting_since = NULL, active_at = now()
  FROM scheduled_tasks t
  WHERE c.id = ? AND c.version = ? AND c.answered < c.version
    AND t.task_name = 'turn' AND t.task_instance = c.id AND t.version = ?
  RETURNING c.id, c.version, t.last_heartbeat
)
INSERT INTO messages (conversation, version, is_reply, text, covers, called_at)
SELECT id, version, true, ?, ?, last_heartbeat FROM fresh
