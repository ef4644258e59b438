-- Records the delivery. Deletes the task, or releases it if unanswered messages remain.
-- The conversation's row is locked first, as in post.sql, so no message is left without a task.
-- Parameters: the version delivered, conversation, the task's version twice.
WITH conversation AS (
  UPDATE conversations SET delivered = greatest(delivered, ?) WHERE id = ?
  RETURNING id, version = delivered AS is_idle
), ended AS (
  DELETE FROM scheduled_tasks USING conversation
  WHERE is_idle AND task_name = 'turn' AND task_instance = id AND version = ?
)
UPDATE scheduled_tasks SET picked = false, picked_by = NULL, task_data = NULL, version = version + 1
FROM conversation
WHERE NOT is_idle AND task_name = 'turn' AND task_instance = id AND version = ?
