-- A user's tables, and what release 0.1 ran to capture them as capture-1.toml says.
CREATE TABLE incident (root_key integer PRIMARY KEY, incident_id text UNIQUE, title text, status text,
  severity text, latitude real, occurred_at timestamp, significant text, gone boolean);
CREATE TABLE cost (root_key integer, node_key integer, currency text, PRIMARY KEY (root_key, node_key));
CREATE TABLE person (badge text PRIMARY KEY, root_key integer);
CREATE TABLE injury (id integer PRIMARY KEY, badge text, part text);
BEGIN;
CREATE TABLE IF NOT EXISTS "public".ehsx_change_log (store_id text PRIMARY KEY, seal text);
CREATE TABLE IF NOT EXISTS "public".ehsx_change_document (
  number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  xid bigint NOT NULL DEFAULT pg_current_xact_id()::text::bigint,
  changed_at timestamptz NOT NULL DEFAULT statement_timestamp(),
  root_key text, node_key text, parent_key text, node text, operation text,
  changed_by text DEFAULT coalesce(nullif(current_setting('ehsx.user_name', true), ''), session_user),
  field text, old_value text, new_value text
);
CREATE INDEX IF NOT EXISTS ehsx_change_document_xid ON "public".ehsx_change_document (xid);
CREATE TABLE IF NOT EXISTS "public".ehsx_change_purge (
  number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, before bigint NOT NULL, spared bigint[] NOT NULL
);
DELETE FROM "public".ehsx_change_log;
INSERT INTO "public".ehsx_change_log VALUES (gen_random_uuid());
CREATE FUNCTION "public"."ehsx_attached__void"() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $ehsx$
BEGIN
  UPDATE "public".ehsx_change_log SET store_id = gen_random_uuid();
  RETURN NULL;
