PRAGMA page_size = 8192;
PRAGMA journal_mode = WAL;

CREATE TABLE state (
	generation INTEGER NOT NULL, -- raised by every commit
	embedder   TEXT NOT NULL,    -- the fingerprint of what made the vectors
	synced     INTEGER NOT NULL, -- the last passage known to be in the keyword index
	scrub      INTEGER NOT NULL  -- whether words that were removed may still be on the disk
);
INSERT INTO state VALUES (0, '', 0, false);

-- The files and folders that were added. A path is absolute, unless it is in the
-- folder "documents" beside this file.
CREATE TABLE roots (
	path     TEXT PRIMARY KEY,
	folder   INTEGER NOT NULL,
	excludes TEXT NOT NULL, -- JSON
	tags     TEXT NOT NULL, -- JSON
	ocr_lang TEXT NOT NULL,
	problems TEXT NOT NULL  -- JSON
);

-- What the user has removed from under a root. Only hashes: a name is words too.
CREATE TABLE withdrawn (
	path    TEXT PRIMARY KEY,
	content TEXT NOT NULL
);

CREATE TABLE files (
	id        INTEGER PRIMARY KEY,
	root      TEXT NOT NULL, -- the file or folder that was added
	rel       TEXT NOT NULL,
	path      TEXT NOT NULL UNIQUE GENERATED ALWAYS AS (root || rel) STORED,
	size      INTEGER NOT NULL,
	mtime     INTEGER NOT NULL,
	settled   INTEGER NOT NULL, -- whether an edit would change mtime
	hash      TEXT NOT NULL,
	encoding  TEXT NOT NULL,
	ocr_lang  TEXT NOT NULL,
	ocr_pages INTEGER NOT NULL,
	tools     TEXT NOT NULL,    -- the optional programs, if others might read more
	extractor INTEGER NOT NULL,
	chunker   INTEGER NOT NULL,
	counter   TEXT NOT NULL,
	problems  TEXT NOT NULL -- JSON
);

-- AUTOINCREMENT: what is derived or cached refers to IDs, so none is used twice.
CREATE TABLE documents (
	id       INTEGER PRIMARY KEY AUTOINCREMENT,
	file     INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
	record   TEXT NOT NULL,
	line     INTEGER NOT NULL,
	digest   TEXT NOT NULL,
	rev      TEXT NOT NULL,
	title    TEXT NOT NULL,
	untitled INTEGER NOT NULL, -- whether title is the file's name
	date     INTEGER NOT NULL, -- Unix seconds, or 0
	fields   TEXT NOT NULL,    -- JSON
	sections TEXT NOT NULL,    -- JSON
	marks    TEXT NOT NULL,    -- JSON
	text     TEXT NOT NULL,
	blocks   TEXT,             -- JSON; NULL from format 1
	UNIQUE (file, record)
);

CREATE TABLE passages (
	id       INTEGER PRIMARY KEY AUTOINCREMENT,
	doc      INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
	key      INTEGER NOT NULL, -- a hash of label and text
	twin     INTEGER NOT NULL, -- a hash that its copies share
	section  INTEGER NOT NULL,
	start    INTEGER NOT NULL,
	headings TEXT NOT NULL, -- JSON
	label    TEXT NOT NULL,
	text     TEXT NOT NULL,
	blocks   TEXT           -- JSON: those of its document that it overlaps
);
CREATE INDEX passages_by_doc ON passages (doc);
CREATE INDEX passages_by_key ON passages (key);
CREATE INDEX passages_by_twin ON passages (twin);

-- Passages that are gone, until the keyword index has heard of it.
CREATE TABLE removed (passage INTEGER PRIMARY KEY);
CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
	INSERT INTO removed VALUES (old.id);
END;

CREATE TABLE vectors (
	id   INTEGER PRIMARY KEY AUTOINCREMENT,
	key  INTEGER NOT NULL UNIQUE,
	data BLOB NOT NULL -- little-endian float32
);

CREATE TABLE names (
	key      TEXT NOT NULL,
	first    INTEGER NOT NULL, -- passages
	last     INTEGER NOT NULL,
	one_word INTEGER NOT NULL,
	doc      INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
	PRIMARY KEY (key, first)
) WITHOUT ROWID;
CREATE INDEX names_by_doc ON names (doc);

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
