-- Rooms at every stage, as forecastlab 0.1.0 wrote them. Never regenerate this: later formats must still open it.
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
INSERT INTO "answers" VALUES(2,2,1.0);
INSERT INTO "answers" VALUES(3,1,0.8);
INSERT INTO "answers" VALUES(3,2,0.25);
INSERT INTO "answers" VALUES(4,1,0.6);
INSERT INTO "answers" VALUES(4,2,1.0);
INSERT INTO "answers" VALUES(5,1,0.8);
INSERT INTO "answers" VALUES(5,2,0.25);
INSERT INTO "answers" VALUES(6,1,0.6);
INSERT INTO "answers" VALUES(6,2,1.0);
INSERT INTO "answers" VALUES(7,1,0.43);
INSERT INTO "answers" VALUES(7,2,0.48);
INSERT INTO "answers" VALUES(7,3,0.07);
INSERT INTO "answers" VALUES(8,1,0.59);
INSERT INTO "answers" VALUES(8,2,0.51);
INSERT INTO "answers" VALUES(8,3,0.35);
CREATE TABLE openings (time REAL NOT NULL, opener_hash TEXT NOT NULL);
INSERT INTO "openings" VALUES(4000000000.0,'5d00f49fed50c8515e132b1c38746f0aefcda75fda7ec54fe537a96dee6a616d');
INSERT INTO "openings" VALUES(4000000000.0,'5d00f49fed50c8515e132b1c38746f0aefcda75fda7ec54fe537a96dee6a616d');
INSERT INTO "openings" VALUES(4000000000.0,'5d00f49fed50c8515e132b1c38746f0aefcda75fda7ec54fe537a96dee6a616d');
CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    token_hash TEXT,                          -- NULL for a simulated participant
    name TEXT NOT NULL,
    UNIQUE (room, token_hash)
);
INSERT INTO "participants" VALUES(1,'PPPP2222','27ce7be8e8e14bde0e20248d99dbb22df764e5b2190973d25acc4688388abdbe','Red');
INSERT INTO "participants" VALUES(2,'PPPP2222','d21437d833908598ac17f66fbef0942f10b128865f1864e4780e5f475fb4a548','Blue');
INSERT INTO "participants" VALUES(3,'CCCC3333','2f775520d09458ea5dd7ba8f57bd7d3f2dd07cf7e4a2ad0bec71e720f6495d59','Red');
INSERT INTO "participants" VALUES(4,'CCCC3333','53ed4e581b1bfacbb7ebb847fc5e9ff342e8b6f373c8229c5ba3fc4ebdd6faf6','Blue');
INSERT INTO "participants" VALUES(5,'RRRR4444','8dc5802e752eb89a1d87d699001be1a90c05682746ff368ec5054da8350898b9','Red');
INSERT INTO "participants" VALUES(6,'RRRR4444','c4d36e8e58cb06db8b34dc59a49dcbf51c695af62c206681792a9cbb658779a6','Blue');
INSERT INTO "participants" VALUES(7,'RRRR4444',NULL,'Simulated 1');
INSERT INTO "participants" VALUES(8,'RRRR4444',NULL,'Simulated 2');
CREATE TABLE questions (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number INTEGER NOT NULL,                  -- from 1
    text TEXT NOT NULL,
    true_probability REAL,
    outcome INTEGER,
    PRIMARY KEY (room, number)
);
INSERT INTO "questions" VALUES('PPPP2222',1,'Deal 13 cards from a shuffled deck of 52. Will there be both an ace and a king? The deck has 4 of each.',4.74119934745406035325e-01,NULL);
INSERT INTO "questions" VALUES('PPPP2222',2,'Urn A holds 6 red and 4 blue balls; urn B, 4 red and 6 blue. A coin toss picks one. Drawing from it and putting each ball back, you see 7 red and 2 blue. Is it urn A?',8.8363636363636366422e-01,NULL);
INSERT INTO "questions" VALUES('PPPP2222',3,'Roll 8 dice. Will they add up to 30 or more?',3.80172015508306648801e-01,NULL);
INSERT INTO "questions" VALUES('CCCC3333',1,'Rain?',NULL,1);
INSERT INTO "questions" VALUES('CCCC3333',2,'Łódź''s <b>snow</b>?',NULL,NULL);
INSERT INTO "questions" VALUES('RRRR4444',1,'An urn holds 50 numbered balls. Draw one 10 times, putting it back each time. Will any ball come up more than once?',6.18293319441448940843e-01,1);
INSERT INTO "questions" VALUES('RRRR4444',2,'Urn A holds 6 red and 4 blue balls; urn B, 4 red and 6 blue. A coin toss picks one. Drawing from it and putting each ball back, you see 3 red and 2 blue. Is it urn A?',0.6,0);
INSERT INTO "questions" VALUES('RRRR4444',3,'You roll 2 dice and I roll 5. Will your highest die beat my highest? A tie is a no.',1.62376400320073166483e-01,0);
CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    key_hash TEXT NOT NULL,
    title TEXT NOT NULL,
    expires REAL NOT NULL,                    -- seconds since 1970
    is_open INTEGER NOT NULL DEFAULT 1,
    step INTEGER NOT NULL DEFAULT 0,          -- of the reveal, 0 before it
    revision INTEGER NOT NULL DEFAULT 0       -- rises when results already worked out would be wrong
);
INSERT INTO "rooms" VALUES('PPPP2222','3729961fbe66c92ea7d15e5db807480a2ffdcdc933e84b4fa78d94a5c560cda5','Open puzzles',4002592000.0,1,0,0);
INSERT INTO "rooms" VALUES('CCCC3333','2bd6debcee9b34535417f32467219a21cf781628affc957dde87a9c51961e13a','Closed',4002592000.0,0,0,0);
INSERT INTO "rooms" VALUES('RRRR4444','9696d3588d15e985752ad8a57aaa924556170c97902ecc98f7cf4e73be41675f','Revealed',4002592000.0,0,3,1);
CREATE INDEX rooms_by_expiry ON rooms (expires);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('participants',9);
COMMIT;
