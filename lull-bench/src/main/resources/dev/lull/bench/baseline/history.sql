-- The unanswered messages and the 40 before them, oldest first. Parameter: conversation.
SELECT m.version, m.is_reply, m.id, m.text,
  m.version > CASE WHEN m.is_reply THEN c.delivered ELSE c.answered END AS is_open, m.covers
FROM conversations c, LATERAL (
  SELECT * FROM messages WHERE conversation = c.id
  ORDER BY version DESC, is_reply DESC LIMIT c.version - c.answered + 40
) m
WHERE c.id = ?
ORDER BY m.version, m.is_reply
