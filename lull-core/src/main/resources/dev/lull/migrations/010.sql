-- The usage ledger: the sums of the model calls that started in each hour, as recorded by each
-- writer. "lane" is the writer's index, and "step" is empty for a bot. A cost is its millionths plus
-- a remainder in units of 1e-15. Rows contain no user text, and are never deleted.
CREATE TABLE lull_usage (
  hour_start            bigint NOT NULL,
  flow                  text COLLATE "C" NOT NULL,
  step                  text COLLATE "C" NOT NULL,
  model                 text COLLATE "C" NOT NULL,
  node                  text COLLATE "C" NOT NULL,
  lane                  bigint NOT NULL,
  calls                 bigint NOT NULL,
  input_tokens          bigint NOT NULL,
  cached_input_tokens   bigint NOT NULL,
  output_tokens         bigint NOT NULL,
  unpriced_tokens       bigint NOT NULL,
  cost_micros           bigint NOT NULL,
  cost_femtos           bigint NOT NULL,
  estimated_calls       bigint NOT NULL,
  estimated_tokens      bigint NOT NULL,
  estimated_cost_micros bigint NOT NULL,
  estimated_cost_femtos bigint NOT NULL,
  PRIMARY KEY (hour_start, flow, step, model, node, lane)
) WITH (fillfactor = 50);
