-- The journal of tool calls. "name" is the digest of a write's once_per value, or NULL.
CREATE TABLE lull_tool_calls (
  key        text COLLATE "C" NOT NULL,
  n          bigint NOT NULL,
  flow       text COLLATE "C" NOT NULL,
  status     text COLLATE "C" NOT NULL,
  at         bigint NOT NULL,
  name       text COLLATE "C",
  kept_since bigint,
  doc        text NOT NULL,
  PRIMARY KEY (key, n)
);
CREATE INDEX lull_tool_calls_listed ON lull_tool_calls (flow, status, at, key, n);
CREATE INDEX lull_tool_calls_named ON lull_tool_calls (name, key) WHERE name IS NOT NULL;
CREATE INDEX lull_tool_calls_kept ON lull_tool_calls (kept_since) WHERE kept_since IS NOT NULL;
