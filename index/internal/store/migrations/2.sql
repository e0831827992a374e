-- Blocks stay NULL until a file is read or cut again, and are found in its stored text meanwhile.
ALTER TABLE documents ADD COLUMN blocks TEXT;
ALTER TABLE passages ADD COLUMN blocks TEXT;

CREATE TABLE erased (
	path     TEXT NOT NULL,
	moved_to TEXT NOT NULL,
	text     TEXT NOT NULL
);

CREATE TABLE sightings (
	path  TEXT PRIMARY KEY REFERENCES withdrawn ON DELETE CASCADE,
	root  TEXT NOT NULL,
	stamp TEXT NOT NULL
);

-- Format 1 left traces of what was edited out or deleted.
UPDATE state SET scrub = true;
