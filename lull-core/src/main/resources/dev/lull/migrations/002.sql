-- A format 1 node does not check the format while it runs, but each of its batches reads and writes
-- lull_writers. The rename fences such a node: all its batches fail after the upgrade.
ALTER TABLE lull_writers RENAME TO lull_writer_batches;
