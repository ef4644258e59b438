-- Deletes the task and stores the result, if this worker still owns the task.
-- Parameters: subject, the task's version, output.
WITH task AS (
  DELETE FROM scheduled_tasks WHERE task_name = 'step' AND task_instance = ? AND version = ?
  RETURNING task_instance, last_heartbeat
)
UPDATE runs SET status = 'SUCCEEDED', output = ?, called_at = last_heartbeat, ended_at = now()
FROM task WHERE subject = task_instance
