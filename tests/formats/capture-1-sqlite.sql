-- A user's tables, and what release 0.1 ran to capture them as capture-1.toml says.
CREATE TABLE incident (root_key integer PRIMARY KEY, incident_id text UNIQUE, title text, status text,
  severity text, latitude real, occurred_at timestamp, significant text, gone boolean);
CREATE TABLE cost (root_key integer, node_key integer, currency text, PRIMARY KEY (root_key, node_key));
CREATE TABLE person (badge text PRIMARY KEY, root_key integer);
CREATE TABLE injury (id integer PRIMARY KEY, badge text, part text);
BEGIN;
CREATE TABLE IF NOT EXISTS ehsx_change_log (store_id TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS ehsx_change_document (
  number INTEGER PRIMARY KEY,
  changed_at REAL DEFAULT (julianday('now')),
  root_key, node TEXT, node_key, parent_key, operation TEXT, field TEXT, old_value, new_value
);
DELETE FROM ehsx_change_log;
INSERT INTO ehsx_change_log VALUES (lower(hex(randomblob(8))));
CREATE TRIGGER ehsx_keep_newest BEFORE DELETE ON ehsx_change_document WHEN old.number = (SELECT coalesce(max(number), 0) FROM ehsx_change_document) BEGIN
  SELECT RAISE(IGNORE);
END;
CREATE TRIGGER ehsx_incident_insert AFTER INSERT ON "incident" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'incident', NULL, NULL, 'I', NULL, NULL, NULL;
END;
CREATE TRIGGER ehsx_incident_delete AFTER DELETE ON "incident" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT old."root_key", 'incident', NULL, NULL, 'D', NULL, old."incident_id", NULL;
END;
CREATE TRIGGER ehsx_incident_update AFTER UPDATE ON "incident" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT old."root_key", 'incident', NULL, NULL, 'D', NULL, old."incident_id", NULL WHERE old."gone" IS NOT new."gone" COLLATE BINARY OR old."root_key" IS NOT new."root_key" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'incident', NULL, NULL, 'I', NULL, NULL, NULL WHERE old."gone" IS NOT new."gone" COLLATE BINARY OR old."root_key" IS NOT new."root_key" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'incident', NULL, NULL, 'U', 'incident_id', old."incident_id", new."incident_id"
    WHERE old."incident_id" IS NOT new."incident_id" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'incident', NULL, NULL, 'U', 'status', old."status", new."status"
    WHERE old."status" IS NOT new."status" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'incident', NULL, NULL, 'U', 'significant', old."significant", new."significant"
    WHERE old."significant" IS NOT new."significant" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'incident', NULL, NULL, 'U', 'occurred_at', old."occurred_at", new."occurred_at"
    WHERE old."occurred_at" IS NOT new."occurred_at" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'incident', NULL, NULL, 'U', 'latitude', old."latitude", new."latitude"
    WHERE old."latitude" IS NOT new."latitude" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'incident', NULL, NULL, 'U', 'title', old."title", new."title"
    WHERE old."title" IS NOT new."title" COLLATE BINARY;
END;
CREATE TRIGGER ehsx_incident_before_insert BEFORE INSERT ON "incident" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT "root_key", 'incident', NULL, NULL, 'R', NULL, "incident_id", NULL FROM "incident" WHERE "root_key" = new."root_key";
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT "root_key", 'incident', NULL, NULL, 'R', NULL, "incident_id", NULL FROM "incident" WHERE "incident_id" = new."incident_id" COLLATE "BINARY";
END;
CREATE TRIGGER ehsx_incident_before_update BEFORE UPDATE ON "incident" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT "root_key", 'incident', NULL, NULL, 'R', NULL, "incident_id", NULL FROM "incident" WHERE "root_key" = new."root_key" AND (old."gone" IS NOT "gone" COLLATE BINARY OR old."root_key" IS NOT "root_key" COLLATE BINARY);
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT "root_key", 'incident', NULL, NULL, 'R', NULL, "incident_id", NULL FROM "incident" WHERE "incident_id" = new."incident_id" COLLATE "BINARY" AND (old."gone" IS NOT "gone" COLLATE BINARY OR old."root_key" IS NOT "root_key" COLLATE BINARY);
END;
CREATE TRIGGER ehsx_person_insert AFTER INSERT ON "person" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'person', new."badge", NULL, 'I', NULL, NULL, NULL;
END;
CREATE TRIGGER ehsx_person_delete AFTER DELETE ON "person" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT old."root_key", 'person', old."badge", NULL, 'D', NULL, NULL, NULL;
END;
CREATE TRIGGER ehsx_person_update AFTER UPDATE ON "person" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT old."root_key", 'person', old."badge", NULL, 'D', NULL, NULL, NULL WHERE old."root_key" IS NOT new."root_key" COLLATE BINARY OR old."badge" IS NOT new."badge" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'person', new."badge", NULL, 'I', NULL, NULL, NULL WHERE old."root_key" IS NOT new."root_key" COLLATE BINARY OR old."badge" IS NOT new."badge" COLLATE BINARY;
END;
CREATE TRIGGER ehsx_person_before_insert BEFORE INSERT ON "person" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT "root_key", 'person', "badge", NULL, 'R', NULL, NULL, NULL FROM "person" WHERE "badge" = new."badge" COLLATE "BINARY";
END;
CREATE TRIGGER ehsx_person_before_update BEFORE UPDATE ON "person" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT "root_key", 'person', "badge", NULL, 'R', NULL, NULL, NULL FROM "person" WHERE "badge" = new."badge" COLLATE "BINARY" AND (old."root_key" IS NOT "root_key" COLLATE BINARY OR old."badge" IS NOT "badge" COLLATE BINARY);
END;
CREATE TRIGGER ehsx_injury_insert AFTER INSERT ON "injury" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT NULL, 'injury', new."id", new."badge", 'I', NULL, NULL, NULL;
END;
CREATE TRIGGER ehsx_injury_delete AFTER DELETE ON "injury" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT NULL, 'injury', old."id", old."badge", 'D', NULL, NULL, NULL;
END;
CREATE TRIGGER ehsx_injury_update AFTER UPDATE ON "injury" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT NULL, 'injury', old."id", old."badge", 'D', NULL, NULL, NULL WHERE old."id" IS NOT new."id" COLLATE BINARY OR old."badge" IS NOT new."badge" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT NULL, 'injury', new."id", new."badge", 'I', NULL, NULL, NULL WHERE old."id" IS NOT new."id" COLLATE BINARY OR old."badge" IS NOT new."badge" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT NULL, 'injury', new."id", new."badge", 'U', 'part', old."part", new."part"
    WHERE old."part" IS NOT new."part" COLLATE BINARY;
END;
CREATE TRIGGER ehsx_injury_before_insert BEFORE INSERT ON "injury" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT NULL, 'injury', "id", "badge", 'R', NULL, NULL, NULL FROM "injury" WHERE "id" = new."id";
END;
CREATE TRIGGER ehsx_injury_before_update BEFORE UPDATE ON "injury" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT NULL, 'injury', "id", "badge", 'R', NULL, NULL, NULL FROM "injury" WHERE "id" = new."id" AND (old."id" IS NOT "id" COLLATE BINARY OR old."badge" IS NOT "badge" COLLATE BINARY);
END;
CREATE TRIGGER ehsx_cost_insert AFTER INSERT ON "cost" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'cost', new."node_key", NULL, 'I', NULL, NULL, NULL;
END;
CREATE TRIGGER ehsx_cost_delete AFTER DELETE ON "cost" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT old."root_key", 'cost', old."node_key", NULL, 'D', NULL, NULL, NULL;
END;
CREATE TRIGGER ehsx_cost_update AFTER UPDATE ON "cost" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT old."root_key", 'cost', old."node_key", NULL, 'D', NULL, NULL, NULL WHERE old."root_key" IS NOT new."root_key" COLLATE BINARY OR old."node_key" IS NOT new."node_key" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'cost', new."node_key", NULL, 'I', NULL, NULL, NULL WHERE old."root_key" IS NOT new."root_key" COLLATE BINARY OR old."node_key" IS NOT new."node_key" COLLATE BINARY;
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT new."root_key", 'cost', new."node_key", NULL, 'U', 'currency', old."currency", new."currency"
    WHERE old."currency" IS NOT new."currency" COLLATE BINARY;
END;
CREATE TRIGGER ehsx_cost_before_insert BEFORE INSERT ON "cost" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT "root_key", 'cost', "node_key", NULL, 'R', NULL, NULL, NULL FROM "cost" WHERE "root_key" = new."root_key" COLLATE "BINARY" AND "node_key" = new."node_key" COLLATE "BINARY";
END;
CREATE TRIGGER ehsx_cost_before_update BEFORE UPDATE ON "cost" BEGIN
  INSERT INTO ehsx_change_document
    (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
    SELECT "root_key", 'cost', "node_key", NULL, 'R', NULL, NULL, NULL FROM "cost" WHERE "root_key" = new."root_key" COLLATE "BINARY" AND "node_key" = new."node_key" COLLATE "BINARY" AND (old."root_key" IS NOT "root_key" COLLATE BINARY OR old."node_key" IS NOT "node_key" COLLATE BINARY);
END;
COMMIT;
