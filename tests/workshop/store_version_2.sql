-- Rooms as forecastlab 0.2.0 wrote them. Never regenerate this: later formats must still open it.
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE answers (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    round INTEGER NOT NULL,
    question INTEGER NOT NULL,
    value REAL NOT NULL,                      -- a probability, or a guess on its own scale
    PRIMARY KEY (participant, round, question)
) WITHOUT ROWID;
INSERT INTO "answers" VALUES(1,1,1,0.8);
INSERT INTO "answers" VALUES(1,1,2,0.3);
INSERT INTO "answers" VALUES(1,1,3,1.0);
INSERT INTO "answers" VALUES(1,2,1,61.0);
INSERT INTO "answers" VALUES(2,1,1,0.6);
INSERT INTO "answers" VALUES(2,1,2,0.5);
INSERT INTO "answers" VALUES(3,1,1,0.0);
INSERT INTO "answers" VALUES(3,1,2,1.0);
INSERT INTO "answers" VALUES(3,1,3,0.7);
INSERT INTO "answers" VALUES(3,2,1,65.0);
INSERT INTO "answers" VALUES(4,1,1,0.25);
INSERT INTO "answers" VALUES(4,2,1,0.9);
INSERT INTO "answers" VALUES(4,2,2,0.4);
CREATE TABLE openings (time REAL NOT NULL, opener_hash TEXT NOT NULL);
INSERT INTO "openings" VALUES(4000000000.0,'5f6a06d836cfd35532f1e2f04b7e71fb3fbbfaa5f16e3efcd6807dbadedb9a9d');
INSERT INTO "openings" VALUES(4000000000.0,'5f6a06d836cfd35532f1e2f04b7e71fb3fbbfaa5f16e3efcd6807dbadedb9a9d');
CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    token_hash TEXT,                          -- NULL for a simulated participant
    name TEXT NOT NULL,
    UNIQUE (room, token_hash)
);
INSERT INTO "participants" VALUES(1,'WWWW5555','7d502460714774a80758f16c34ded2a21f49398939fc7e558bf083d808e1f7c1','Red');
INSERT INTO "participants" VALUES(2,'WWWW5555','66fbbf3ae5a587b7709a21b0663fb8320b1c8d8598335efc545e300c37095bb8','Blue');
INSERT INTO "participants" VALUES(3,'WWWW5555',NULL,'Simulated 1');
INSERT INTO "participants" VALUES(4,'DDDD6666','7e345665d30f2ed35e60b17641c9a084e977261d53a96dc6a568179b9276a036','Red');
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
INSERT INTO "questions" VALUES('WWWW5555',1,1,'Is copper denser than lead?','{"prompt": "Which metal is denser: heavier, litre for litre?", "sides": ["Copper", "Lead"]}',NULL,0,'Copper: 8.96 kg a litre. Lead: 11.35 kg a litre. Source: densities at room temperature, from the periodictable package (public domain).');
INSERT INTO "questions" VALUES('WWWW5555',1,2,'Is an atom of neon heavier than one of carbon?','{"prompt": "Which element has the heavier atoms?", "sides": ["Neon", "Carbon"]}',NULL,1,'Neon: atomic weight 20.2. Carbon: atomic weight 12.0. Source: standard atomic weights, from the periodictable package (public domain).');
INSERT INTO "questions" VALUES('WWWW5555',1,3,'Did Honduras have more people than Libya in 2007?','{"prompt": "Which had more people in 2007?", "sides": ["Honduras", "Libya"]}',NULL,1,'Honduras: 7.5 million people. Libya: 6.0 million people. Source: Gapminder, figures for 2007 (CC BY 4.0).');
INSERT INTO "questions" VALUES('WWWW5555',2,1,'A bold forecaster says about 85%. How often do those things happen?','{"background": "We made up someone who is too bold, and calls a true 80% chance 94%. If their numbers meant what they say, every dot would fall on the diagonal. That is called being calibrated.", "scale": {"low": 0, "high": 100, "step": 1, "format": "%d%%", "unit": 0.01}}',73.0,NULL,'A curve flatter than the diagonal means forecasts that are too extreme.');
INSERT INTO "questions" VALUES('DDDD6666',1,1,'An urn holds 50 numbered balls. Draw one 10 times, putting it back each time. Will any ball come up more than once?','{}',6.18293319441448940843e-01,NULL,'');
INSERT INTO "questions" VALUES('DDDD6666',1,2,'Urn A holds 6 red and 4 blue balls; urn B, 4 red and 6 blue. A coin toss picks one. Drawing from it and putting each ball back, you see 3 red and 2 blue. Is it urn A?','{}',0.6,NULL,'');
INSERT INTO "questions" VALUES('DDDD6666',2,1,'Rain?','{}',NULL,1,'');
INSERT INTO "questions" VALUES('DDDD6666',2,2,'Snow?','{}',NULL,NULL,'');
CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    key_hash TEXT NOT NULL,
    title TEXT NOT NULL,
    expires REAL NOT NULL,                    -- seconds since 1970
    plan TEXT NOT NULL DEFAULT '',
    current_round INTEGER NOT NULL DEFAULT 1,
    revision INTEGER NOT NULL DEFAULT 0       -- rises with everything that the facilitator does
);
INSERT INTO "rooms" VALUES('WWWW5555','8cd2c87c101fa2e6f389e72f1fc94ba3c49edd58083d7cc789fbd523565c0511','Workshop',4002592000.0,'30 minutes',2,4);
INSERT INTO "rooms" VALUES('DDDD6666','eea7f2aab506bca86f92aca2e0ffcf3ba0915d80ca630549f9149d697ebbdab9','Łódź office',4002592000.0,'',2,3);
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
INSERT INTO "rounds" VALUES('WWWW5555',1,'quiz',NULL,0,3,0);
INSERT INTO "rounds" VALUES('WWWW5555',2,'calibration',1,1,0,0);
INSERT INTO "rounds" VALUES('DDDD6666',1,'puzzles',NULL,1,0,0);
INSERT INTO "rounds" VALUES('DDDD6666',2,'own',NULL,0,0,1);
CREATE INDEX rooms_by_expiry ON rooms (expires);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('participants',4);
COMMIT;
