"""The tables of the room store, and the way to them from each earlier format. SQLite 3.34 runs all of it."""

from sqlite3 import Connection

SCHEMA_VERSION = 3
FORMAT_2 = """
CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    key_hash TEXT NOT NULL,
    title TEXT NOT NULL,
    expires REAL NOT NULL,                    -- seconds since 1970
    plan TEXT NOT NULL DEFAULT '',
    current_round INTEGER NOT NULL DEFAULT 1,
    revision INTEGER NOT NULL DEFAULT 0       -- rises with everything that the facilitator does
);
CREATE INDEX rooms_by_expiry ON rooms (expires);
CREATE TABLE rounds (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number INTEGER NOT NULL,                  -- from 1
    activity TEXT NOT NULL,                   -- puzzles, own, quiz, or the name of a lesson
    position INTEGER,                         -- each step of a lesson is a round of one guess
    is_open INTEGER NOT NULL DEFAULT 1,
    step INTEGER NOT NULL DEFAULT 0,          -- of the reveal, 0 before it
    revision INTEGER NOT NULL DEFAULT 0,      -- rises when results already worked out would be wrong
    PRIMARY KEY (room, number)
);
CREATE TABLE questions (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    round INTEGER NOT NULL,
    number INTEGER NOT NULL,                  -- from 1 in each round
    text TEXT NOT NULL,
    form TEXT NOT NULL DEFAULT '{}',          -- JSON: what else a phone needs to ask it
    truth REAL,                               -- this and the rest are secret until the reveal
    outcome INTEGER,
    solution TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (room, round, number)
);
CREATE TABLE IF NOT EXISTS participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    token_hash TEXT,                          -- NULL for a simulated participant
    name TEXT NOT NULL,
    UNIQUE (room, token_hash)
);
CREATE TABLE answers (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    round INTEGER NOT NULL,
    question INTEGER NOT NULL,
    value REAL NOT NULL,                      -- a probability, or a guess on its own scale
    PRIMARY KEY (participant, round, question)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS openings (time REAL NOT NULL, opener_hash TEXT NOT NULL)
"""
FROM_FORMAT_1 = f"""
CREATE TEMP TABLE old_rooms AS SELECT * FROM rooms;
CREATE TEMP TABLE old_questions AS SELECT * FROM questions;
CREATE TEMP TABLE old_answers AS SELECT * FROM answers;
DROP TABLE answers;
DROP TABLE questions;
DROP TABLE rooms;
{FORMAT_2};
INSERT INTO rooms (code, key_hash, title, expires) SELECT code, key_hash, title, expires FROM old_rooms;
INSERT INTO rounds (room, number, activity, is_open, step, revision)
    SELECT code, 1, CASE WHEN true_probability IS NULL THEN 'own' ELSE 'puzzles' END, is_open, step, revision
    FROM old_rooms JOIN old_questions ON room = code AND number = 1;
INSERT INTO questions (room, round, number, text, truth, outcome)
    SELECT room, 1, number, text, true_probability, outcome FROM old_questions;
INSERT INTO answers SELECT participant, 1, question, probability FROM old_answers;
DROP TABLE old_rooms;
DROP TABLE old_questions;
DROP TABLE old_answers
"""
"""A room's one set of questions becomes its first round. Foreign keys must be off, or the drops would cascade."""
FROM_FORMAT_2 = """
ALTER TABLE rooms ADD changes INTEGER NOT NULL DEFAULT 0;           -- rises with every write
ALTER TABLE rounds ADD discussed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE participants ADD unclaimed INTEGER NOT NULL DEFAULT 0;  -- whoever gives this name takes the entry
ALTER TABLE answers ADD high REAL;                                  -- of a range, whose low is the value
CREATE TABLE first_answers (                                        -- as they stood before a discussion
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    round INTEGER NOT NULL, question INTEGER NOT NULL, value REAL NOT NULL, high REAL,
    PRIMARY KEY (participant, round, question)
) WITHOUT ROWID;
CREATE TABLE dealt (                                                -- questions that one participant alone is asked
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    round INTEGER NOT NULL, number INTEGER NOT NULL,
    text TEXT NOT NULL, form TEXT NOT NULL, truth REAL NOT NULL, solution TEXT NOT NULL,
    PRIMARY KEY (participant, round, number)
);
CREATE TABLE deleted (key_hash TEXT NOT NULL, until REAL NOT NULL); -- so that no browser's copy brings one back
UPDATE rooms SET expires = expires + (365 - 30) * 86400 WHERE code IN (
    SELECT r.room FROM rounds AS r JOIN questions AS q ON q.room = r.room AND q.round = r.number
    WHERE activity = 'own' AND outcome IS NULL
)
"""
UPGRADES = {0: f"{FORMAT_2};{FROM_FORMAT_2}", 1: f"{FROM_FORMAT_1};{FROM_FORMAT_2}", 2: FROM_FORMAT_2}
"""By a file's format. A new file has 0."""


def upgrade(connection: Connection, version: int) -> None:
    """In the caller's transaction, so that an interruption leaves the earlier format whole."""
    for statement in UPGRADES[version].split(";"):
        connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
