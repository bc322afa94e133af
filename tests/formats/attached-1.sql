-- A user's file with the capture of attached-1.toml.
PRAGMA application_id = 0;
PRAGMA user_version = 0;
PRAGMA journal_mode = WAL;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE event (id text primary key, title text);
INSERT INTO event VALUES('a','second');
CREATE TABLE ehsx_change_log (store_id TEXT NOT NULL);
INSERT INTO ehsx_change_log VALUES('ec045ead0c0564ee');
CREATE TABLE ehsx_change_document (
  number INTEGER PRIMARY KEY,
  changed_at REAL DEFAULT (julianday('now')),
  root_key, node TEXT, node_key, parent_key, operation TEXT, field TEXT, old_value, new_value
);
INSERT INTO ehsx_change_document VALUES(1,2461408.1628297916613,'a','incident',NULL,NULL,'U','title','first','second');
CREATE TRIGGER ehsx_keep_newest BEFORE DELETE ON ehsx_change_document WHEN old.number = (SELECT coalesce(max(number), 0) FROM ehsx_change_document) BEGIN
  SELECT RAISE(IGNORE);
END;
CREATE TRIGGER ehsx_incident_insert AFTER INSERT ON "event" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."id", 'incident', NULL, NULL, 'I', NULL, NULL, NULL;
END;
CREATE TRIGGER ehsx_incident_delete AFTER DELETE ON "event" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT old."id", 'incident', NULL, NULL, 'D', NULL, NULL, NULL;
END;
CREATE TRIGGER ehsx_incident_update AFTER UPDATE ON "event" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT old."id", 'incident', NULL, NULL, 'D', NULL, NULL, NULL WHERE old."id" IS NOT new."id" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."id", 'incident', NULL, NULL, 'I', NULL, NULL, NULL WHERE old."id" IS NOT new."id" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."id", 'incident', NULL, NULL, 'U', 'title', old."title", new."title"
    WHERE old."title" IS NOT new."title" COLLATE BINARY;
END;
CREATE TRIGGER ehsx_incident_before_insert BEFORE INSERT ON "event" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT "id", 'incident', NULL, NULL, 'R', NULL, NULL, NULL FROM "event" WHERE "id" = new."id" COLLATE "BINARY";
END;
CREATE TRIGGER ehsx_incident_before_update BEFORE UPDATE ON "event" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT "id", 'incident', NULL, NULL, 'R', NULL, NULL, NULL FROM "event" WHERE "id" = new."id" COLLATE "BINARY" AND (old."id" IS NOT "id" COLLATE BINARY);
END;
COMMIT;
