-- Only writers use these tables, and the first one adds them to a database that lacks them.

-- What has left the index, until it is erased from everything else.
CREATE TABLE erased (
	path     TEXT NOT NULL, -- of a file that left; empty for text
	moved_to TEXT NOT NULL,
	text     TEXT NOT NULL
);

-- Where each withdrawn path was last seen.
CREATE TABLE sightings (
	path  TEXT PRIMARY KEY REFERENCES withdrawn ON DELETE CASCADE,
	root  TEXT NOT NULL, -- a hash, as path is
	stamp TEXT NOT NULL  -- a file's size and mtime
);
