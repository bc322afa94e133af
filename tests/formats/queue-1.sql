-- A queue.db of format 1.
PRAGMA application_id = 0x45485351;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE subscription (
  subscriber TEXT NOT NULL,
  source TEXT NOT NULL,
  selection TEXT NOT NULL,
  fields TEXT NOT NULL,
  structure TEXT NOT NULL,
  position TEXT NOT NULL,
  confirmed_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  PRIMARY KEY (subscriber, source)
) STRICT;
INSERT INTO subscription VALUES('dwh','DS01','[]','["title"]','record_mode text, root_key integer, node_key integer, incident_id text, title text','cc5d4dccef70534b/0/0','2027-01-02T11:25:16Z');
INSERT INTO subscription VALUES('dwh','DS12','[]','["outcome"]','record_mode text, root_key integer, node_key integer, incident_id text, outcome text','cc5d4dccef70534b/0/0','2027-01-02T11:25:16Z');
CREATE TABLE request_counter (last_number INTEGER NOT NULL) STRICT;
INSERT INTO request_counter VALUES(7);
COMMIT;
