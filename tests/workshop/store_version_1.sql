-- A store as format 1 wrote it. Never regenerate this: later formats must still open it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE answers (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    question INTEGER NOT NULL,
    probability REAL NOT NULL,
    PRIMARY KEY (participant, question)
) WITHOUT ROWID;
INSERT INTO "answers" VALUES(1,1,0.8);
INSERT INTO "answers" VALUES(1,2,0.25);
INSERT INTO "answers" VALUES(2,1,0.6);
CREATE TABLE openings (time REAL NOT NULL, opener_hash TEXT NOT NULL);
INSERT INTO "openings" VALUES(1800000000.0,'5d00f49fed50c8515e132b1c38746f0aefcda75fda7ec54fe537a96dee6a616d');
CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    token_hash TEXT,                          -- NULL for a simulated participant
    name TEXT NOT NULL,
    UNIQUE (room, token_hash)
);
INSERT INTO "participants" VALUES(1,'BCDF2345','33b310723e7373348396776377d4c603d623740af7ce7988ba07aab9b20be53d','Red');
INSERT INTO "participants" VALUES(2,'BCDF2345','0936a2a16afdc2048468b837781f6124fa53953c306a8295e453b985415fee91','Blue');
CREATE TABLE questions (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number INTEGER NOT NULL,                  -- from 1
    text TEXT NOT NULL,
    true_probability REAL,
    outcome INTEGER,
    PRIMARY KEY (room, number)
);
INSERT INTO "questions" VALUES('BCDF2345',1,'Rain?',NULL,NULL);
INSERT INTO "questions" VALUES('BCDF2345',2,'Snow?',NULL,NULL);
CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    key_hash TEXT NOT NULL,
    title TEXT NOT NULL,
    expires REAL NOT NULL,                    -- seconds since 1970
    is_open INTEGER NOT NULL DEFAULT 1,
    step INTEGER NOT NULL DEFAULT 0,          -- of the reveal, 0 before it
    revision INTEGER NOT NULL DEFAULT 0       -- rises when results already worked out would be wrong
);
INSERT INTO "rooms" VALUES('BCDF2345','8e52bbb531e986741fd4df02d802f2093f7c1f2facadb8a9f381f207a7805408','Weather',1802592000.0,1,0,0);
CREATE INDEX rooms_by_expiry ON rooms (expires);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('participants',2);
COMMIT;