END$ehsx$;
REVOKE ALL ON FUNCTION "public"."ehsx_attached__void"() FROM PUBLIC;
CREATE TRIGGER "ehsx_attached__void" AFTER UPDATE OR DELETE OR TRUNCATE ON "public".ehsx_change_document
  FOR EACH STATEMENT WHEN (current_setting('ehsx.purging', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION "public"."ehsx_attached__void"();
DO $ehsx$ BEGIN ALTER TABLE "public".ehsx_change_document ENABLE ALWAYS TRIGGER "ehsx_attached__void";
  EXCEPTION WHEN insufficient_privilege THEN NULL; END $ehsx$;
CREATE FUNCTION "public"."ehsx_attached_incident"() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $ehsx$
DECLARE
  old_row jsonb := to_jsonb(old);
  new_row jsonb := to_jsonb(new);
BEGIN
  IF TG_OP = 'UPDATE' AND (old_row ->> 'gone') IS NOT DISTINCT FROM (new_row ->> 'gone') AND (old_row ->> 'root_key') IS NOT DISTINCT FROM (new_row ->> 'root_key') THEN
    IF (old_row ->> 'incident_id') IS DISTINCT FROM (new_row ->> 'incident_id') THEN
      INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((new_row ->> 'root_key'), 'incident', 0, NULL, 'U', 'incident_id', (old_row ->> 'incident_id'), (new_row ->> 'incident_id'));
    END IF;
    IF (old_row ->> 'status') IS DISTINCT FROM (new_row ->> 'status') THEN
      INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((new_row ->> 'root_key'), 'incident', 0, NULL, 'U', 'status', (old_row ->> 'status'), (new_row ->> 'status'));
    END IF;
    IF (old_row ->> 'significant') IS DISTINCT FROM (new_row ->> 'significant') THEN
      INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((new_row ->> 'root_key'), 'incident', 0, NULL, 'U', 'significant', (old_row ->> 'significant'), (new_row ->> 'significant'));
    END IF;
    IF (old_row ->> 'occurred_at') IS DISTINCT FROM (new_row ->> 'occurred_at') THEN
      INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((new_row ->> 'root_key'), 'incident', 0, NULL, 'U', 'occurred_at', (old_row ->> 'occurred_at'), (new_row ->> 'occurred_at'));
    END IF;
    IF (old_row ->> 'latitude') IS DISTINCT FROM (new_row ->> 'latitude') THEN
      INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((new_row ->> 'root_key'), 'incident', 0, NULL, 'U', 'latitude', (old_row ->> 'latitude'), (new_row ->> 'latitude'));
    END IF;
    IF (old_row ->> 'title') IS DISTINCT FROM (new_row ->> 'title') THEN
      INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((new_row ->> 'root_key'), 'incident', 0, NULL, 'U', 'title', (old_row ->> 'title'), (new_row ->> 'title'));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((old_row ->> 'root_key'), 'incident', 0, NULL, 'D', NULL, (old_row ->> 'incident_id'), NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((new_row ->> 'root_key'), 'incident', 0, NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$ehsx$;
REVOKE ALL ON FUNCTION "public"."ehsx_attached_incident"() FROM PUBLIC;
CREATE TRIGGER "ehsx_attached_incident" AFTER INSERT OR UPDATE OR DELETE ON "public"."incident"
  FOR EACH ROW EXECUTE FUNCTION "public"."ehsx_attached_incident"();
DO $ehsx$ BEGIN ALTER TABLE "public"."incident" ENABLE ALWAYS TRIGGER "ehsx_attached_incident";
  EXCEPTION WHEN insufficient_privilege THEN NULL; END $ehsx$;
CREATE FUNCTION "public"."ehsx_attached_person"() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $ehsx$
DECLARE
  old_row jsonb := to_jsonb(old);
  new_row jsonb := to_jsonb(new);
BEGIN
  IF TG_OP = 'UPDATE' AND (old_row ->> 'root_key') IS NOT DISTINCT FROM (new_row ->> 'root_key') AND (old_row ->> 'badge') IS NOT DISTINCT FROM (new_row ->> 'badge') THEN
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((old_row ->> 'root_key'), 'person', (old_row ->> 'badge'), NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((new_row ->> 'root_key'), 'person', (new_row ->> 'badge'), NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$ehsx$;
REVOKE ALL ON FUNCTION "public"."ehsx_attached_person"() FROM PUBLIC;
CREATE TRIGGER "ehsx_attached_person" AFTER INSERT OR UPDATE OR DELETE ON "public"."person"
  FOR EACH ROW EXECUTE FUNCTION "public"."ehsx_attached_person"();
DO $ehsx$ BEGIN ALTER TABLE "public"."person" ENABLE ALWAYS TRIGGER "ehsx_attached_person";
  EXCEPTION WHEN insufficient_privilege THEN NULL; END $ehsx$;
CREATE FUNCTION "public"."ehsx_attached_injury"() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $ehsx$
DECLARE
  old_row jsonb := to_jsonb(old);
  new_row jsonb := to_jsonb(new);
BEGIN
  IF TG_OP = 'UPDATE' AND (old_row ->> 'id') IS NOT DISTINCT FROM (new_row ->> 'id') AND (old_row ->> 'badge') IS NOT DISTINCT FROM (new_row ->> 'badge') THEN
    IF (old_row ->> 'part') IS DISTINCT FROM (new_row ->> 'part') THEN
      INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (NULL, 'injury', (new_row ->> 'id'), (new_row ->> 'badge'), 'U', 'part', (old_row ->> 'part'), (new_row ->> 'part'));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (NULL, 'injury', (old_row ->> 'id'), (old_row ->> 'badge'), 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (NULL, 'injury', (new_row ->> 'id'), (new_row ->> 'badge'), 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$ehsx$;
REVOKE ALL ON FUNCTION "public"."ehsx_attached_injury"() FROM PUBLIC;
CREATE TRIGGER "ehsx_attached_injury" AFTER INSERT OR UPDATE OR DELETE ON "public"."injury"
  FOR EACH ROW EXECUTE FUNCTION "public"."ehsx_attached_injury"();
DO $ehsx$ BEGIN ALTER TABLE "public"."injury" ENABLE ALWAYS TRIGGER "ehsx_attached_injury";
  EXCEPTION WHEN insufficient_privilege THEN NULL; END $ehsx$;
CREATE FUNCTION "public"."ehsx_attached_cost"() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $ehsx$
DECLARE
  old_row jsonb := to_jsonb(old);
  new_row jsonb := to_jsonb(new);
BEGIN
  IF TG_OP = 'UPDATE' AND (old_row ->> 'root_key') IS NOT DISTINCT FROM (new_row ->> 'root_key') AND (old_row ->> 'node_key') IS NOT DISTINCT FROM (new_row ->> 'node_key') THEN
    IF (old_row ->> 'currency') IS DISTINCT FROM (new_row ->> 'currency') THEN
      INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((new_row ->> 'root_key'), 'cost', (new_row ->> 'node_key'), NULL, 'U', 'currency', (old_row ->> 'currency'), (new_row ->> 'currency'));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((old_row ->> 'root_key'), 'cost', (old_row ->> 'node_key'), NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".ehsx_change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES ((new_row ->> 'root_key'), 'cost', (new_row ->> 'node_key'), NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$ehsx$;
REVOKE ALL ON FUNCTION "public"."ehsx_attached_cost"() FROM PUBLIC;
CREATE TRIGGER "ehsx_attached_cost" AFTER INSERT OR UPDATE OR DELETE ON "public"."cost"
  FOR EACH ROW EXECUTE FUNCTION "public"."ehsx_attached_cost"();
DO $ehsx$ BEGIN ALTER TABLE "public"."cost" ENABLE ALWAYS TRIGGER "ehsx_attached_cost";
  EXCEPTION WHEN insufficient_privilege THEN NULL; END $ehsx$;
CREATE TRIGGER "ehsx_attached__void" AFTER TRUNCATE ON "public"."incident"
  FOR EACH STATEMENT EXECUTE FUNCTION "public"."ehsx_attached__void"();
DO $ehsx$ BEGIN ALTER TABLE "public"."incident" ENABLE ALWAYS TRIGGER "ehsx_attached__void";
  EXCEPTION WHEN insufficient_privilege THEN NULL; END $ehsx$;
CREATE TRIGGER "ehsx_attached__void" AFTER TRUNCATE ON "public"."person"
  FOR EACH STATEMENT EXECUTE FUNCTION "public"."ehsx_attached__void"();
DO $ehsx$ BEGIN ALTER TABLE "public"."person" ENABLE ALWAYS TRIGGER "ehsx_attached__void";
  EXCEPTION WHEN insufficient_privilege THEN NULL; END $ehsx$;
CREATE TRIGGER "ehsx_attached__void" AFTER TRUNCATE ON "public"."injury"
  FOR EACH STATEMENT EXECUTE FUNCTION "public"."ehsx_attached__void"();
DO $ehsx$ BEGIN ALTER TABLE "public"."injury" ENABLE ALWAYS TRIGGER "ehsx_attached__void";
  EXCEPTION WHEN insufficient_privilege THEN NULL; END $ehsx$;
CREATE TRIGGER "ehsx_attached__void" AFTER TRUNCATE ON "public"."cost"
  FOR EACH STATEMENT EXECUTE FUNCTION "public"."ehsx_attached__void"();
DO $ehsx$ BEGIN ALTER TABLE "public"."cost" ENABLE ALWAYS TRIGGER "ehsx_attached__void";
  EXCEPTION WHEN insufficient_privilege THEN NULL; END $ehsx$;
UPDATE "public".ehsx_change_log SET seal = (SELECT '10b8a96da62b27d70062bb0caa38e138' || encode(sha256(convert_to(string_agg(concat_ws(' ',
    t.oid, t.xmin, tgenabled, relnamespace, relname, p.xmin,
    ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = tgrelid ORDER BY 1),
    ARRAY(SELECT concat_ws(' ', attnum, attname, atttypid,
            CASE WHEN atttypid <> 'varchar'::regtype THEN atttypmod END, ARRAY(SELECT enumlabel FROM pg_enum
            WHERE enumtypid = atttypid ORDER BY oid)) FROM pg_attribute
          WHERE attrelid = tgrelid AND attname IN ('gone', 'root_key', 'incident_id', 'status', 'significant', 'occurred_at', 'latitude', 'title', 'badge', 'id', 'part', 'node_key', 'currency') ORDER BY attnum)
  ), ' ' ORDER BY t.oid), 'UTF8')), 'hex')
  FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid JOIN pg_class c ON c.oid = tgrelid
  WHERE pronamespace = to_regnamespace('"public"') AND starts_with(proname, 'ehsx_attached_'));
COMMIT;
