-- Messages that a chat service delivered while their conversation was quarantined.
CREATE TABLE lull_deferred_messages (
  key        text COLLATE "C" NOT NULL,
  n          bigint NOT NULL,
  doc        text NOT NULL,
  PRIMARY KEY (key, n)
);
