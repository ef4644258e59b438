-- Stores a run and its task, unless the subject exists. The task data holds the input, so the
-- worker needs no read. Parameters: subject, input.
WITH run AS (
  INSERT INTO runs (subject, input) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING subject, input
)
INSERT INTO scheduled_tasks (task_name, task_instance, task_data, execution_time)
SELECT 'step', subject, convert_to(input, 'UTF8'), now() FROM run
