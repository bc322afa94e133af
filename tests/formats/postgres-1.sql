-- A PostgreSQL store of format 1.
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.ehsx_capture__void() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  UPDATE "public".change_log SET store_id = gen_random_uuid();
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_absence() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" AND old."node_key" IS NOT DISTINCT FROM new."node_key" THEN
    IF old."parent_key" IS DISTINCT FROM new."parent_key" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'absence', new."node_key", NULL, 'U', 'parent_key', CAST(old."parent_key" AS text), CAST(new."parent_key" AS text));
    END IF;
    IF old."kind" IS DISTINCT FROM new."kind" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'absence', new."node_key", NULL, 'U', 'kind', CAST(old."kind" AS text), CAST(new."kind" AS text));
    END IF;
    IF old."first_day" IS DISTINCT FROM new."first_day" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'absence', new."node_key", NULL, 'U', 'first_day', (to_jsonb(old."first_day") #>> '{}'), (to_jsonb(new."first_day") #>> '{}'));
    END IF;
    IF old."last_day" IS DISTINCT FROM new."last_day" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'absence', new."node_key", NULL, 'U', 'last_day', (to_jsonb(old."last_day") #>> '{}'), (to_jsonb(new."last_day") #>> '{}'));
    END IF;
    IF old."days" IS DISTINCT FROM new."days" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'absence', new."node_key", NULL, 'U', 'days', CAST(old."days" AS text), CAST(new."days" AS text));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'absence', old."node_key", NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'absence', new."node_key", NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_action() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" AND old."node_key" IS NOT DISTINCT FROM new."node_key" THEN
    IF old."owner" IS DISTINCT FROM new."owner" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'action', new."node_key", NULL, 'U', 'owner', CAST(old."owner" AS text), CAST(new."owner" AS text));
    END IF;
    IF old."due_on" IS DISTINCT FROM new."due_on" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'action', new."node_key", NULL, 'U', 'due_on', (to_jsonb(old."due_on") #>> '{}'), (to_jsonb(new."due_on") #>> '{}'));
    END IF;
    IF old."done_on" IS DISTINCT FROM new."done_on" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'action', new."node_key", NULL, 'U', 'done_on', (to_jsonb(old."done_on") #>> '{}'), (to_jsonb(new."done_on") #>> '{}'));
    END IF;
    IF old."description" IS DISTINCT FROM new."description" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'action', new."node_key", NULL, 'U', 'description', CAST(old."description" AS text), CAST(new."description" AS text));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'action', old."node_key", NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'action', new."node_key", NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_asset() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" AND old."node_key" IS NOT DISTINCT FROM new."node_key" THEN
    IF old."kind" IS DISTINCT FROM new."kind" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'asset', new."node_key", NULL, 'U', 'kind', CAST(old."kind" AS text), CAST(new."kind" AS text));
    END IF;
    IF old."asset_id" IS DISTINCT FROM new."asset_id" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'asset', new."node_key", NULL, 'U', 'asset_id', CAST(old."asset_id" AS text), CAST(new."asset_id" AS text));
    END IF;
    IF old."damage" IS DISTINCT FROM new."damage" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'asset', new."node_key", NULL, 'U', 'damage', CAST(old."damage" AS text), CAST(new."damage" AS text));
    END IF;
    IF old."description" IS DISTINCT FROM new."description" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'asset', new."node_key", NULL, 'U', 'description', CAST(old."description" AS text), CAST(new."description" AS text));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'asset', old."node_key", NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'asset', new."node_key", NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_attribute() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" AND old."node_key" IS NOT DISTINCT FROM new."node_key" THEN
    IF old."name" IS DISTINCT FROM new."name" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'attribute', new."node_key", NULL, 'U', 'name', CAST(old."name" AS text), CAST(new."name" AS text));
    END IF;
    IF old."value" IS DISTINCT FROM new."value" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'attribute', new."node_key", NULL, 'U', 'value', CAST(old."value" AS text), CAST(new."value" AS text));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'attribute', old."node_key", NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'attribute', new."node_key", NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_cause() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" AND old."node_key" IS NOT DISTINCT FROM new."node_key" THEN
    IF old."kind" IS DISTINCT FROM new."kind" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'cause', new."node_key", NULL, 'U', 'kind', CAST(old."kind" AS text), CAST(new."kind" AS text));
    END IF;
    IF old."category" IS DISTINCT FROM new."category" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'cause', new."node_key", NULL, 'U', 'category', CAST(old."category" AS text), CAST(new."category" AS text));
    END IF;
    IF old."description" IS DISTINCT FROM new."description" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'cause', new."node_key", NULL, 'U', 'description', CAST(old."description" AS text), CAST(new."description" AS text));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'cause', old."node_key", NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'cause', new."node_key", NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_cost() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" AND old."node_key" IS NOT DISTINCT FROM new."node_key" THEN
    IF old."type" IS DISTINCT FROM new."type" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'cost', new."node_key", NULL, 'U', 'type', CAST(old."type" AS text), CAST(new."type" AS text));
    END IF;
    IF old."amount" IS DISTINCT FROM new."amount" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'cost', new."node_key", NULL, 'U', 'amount', CAST(old."amount" AS text), CAST(new."amount" AS text));
    END IF;
    IF old."currency" IS DISTINCT FROM new."currency" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'cost', new."node_key", NULL, 'U', 'currency', CAST(old."currency" AS text), CAST(new."currency" AS text));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'cost', old."node_key", NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'cost', new."node_key", NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_incident() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" THEN
    IF old."incident_id" IS DISTINCT FROM new."incident_id" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'incident_id', CAST(old."incident_id" AS text), CAST(new."incident_id" AS text));
    END IF;
    IF old."occurred_on" IS DISTINCT FROM new."occurred_on" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'occurred_on', (to_jsonb(old."occurred_on") #>> '{}'), (to_jsonb(new."occurred_on") #>> '{}'));
    END IF;
    IF old."location_id" IS DISTINCT FROM new."location_id" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'location_id', CAST(old."location_id" AS text), CAST(new."location_id" AS text));
    END IF;
    IF old."category" IS DISTINCT FROM new."category" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'category', CAST(old."category" AS text), CAST(new."category" AS text));
    END IF;
    IF old."status" IS DISTINCT FROM new."status" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'status', CAST(old."status" AS text), CAST(new."status" AS text));
    END IF;
    IF old."type" IS DISTINCT FROM new."type" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'type', CAST(old."type" AS text), CAST(new."type" AS text));
    END IF;
    IF old."severity" IS DISTINCT FROM new."severity" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'severity', CAST(old."severity" AS text), CAST(new."severity" AS text));
    END IF;
    IF old."significant" IS DISTINCT FROM new."significant" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'significant', CAST(old."significant" AS text), CAST(new."significant" AS text));
    END IF;
    IF old."occurred_at" IS DISTINCT FROM new."occurred_at" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'occurred_at', to_char(old."occurred_at" AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'), to_char(new."occurred_at" AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'));
    END IF;
    IF old."time_zone" IS DISTINCT FROM new."time_zone" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'time_zone', CAST(old."time_zone" AS text), CAST(new."time_zone" AS text));
    END IF;
    IF old."reported_on" IS DISTINCT FROM new."reported_on" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'reported_on', (to_jsonb(old."reported_on") #>> '{}'), (to_jsonb(new."reported_on") #>> '{}'));
    END IF;
    IF old."closed_on" IS DISTINCT FROM new."closed_on" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'closed_on', (to_jsonb(old."closed_on") #>> '{}'), (to_jsonb(new."closed_on") #>> '{}'));
    END IF;
    IF old."organisation" IS DISTINCT FROM new."organisation" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'organisation', CAST(old."organisation" AS text), CAST(new."organisation" AS text));
    END IF;
    IF old."country" IS DISTINCT FROM new."country" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'country', CAST(old."country" AS text), CAST(new."country" AS text));
    END IF;
    IF old."region" IS DISTINCT FROM new."region" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'region', CAST(old."region" AS text), CAST(new."region" AS text));
    END IF;
    IF old."place" IS DISTINCT FROM new."place" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'place', CAST(old."place" AS text), CAST(new."place" AS text));
    END IF;
    IF old."latitude" IS DISTINCT FROM new."latitude" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'latitude', CAST(old."latitude" AS text), CAST(new."latitude" AS text));
    END IF;
    IF old."longitude" IS DISTINCT FROM new."longitude" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'longitude', CAST(old."longitude" AS text), CAST(new."longitude" AS text));
    END IF;
    IF old."injured_count" IS DISTINCT FROM new."injured_count" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'injured_count', CAST(old."injured_count" AS text), CAST(new."injured_count" AS text));
    END IF;
    IF old."fatality_count" IS DISTINCT FROM new."fatality_count" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'fatality_count', CAST(old."fatality_count" AS text), CAST(new."fatality_count" AS text));
    END IF;
    IF old."source" IS DISTINCT FROM new."source" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'source', CAST(old."source" AS text), CAST(new."source" AS text));
    END IF;
    IF old."title" IS DISTINCT FROM new."title" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'title', CAST(old."title" AS text), CAST(new."title" AS text));
    END IF;
    IF old."description" IS DISTINCT FROM new."description" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'U', 'description', CAST(old."description" AS text), CAST(new."description" AS text));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'incident', 0, NULL, 'D', NULL, old."incident_id", NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'incident', 0, NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_injury() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" AND old."node_key" IS NOT DISTINCT FROM new."node_key" THEN
    IF old."parent_key" IS DISTINCT FROM new."parent_key" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'injury', new."node_key", NULL, 'U', 'parent_key', CAST(old."parent_key" AS text), CAST(new."parent_key" AS text));
    END IF;
    IF old."classification" IS DISTINCT FROM new."classification" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'injury', new."node_key", NULL, 'U', 'classification', CAST(old."classification" AS text), CAST(new."classification" AS text));
    END IF;
    IF old."nature" IS DISTINCT FROM new."nature" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'injury', new."node_key", NULL, 'U', 'nature', CAST(old."nature" AS text), CAST(new."nature" AS text));
    END IF;
    IF old."body_part" IS DISTINCT FROM new."body_part" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'injury', new."node_key", NULL, 'U', 'body_part', CAST(old."body_part" AS text), CAST(new."body_part" AS text));
    END IF;
    IF old."side" IS DISTINCT FROM new."side" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'injury', new."node_key", NULL, 'U', 'side', CAST(old."side" AS text), CAST(new."side" AS text));
    END IF;
    IF old."main_injury" IS DISTINCT FROM new."main_injury" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'injury', new."node_key", NULL, 'U', 'main_injury', CAST(old."main_injury" AS text), CAST(new."main_injury" AS text));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'injury', old."node_key", NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'injury', new."node_key", NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_investigation() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" AND old."node_key" IS NOT DISTINCT FROM new."node_key" THEN
    IF old."status" IS DISTINCT FROM new."status" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'investigation', new."node_key", NULL, 'U', 'status', CAST(old."status" AS text), CAST(new."status" AS text));
    END IF;
    IF old."lead" IS DISTINCT FROM new."lead" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'investigation', new."node_key", NULL, 'U', 'lead', CAST(old."lead" AS text), CAST(new."lead" AS text));
    END IF;
    IF old."started_on" IS DISTINCT FROM new."started_on" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'investigation', new."node_key", NULL, 'U', 'started_on', (to_jsonb(old."started_on") #>> '{}'), (to_jsonb(new."started_on") #>> '{}'));
    END IF;
    IF old."finished_on" IS DISTINCT FROM new."finished_on" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'investigation', new."node_key", NULL, 'U', 'finished_on', (to_jsonb(old."finished_on") #>> '{}'), (to_jsonb(new."finished_on") #>> '{}'));
    END IF;
    IF old."finding" IS DISTINCT FROM new."finding" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'investigation', new."node_key", NULL, 'U', 'finding', CAST(old."finding" AS text), CAST(new."finding" AS text));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'investigation', old."node_key", NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'investigation', new."node_key", NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_person() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" AND old."node_key" IS NOT DISTINCT FROM new."node_key" THEN
    IF old."role" IS DISTINCT FROM new."role" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'role', CAST(old."role" AS text), CAST(new."role" AS text));
    END IF;
    IF old."employment_type" IS DISTINCT FROM new."employment_type" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'employment_type', CAST(old."employment_type" AS text), CAST(new."employment_type" AS text));
    END IF;
    IF old."job_title" IS DISTINCT FROM new."job_title" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'job_title', CAST(old."job_title" AS text), CAST(new."job_title" AS text));
    END IF;
    IF old."treatment" IS DISTINCT FROM new."treatment" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'treatment', CAST(old."treatment" AS text), CAST(new."treatment" AS text));
    END IF;
    IF old."fatality" IS DISTINCT FROM new."fatality" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'fatality', CAST(old."fatality" AS text), CAST(new."fatality" AS text));
    END IF;
    IF old."lost_consciousness" IS DISTINCT FROM new."lost_consciousness" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'lost_consciousness', CAST(old."lost_consciousness" AS text), CAST(new."lost_consciousness" AS text));
    END IF;
    IF old."significant_diagnosis" IS DISTINCT FROM new."significant_diagnosis" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'significant_diagnosis', CAST(old."significant_diagnosis" AS text), CAST(new."significant_diagnosis" AS text));
    END IF;
    IF old."work_related" IS DISTINCT FROM new."work_related" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'work_related', CAST(old."work_related" AS text), CAST(new."work_related" AS text));
    END IF;
    IF old."recordable" IS DISTINCT FROM new."recordable" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'recordable', CAST(old."recordable" AS text), CAST(new."recordable" AS text));
    END IF;
    IF old."outcome" IS DISTINCT FROM new."outcome" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'outcome', CAST(old."outcome" AS text), CAST(new."outcome" AS text));
    END IF;
    IF old."privacy_case" IS DISTINCT FROM new."privacy_case" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'privacy_case', CAST(old."privacy_case" AS text), CAST(new."privacy_case" AS text));
    END IF;
    IF old."name" IS DISTINCT FROM new."name" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'name', CAST(old."name" AS text), CAST(new."name" AS text));
    END IF;
    IF old."sex" IS DISTINCT FROM new."sex" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'sex', CAST(old."sex" AS text), CAST(new."sex" AS text));
    END IF;
    IF old."birth_date" IS DISTINCT FROM new."birth_date" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'birth_date', (to_jsonb(old."birth_date") #>> '{}'), (to_jsonb(new."birth_date") #>> '{}'));
    END IF;
    IF old."hired_on" IS DISTINCT FROM new."hired_on" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'hired_on', (to_jsonb(old."hired_on") #>> '{}'), (to_jsonb(new."hired_on") #>> '{}'));
    END IF;
    IF old."died_on" IS DISTINCT FROM new."died_on" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'U', 'died_on', (to_jsonb(old."died_on") #>> '{}'), (to_jsonb(new."died_on") #>> '{}'));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'person', old."node_key", NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'person', new."node_key", NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_release() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" AND old."node_key" IS NOT DISTINCT FROM new."node_key" THEN
    IF old."substance" IS DISTINCT FROM new."substance" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'release', new."node_key", NULL, 'U', 'substance', CAST(old."substance" AS text), CAST(new."substance" AS text));
    END IF;
    IF old."quantity" IS DISTINCT FROM new."quantity" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'release', new."node_key", NULL, 'U', 'quantity', CAST(old."quantity" AS text), CAST(new."quantity" AS text));
    END IF;
    IF old."unit" IS DISTINCT FROM new."unit" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'release', new."node_key", NULL, 'U', 'unit', CAST(old."unit" AS text), CAST(new."unit" AS text));
    END IF;
    IF old."medium" IS DISTINCT FROM new."medium" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'release', new."node_key", NULL, 'U', 'medium', CAST(old."medium" AS text), CAST(new."medium" AS text));
    END IF;
    IF old."phase" IS DISTINCT FROM new."phase" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'release', new."node_key", NULL, 'U', 'phase', CAST(old."phase" AS text), CAST(new."phase" AS text));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'release', old."node_key", NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'release', new."node_key", NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
CREATE FUNCTION public.ehsx_capture_violation() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND old."root_key" IS NOT DISTINCT FROM new."root_key" AND old."node_key" IS NOT DISTINCT FROM new."node_key" THEN
    IF old."authority" IS DISTINCT FROM new."authority" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'violation', new."node_key", NULL, 'U', 'authority', CAST(old."authority" AS text), CAST(new."authority" AS text));
    END IF;
    IF old."type" IS DISTINCT FROM new."type" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'violation', new."node_key", NULL, 'U', 'type', CAST(old."type" AS text), CAST(new."type" AS text));
    END IF;
    IF old."issued_on" IS DISTINCT FROM new."issued_on" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'violation', new."node_key", NULL, 'U', 'issued_on', (to_jsonb(old."issued_on") #>> '{}'), (to_jsonb(new."issued_on") #>> '{}'));
    END IF;
    IF old."abated_on" IS DISTINCT FROM new."abated_on" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'violation', new."node_key", NULL, 'U', 'abated_on', (to_jsonb(old."abated_on") #>> '{}'), (to_jsonb(new."abated_on") #>> '{}'));
    END IF;
    IF old."proposed_penalty" IS DISTINCT FROM new."proposed_penalty" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'violation', new."node_key", NULL, 'U', 'proposed_penalty', CAST(old."proposed_penalty" AS text), CAST(new."proposed_penalty" AS text));
    END IF;
    IF old."final_penalty" IS DISTINCT FROM new."final_penalty" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'violation', new."node_key", NULL, 'U', 'final_penalty', CAST(old."final_penalty" AS text), CAST(new."final_penalty" AS text));
    END IF;
    IF old."currency" IS DISTINCT FROM new."currency" THEN
      INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'violation', new."node_key", NULL, 'U', 'currency', CAST(old."currency" AS text), CAST(new."currency" AS text));
    END IF;
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (old."root_key", 'violation', old."node_key", NULL, 'D', NULL, NULL, NULL);
  END IF;
  IF TG_OP <> 'DELETE' THEN
    INSERT INTO "public".change_document
        (root_key, node, node_key, parent_key, operation, field, old_value, new_value)
        VALUES (new."root_key", 'violation', new."node_key", NULL, 'I', NULL, NULL, NULL);
  END IF;
  RETURN NULL;
END$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.absence (
    root_key bigint NOT NULL,
    node_key bigint NOT NULL,
    parent_key bigint NOT NULL,
    kind text,
    first_day date,
    last_day date,
    days bigint,
    CONSTRAINT absence_first_day_check CHECK (((first_day >= '0001-01-01'::date) AND (first_day <= '9999-12-31'::date))),
    CONSTRAINT absence_last_day_check CHECK (((last_day >= '0001-01-01'::date) AND (last_day <= '9999-12-31'::date)))
);
CREATE TABLE public.action (
    root_key bigint NOT NULL,
    node_key bigint NOT NULL,
    owner text,
    due_on date,
    done_on date,
    description text,
    CONSTRAINT action_done_on_check CHECK (((done_on >= '0001-01-01'::date) AND (done_on <= '9999-12-31'::date))),
    CONSTRAINT action_due_on_check CHECK (((due_on >= '0001-01-01'::date) AND (due_on <= '9999-12-31'::date)))
);
CREATE TABLE public.asset (
    root_key bigint NOT NULL,
    node_key bigint NOT NULL,
    kind text,
    asset_id text,
    damage text,
    description text
);
CREATE TABLE public.attribute (
    root_key bigint NOT NULL,
    node_key bigint NOT NULL,
    name text,
    value text
);
CREATE TABLE public.cause (
    root_key bigint NOT NULL,
    node_key bigint NOT NULL,
    kind text,
    category text,
    description text
);
CREATE TABLE public.change_document (
    number bigint NOT NULL,
    xid bigint DEFAULT ((pg_current_xact_id())::text)::bigint NOT NULL,
    changed_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    root_key bigint,
    node_key bigint,
    parent_key bigint,
    node text,
    operation text,
    changed_by text DEFAULT COALESCE(NULLIF(current_setting('ehsx.user_name'::text, true), ''::text), (SESSION_USER)::text),
    field text,
    old_value text,
    new_value text
);
ALTER TABLE public.change_document ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.change_document_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.change_log (
    store_id text NOT NULL,
    seal text
);
CREATE TABLE public.change_purge (
    number bigint NOT NULL,
    before bigint NOT NULL,
    spared bigint[] NOT NULL
);
ALTER TABLE public.change_purge ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.change_purge_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.code_text (
    list text NOT NULL,
    code text NOT NULL,
    language text NOT NULL,
    text text
);
CREATE TABLE public.cost (
    root_key bigint NOT NULL,
    node_key bigint NOT NULL,
    type text,
    amount numeric,
    currency text,
    CONSTRAINT cost_amount_check CHECK (((amount = round(amount, 4)) AND (abs(amount) < '1000000000000000000000000000000'::numeric)))
);
CREATE TABLE public.hours_worked (
    location_id text NOT NULL,
    month date NOT NULL,
    hours double precision,
    CONSTRAINT hours_worked_hours_check CHECK ((abs(hours) < 'Infinity'::double precision)),
    CONSTRAINT hours_worked_month_check CHECK (((month >= '0001-01-01'::date) AND (month <= '9999-12-31'::date)))
);
CREATE TABLE public.import_agreement (
    change_number bigint NOT NULL
);
CREATE TABLE public.import_run (
    number bigint NOT NULL,
    imported_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    source text NOT NULL,
    files text NOT NULL,
    hashes text NOT NULL,
    after_number bigint NOT NULL,
    last_number bigint NOT NULL
);
CREATE TABLE public.incident (
    root_key bigint NOT NULL,
    incident_id text NOT NULL COLLATE pg_catalog."C",
    occurred_on date,
    location_id text,
    category text,
    status text,
    type text,
    severity text,
    significant boolean,
    occurred_at timestamp with time zone,
    time_zone text,
    reported_on date,
    closed_on date,
    organisation text,
    country text,
    region text,
    place text,
    latitude double precision,
    longitude double precision,
    injured_count bigint,
    fatality_count bigint,
    source text,
    title text,
    description text,
    CONSTRAINT incident_closed_on_check CHECK (((closed_on >= '0001-01-01'::date) AND (closed_on <= '9999-12-31'::date))),
    CONSTRAINT incident_incident_id_check CHECK ((incident_id <> ''::text)),
    CONSTRAINT incident_latitude_check CHECK ((abs(latitude) < 'Infinity'::double precision)),
    CONSTRAINT incident_longitude_check CHECK ((abs(longitude) < 'Infinity'::double precision)),
    CONSTRAINT incident_occurred_at_check CHECK (((occurred_at >= '0001-01-01 00:53:28+00:53:28'::timestamp with time zone) AND (occurred_at <= '10000-01-01 00:59:59+01'::timestamp with time zone))),
    CONSTRAINT incident_occurred_on_check CHECK (((occurred_on >= '0001-01-01'::date) AND (occurred_on <= '9999-12-31'::date))),
    CONSTRAINT incident_reported_on_check CHECK (((reported_on >= '0001-01-01'::date) AND (reported_on <= '9999-12-31'::date)))
);
ALTER TABLE public.incident ALTER COLUMN root_key ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.incident_root_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.injury (
    root_key bigint NOT NULL,
    node_key bigint NOT NULL,
    parent_key bigint NOT NULL,
    classification text,
    nature text,
    body_part text,
    side text,
    main_injury boolean
);
CREATE TABLE public.investigation (
    root_key bigint NOT NULL,
    node_key bigint NOT NULL,
    status text,
    lead text,
    started_on date,
    finished_on date,
    finding text,
    CONSTRAINT investigation_finished_on_check CHECK (((finished_on >= '0001-01-01'::date) AND (finished_on <= '9999-12-31'::date))),
    CONSTRAINT investigation_started_on_check CHECK (((started_on >= '0001-01-01'::date) AND (started_on <= '9999-12-31'::date)))
);
CREATE TABLE public.location (
    location_id text NOT NULL,
    parent_id text,
    name text,
    country text,
    region text,
    time_zone text
);
CREATE TABLE public.person (
    root_key bigint NOT NULL,
    node_key bigint NOT NULL,
    role text,
    employment_type text,
    job_title text,
    treatment text,
    fatality boolean,
    lost_consciousness boolean,
    significant_diagnosis boolean,
    work_related boolean,
    recordable boolean,
    outcome text,
    privacy_case boolean,
    name text,
    sex text,
    birth_date date,
    hired_on date,
    died_on date,
    CONSTRAINT person_birth_date_check CHECK (((birth_date >= '0001-01-01'::date) AND (birth_date <= '9999-12-31'::date))),
    CONSTRAINT person_died_on_check CHECK (((died_on >= '0001-01-01'::date) AND (died_on <= '9999-12-31'::date))),
    CONSTRAINT person_hired_on_check CHECK (((hired_on >= '0001-01-01'::date) AND (hired_on <= '9999-12-31'::date)))
);
CREATE TABLE public.release (
    root_key bigint NOT NULL,
    node_key bigint NOT NULL,
    substance text,
    quantity double precision,
    unit text,
    medium text,
    phase text,
    CONSTRAINT release_quantity_check CHECK ((abs(quantity) < 'Infinity'::double precision))
);
CREATE TABLE public.store_format (
    version integer NOT NULL
);
CREATE TABLE public.violation (
    root_key bigint NOT NULL,
    node_key bigint NOT NULL,
    authority text,
    type text,
    issued_on date,
    abated_on date,
    proposed_penalty numeric,
    final_penalty numeric,
    currency text,
    CONSTRAINT violation_abated_on_check CHECK (((abated_on >= '0001-01-01'::date) AND (abated_on <= '9999-12-31'::date))),
    CONSTRAINT violation_final_penalty_check CHECK (((final_penalty = round(final_penalty, 4)) AND (abs(final_penalty) < '1000000000000000000000000000000'::numeric))),
    CONSTRAINT violation_issued_on_check CHECK (((issued_on >= '0001-01-01'::date) AND (issued_on <= '9999-12-31'::date))),
    CONSTRAINT violation_proposed_penalty_check CHECK (((proposed_penalty = round(proposed_penalty, 4)) AND (abs(proposed_penalty) < '1000000000000000000000000000000'::numeric)))
);
INSERT INTO public.change_document OVERRIDING SYSTEM VALUE VALUES
	(1, 10107, '2027-01-02 16:54:28.799933+01', 1, 0, NULL, 'incident', 'I', 'ehs', NULL, NULL, NULL),
	(2, 10107, '2027-01-02 16:54:28.799933+01', 1, 1, NULL, 'cost', 'I', 'ehs', NULL, NULL, NULL);
INSERT INTO public.change_log VALUES
	('f27db24d-e904-41b5-9071-4e2d7bf63cbf', '0f58378dc536f3e3a9d160335131a2fa069e9483c72b48e47a057ddfd7fc56d3c7951b905d7c1040c0d0a08b577c45e0');
INSERT INTO public.code_text VALUES
	('absence_kind', 'away', 'de', 'Arbeitsunfähig'),
	('absence_kind', 'away', 'en', 'Away from work'),
	('absence_kind', 'restricted', 'de', 'Eingeschränkt oder versetzt'),
	('absence_kind', 'restricted', 'en', 'Restricted or transferred'),
	('asset_kind', 'equipment', 'de', 'Anlage'),
	('asset_kind', 'equipment', 'en', 'Equipment'),
	('asset_kind', 'vehicle', 'de', 'Fahrzeug'),
	('asset_kind', 'vehicle', 'en', 'Vehicle'),
	('body_part', 'arm', 'de', 'Arm'),
	('body_part', 'arm', 'en', 'Arm'),
	('body_part', 'back', 'de', 'Rücken'),
	('body_part', 'back', 'en', 'Back'),
	('body_part', 'chest', 'de', 'Brustkorb'),
	('body_part', 'chest', 'en', 'Chest'),
	('body_part', 'ear', 'de', 'Ohr'),
	('body_part', 'ear', 'en', 'Ear'),
	('body_part', 'eye', 'de', 'Auge'),
	('body_part', 'eye', 'en', 'Eye'),
	('body_part', 'finger', 'de', 'Finger'),
	('body_part', 'finger', 'en', 'Finger'),
	('body_part', 'foot', 'de', 'Fuß'),
	('body_part', 'foot', 'en', 'Foot'),
	('body_part', 'hand', 'de', 'Hand'),
	('body_part', 'hand', 'en', 'Hand'),
	('body_part', 'head', 'de', 'Kopf'),
	('body_part', 'head', 'en', 'Head'),
	('body_part', 'intimate', 'de', 'Intimbereich'),
	('body_part', 'intimate', 'en', 'Intimate body part'),
	('body_part', 'knee', 'de', 'Knie'),
	('body_part', 'knee', 'en', 'Knee'),
	('body_part', 'leg', 'de', 'Bein'),
	('body_part', 'leg', 'en', 'Leg'),
	('body_part', 'lungs', 'de', 'Lunge'),
	('body_part', 'lungs', 'en', 'Lungs'),
	('body_part', 'multiple', 'de', 'Mehrere Körperteile'),
	('body_part', 'multiple', 'en', 'Several parts'),
	('body_part', 'shoulder', 'de', 'Schulter'),
	('body_part', 'shoulder', 'en', 'Shoulder'),
	('case_type', 'hearing_loss', 'de', 'Hörverlust'),
	('case_type', 'hearing_loss', 'en', 'Hearing loss'),
	('case_type', 'injury', 'de', 'Verletzung'),
	('case_type', 'injury', 'en', 'Injury'),
	('case_type', 'other_illness', 'de', 'Sonstige Erkrankung'),
	('case_type', 'other_illness', 'en', 'Other illness'),
	('case_type', 'poisoning', 'de', 'Vergiftung'),
	('case_type', 'poisoning', 'en', 'Poisoning'),
	('case_type', 'respiratory', 'de', 'Atemwegserkrankung'),
	('case_type', 'respiratory', 'en', 'Respiratory condition'),
	('case_type', 'skin_disorder', 'de', 'Hauterkrankung'),
	('case_type', 'skin_disorder', 'en', 'Skin disorder'),
	('category', 'incident', 'de', 'Vorfall'),
	('category', 'incident', 'en', 'Incident'),
	('category', 'near_miss', 'de', 'Beinaheunfall'),
	('category', 'near_miss', 'en', 'Near miss'),
	('category', 'observation', 'de', 'Beobachtung'),
	('category', 'observation', 'en', 'Observation'),
	('cause_category', 'design', 'de', 'Auslegung'),
	('cause_category', 'design', 'en', 'Design'),
	('cause_category', 'equipment', 'de', 'Technisches Versagen'),
	('cause_category', 'equipment', 'en', 'Equipment failure'),
	('cause_category', 'housekeeping', 'de', 'Ordnung und Sauberkeit'),
	('cause_category', 'housekeeping', 'en', 'Housekeeping'),
	('cause_category', 'human_factors', 'de', 'Menschliche Faktoren'),
	('cause_category', 'human_factors', 'en', 'Human factors'),
	('cause_category', 'maintenance', 'de', 'Instandhaltung'),
	('cause_category', 'maintenance', 'en', 'Maintenance'),
	('cause_category', 'other', 'de', 'Sonstiges'),
	('cause_category', 'other', 'en', 'Other'),
	('cause_category', 'procedures', 'de', 'Verfahren'),
	('cause_category', 'procedures', 'en', 'Procedures'),
	('cause_category', 'training', 'de', 'Unterweisung'),
	('cause_category', 'training', 'en', 'Training'),
	('cause_category', 'weather', 'de', 'Wetter'),
	('cause_category', 'weather', 'en', 'Weather'),
	('cause_kind', 'immediate', 'de', 'Unmittelbare Ursache'),
	('cause_kind', 'immediate', 'en', 'Immediate cause'),
	('cause_kind', 'root', 'de', 'Grundursache'),
	('cause_kind', 'root', 'en', 'Root cause'),
	('cost_type', 'clean_up', 'de', 'Reinigung'),
	('cost_type', 'clean_up', 'en', 'Clean-up'),
	('cost_type', 'legal', 'de', 'Rechtskosten'),
	('cost_type', 'legal', 'en', 'Legal'),
	('cost_type', 'lost_production', 'de', 'Produktionsausfall'),
	('cost_type', 'lost_production', 'en', 'Lost production'),
	('cost_type', 'medical', 'de', 'Behandlung'),
	('cost_type', 'medical', 'en', 'Medical'),
	('cost_type', 'property_damage', 'de', 'Sachschaden'),
	('cost_type', 'property_damage', 'en', 'Property damage'),
	('cost_type', 'repair', 'de', 'Reparatur'),
	('cost_type', 'repair', 'en', 'Repair'),
	('damage', 'destroyed', 'de', 'Totalschaden'),
	('damage', 'destroyed', 'en', 'Destroyed'),
	('damage', 'major', 'de', 'Schwer'),
	('damage', 'major', 'en', 'Major'),
	('damage', 'minor', 'de', 'Leicht'),
	('damage', 'minor', 'en', 'Minor'),
	('damage', 'none', 'de', 'Kein Schaden'),
	('damage', 'none', 'en', 'None'),
	('employment_type', 'contractor', 'de', 'Fremdfirma'),
	('employment_type', 'contractor', 'en', 'Contractor'),
	('employment_type', 'employee', 'de', 'Beschäftigt'),
	('employment_type', 'employee', 'en', 'Employee'),
	('employment_type', 'public', 'de', 'Dritte'),
	('employment_type', 'public', 'en', 'Member of the public'),
	('employment_type', 'temporary', 'de', 'Leiharbeit'),
	('employment_type', 'temporary', 'en', 'Temporary worker'),
	('employment_type', 'visitor', 'de', 'Besuch'),
	('employment_type', 'visitor', 'en', 'Visitor'),
	('incident_type', 'caught_in', 'de', 'Eingeklemmt'),
	('incident_type', 'caught_in', 'en', 'Caught in or between'),
	('incident_type', 'explosion', 'de', 'Explosion'),
	('incident_type', 'explosion', 'en', 'Explosion'),
	('incident_type', 'exposure', 'de', 'Schädliche Einwirkung'),
	('incident_type', 'exposure', 'en', 'Harmful exposure'),
	('incident_type', 'fire', 'de', 'Brand'),
	('incident_type', 'fire', 'en', 'Fire'),
	('incident_type', 'other', 'de', 'Sonstiges'),
	('incident_type', 'other', 'en', 'Other'),
	('incident_type', 'overexertion', 'de', 'Überlastung'),
	('incident_type', 'overexertion', 'en', 'Overexertion'),
	('incident_type', 'release', 'de', 'Stofffreisetzung'),
	('incident_type', 'release', 'en', 'Release of a substance'),
	('incident_type', 'slip_trip_fall', 'de', 'Stolpern oder Sturz'),
	('incident_type', 'slip_trip_fall', 'en', 'Slip, trip or fall'),
	('incident_type', 'struck_by', 'de', 'Von Gegenstand getroffen'),
	('incident_type', 'struck_by', 'en', 'Struck by an object'),
	('incident_type', 'vehicle', 'de', 'Fahrzeugunfall'),
	('incident_type', 'vehicle', 'en', 'Vehicle accident'),
	('medium', 'air', 'de', 'Luft'),
	('medium', 'air', 'en', 'Air'),
	('medium', 'contained', 'de', 'Aufgefangen'),
	('medium', 'contained', 'en', 'Contained'),
	('medium', 'soil', 'de', 'Boden'),
	('medium', 'soil', 'en', 'Soil'),
	('medium', 'water', 'de', 'Wasser'),
	('medium', 'water', 'en', 'Water'),
	('nature', 'amputation', 'de', 'Amputation'),
	('nature', 'amputation', 'en', 'Amputation'),
	('nature', 'bruise', 'de', 'Prellung'),
	('nature', 'bruise', 'en', 'Bruise'),
	('nature', 'burn', 'de', 'Verbrennung'),
	('nature', 'burn', 'en', 'Burn'),
	('nature', 'concussion', 'de', 'Gehirnerschütterung'),
	('nature', 'concussion', 'en', 'Concussion'),
	('nature', 'contaminated_sharp', 'de', 'Kontaminierter Stich oder Schnitt'),
	('nature', 'contaminated_sharp', 'en', 'Contaminated needle or sharp'),
	('nature', 'cut', 'de', 'Schnittwunde'),
	('nature', 'cut', 'en', 'Cut'),
	('nature', 'fracture', 'de', 'Bruch'),
	('nature', 'fracture', 'en', 'Fracture'),
	('nature', 'hepatitis', 'de', 'Hepatitis'),
	('nature', 'hepatitis', 'en', 'Hepatitis'),
	('nature', 'hiv', 'de', 'HIV-Infektion'),
	('nature', 'hiv', 'en', 'HIV infection'),
	('nature', 'irritation', 'de', 'Reizung'),
	('nature', 'irritation', 'en', 'Irritation'),
	('nature', 'mental_illness', 'de', 'Psychische Erkrankung'),
	('nature', 'mental_illness', 'en', 'Mental illness'),
	('nature', 'other', 'de', 'Sonstiges'),
	('nature', 'other', 'en', 'Other'),
	('nature', 'sexual_assault', 'de', 'Sexueller Übergriff'),
	('nature', 'sexual_assault', 'en', 'Sexual assault'),
	('nature', 'sprain', 'de', 'Zerrung'),
	('nature', 'sprain', 'en', 'Sprain or strain'),
	('nature', 'tuberculosis', 'de', 'Tuberkulose'),
	('nature', 'tuberculosis', 'en', 'Tuberculosis'),
	('outcome', 'days_away', 'de', 'Ausfalltage'),
	('outcome', 'days_away', 'en', 'Days away from work'),
	('outcome', 'death', 'de', 'Tod'),
	('outcome', 'death', 'en', 'Death'),
	('outcome', 'other', 'de', 'Sonstiger meldepflichtiger Fall'),
	('outcome', 'other', 'en', 'Other recordable case'),
	('outcome', 'restricted', 'de', 'Einschränkung oder Versetzung'),
	('outcome', 'restricted', 'en', 'Restriction or transfer'),
	('phase', 'gas', 'de', 'Gasförmig'),
	('phase', 'gas', 'en', 'Gas'),
	('phase', 'liquid', 'de', 'Flüssig'),
	('phase', 'liquid', 'en', 'Liquid'),
	('phase', 'other', 'de', 'Sonstiges'),
	('phase', 'other', 'en', 'Other'),
	('phase', 'solid', 'de', 'Fest'),
	('phase', 'solid', 'en', 'Solid'),
	('role', 'injured', 'de', 'Verletzt'),
	('role', 'injured', 'en', 'Injured'),
	('role', 'involved', 'de', 'Beteiligt'),
	('role', 'involved', 'en', 'Involved'),
	('role', 'witness', 'de', 'Zeuge'),
	('role', 'witness', 'en', 'Witness'),
	('severity', 'critical', 'de', 'Kritisch'),
	('severity', 'critical', 'en', 'Critical'),
	('severity', 'high', 'de', 'Hoch'),
	('severity', 'high', 'en', 'High'),
	('severity', 'low', 'de', 'Gering'),
	('severity', 'low', 'en', 'Low'),
	('severity', 'medium', 'de', 'Mittel'),
	('severity', 'medium', 'en', 'Medium'),
	('side', 'both', 'de', 'Beide'),
	('side', 'both', 'en', 'Both'),
	('side', 'left', 'de', 'Links'),
	('side', 'left', 'en', 'Left'),
	('side', 'right', 'de', 'Rechts'),
	('side', 'right', 'en', 'Right'),
	('status', 'closed', 'de', 'Abgeschlossen'),
	('status', 'closed', 'en', 'Closed'),
	('status', 'in_progress', 'de', 'In Bearbeitung'),
	('status', 'in_progress', 'en', 'In progress'),
	('status', 'open', 'de', 'Offen'),
	('status', 'open', 'en', 'Open'),
	('status', 'void', 'de', 'Storniert'),
	('status', 'void', 'en', 'Void'),
	('treatment', 'emergency', 'de', 'Notaufnahme'),
	('treatment', 'emergency', 'en', 'Emergency room'),
	('treatment', 'first_aid', 'de', 'Erste Hilfe'),
	('treatment', 'first_aid', 'en', 'First aid'),
	('treatment', 'hospitalised', 'de', 'Stationär'),
	('treatment', 'hospitalised', 'en', 'In-patient'),
	('treatment', 'medical', 'de', 'Ärztliche Behandlung'),
	('treatment', 'medical', 'en', 'Medical treatment'),
	('treatment', 'none', 'de', 'Keine'),
	('treatment', 'none', 'en', 'None'),
	('violation_type', 'other', 'de', 'Nicht schwer'),
	('violation_type', 'other', 'en', 'Other than serious'),
	('violation_type', 'repeat', 'de', 'Wiederholt'),
	('violation_type', 'repeat', 'en', 'Repeated'),
	('violation_type', 'serious', 'de', 'Schwer'),
	('violation_type', 'serious', 'en', 'Serious'),
	('violation_type', 'willful', 'de', 'Vorsätzlich'),
	('violation_type', 'willful', 'en', 'Willful');
INSERT INTO public.cost VALUES
	(1, 1, NULL, 12.5, NULL);
INSERT INTO public.incident VALUES
	(1, 'A', '2024-03-31', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.store_format VALUES
	(1);
SELECT pg_catalog.setval('public.change_document_number_seq', 2, true);
SELECT pg_catalog.setval('public.change_purge_number_seq', 1, false);
SELECT pg_catalog.setval('public.incident_root_key_seq', 1, true);
ALTER TABLE ONLY public.absence
    ADD CONSTRAINT absence_pkey PRIMARY KEY (root_key, node_key);
ALTER TABLE ONLY public.action
    ADD CONSTRAINT action_pkey PRIMARY KEY (root_key, node_key);
ALTER TABLE ONLY public.asset
    ADD CONSTRAINT asset_pkey PRIMARY KEY (root_key, node_key);
ALTER TABLE ONLY public.attribute
    ADD CONSTRAINT attribute_pkey PRIMARY KEY (root_key, node_key);
ALTER TABLE ONLY public.cause
    ADD CONSTRAINT cause_pkey PRIMARY KEY (root_key, node_key);
ALTER TABLE ONLY public.change_document
    ADD CONSTRAINT change_document_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.change_log
    ADD CONSTRAINT change_log_pkey PRIMARY KEY (store_id);
ALTER TABLE ONLY public.change_purge
    ADD CONSTRAINT change_purge_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.code_text
    ADD CONSTRAINT code_text_pkey PRIMARY KEY (list, code, language);
ALTER TABLE ONLY public.cost
    ADD CONSTRAINT cost_pkey PRIMARY KEY (root_key, node_key);
ALTER TABLE ONLY public.hours_worked
    ADD CONSTRAINT hours_worked_pkey PRIMARY KEY (location_id, month);
ALTER TABLE ONLY public.import_agreement
    ADD CONSTRAINT import_agreement_pkey PRIMARY KEY (change_number);
ALTER TABLE ONLY public.import_run
    ADD CONSTRAINT import_run_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.incident
    ADD CONSTRAINT incident_incident_id_key UNIQUE (incident_id);
ALTER TABLE ONLY public.incident
    ADD CONSTRAINT incident_pkey PRIMARY KEY (root_key);
ALTER TABLE ONLY public.injury
    ADD CONSTRAINT injury_pkey PRIMARY KEY (root_key, node_key);
ALTER TABLE ONLY public.investigation
    ADD CONSTRAINT investigation_pkey PRIMARY KEY (root_key, node_key);
ALTER TABLE ONLY public.investigation
    ADD CONSTRAINT investigation_root_key_key UNIQUE (root_key);
ALTER TABLE ONLY public.location
    ADD CONSTRAINT location_pkey PRIMARY KEY (location_id);
ALTER TABLE ONLY public.person
    ADD CONSTRAINT person_pkey PRIMARY KEY (root_key, node_key);
ALTER TABLE ONLY public.release
    ADD CONSTRAINT release_pkey PRIMARY KEY (root_key, node_key);
ALTER TABLE ONLY public.store_format
    ADD CONSTRAINT store_format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.violation
    ADD CONSTRAINT violation_pkey PRIMARY KEY (root_key, node_key);
CREATE INDEX change_document_xid ON public.change_document USING btree (xid);
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.absence FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.absence ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.action FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.action ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.asset FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.asset ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.attribute FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.attribute ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.cause FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.cause ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER DELETE OR UPDATE OR TRUNCATE ON public.change_document FOR EACH STATEMENT WHEN ((current_setting('ehsx.purging'::text, true) IS DISTINCT FROM 'on'::text)) EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.change_document ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.cost FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.cost ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.incident FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.incident ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.injury FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.injury ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.investigation FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.investigation ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.person FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.person ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.release FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.release ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture__void AFTER TRUNCATE ON public.violation FOR EACH STATEMENT EXECUTE FUNCTION public.ehsx_capture__void();
ALTER TABLE public.violation ENABLE ALWAYS TRIGGER ehsx_capture__void;
CREATE TRIGGER ehsx_capture_absence AFTER INSERT OR DELETE OR UPDATE ON public.absence FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_absence();
ALTER TABLE public.absence ENABLE ALWAYS TRIGGER ehsx_capture_absence;
CREATE TRIGGER ehsx_capture_action AFTER INSERT OR DELETE OR UPDATE ON public.action FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_action();
ALTER TABLE public.action ENABLE ALWAYS TRIGGER ehsx_capture_action;
CREATE TRIGGER ehsx_capture_asset AFTER INSERT OR DELETE OR UPDATE ON public.asset FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_asset();
ALTER TABLE public.asset ENABLE ALWAYS TRIGGER ehsx_capture_asset;
CREATE TRIGGER ehsx_capture_attribute AFTER INSERT OR DELETE OR UPDATE ON public.attribute FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_attribute();
ALTER TABLE public.attribute ENABLE ALWAYS TRIGGER ehsx_capture_attribute;
CREATE TRIGGER ehsx_capture_cause AFTER INSERT OR DELETE OR UPDATE ON public.cause FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_cause();
ALTER TABLE public.cause ENABLE ALWAYS TRIGGER ehsx_capture_cause;
CREATE TRIGGER ehsx_capture_cost AFTER INSERT OR DELETE OR UPDATE ON public.cost FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_cost();
ALTER TABLE public.cost ENABLE ALWAYS TRIGGER ehsx_capture_cost;
CREATE TRIGGER ehsx_capture_incident AFTER INSERT OR DELETE OR UPDATE ON public.incident FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_incident();
ALTER TABLE public.incident ENABLE ALWAYS TRIGGER ehsx_capture_incident;
CREATE TRIGGER ehsx_capture_injury AFTER INSERT OR DELETE OR UPDATE ON public.injury FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_injury();
ALTER TABLE public.injury ENABLE ALWAYS TRIGGER ehsx_capture_injury;
CREATE TRIGGER ehsx_capture_investigation AFTER INSERT OR DELETE OR UPDATE ON public.investigation FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_investigation();
ALTER TABLE public.investigation ENABLE ALWAYS TRIGGER ehsx_capture_investigation;
CREATE TRIGGER ehsx_capture_person AFTER INSERT OR DELETE OR UPDATE ON public.person FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_person();
ALTER TABLE public.person ENABLE ALWAYS TRIGGER ehsx_capture_person;
CREATE TRIGGER ehsx_capture_release AFTER INSERT OR DELETE OR UPDATE ON public.release FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_release();
ALTER TABLE public.release ENABLE ALWAYS TRIGGER ehsx_capture_release;
CREATE TRIGGER ehsx_capture_violation AFTER INSERT OR DELETE OR UPDATE ON public.violation FOR EACH ROW EXECUTE FUNCTION public.ehsx_capture_violation();
ALTER TABLE public.violation ENABLE ALWAYS TRIGGER ehsx_capture_violation;
ALTER TABLE ONLY public.absence
    ADD CONSTRAINT absence_root_key_parent_key_fkey FOREIGN KEY (root_key, parent_key) REFERENCES public.person(root_key, node_key) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.action
    ADD CONSTRAINT action_root_key_fkey FOREIGN KEY (root_key) REFERENCES public.incident(root_key) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.asset
    ADD CONSTRAINT asset_root_key_fkey FOREIGN KEY (root_key) REFERENCES public.incident(root_key) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.attribute
    ADD CONSTRAINT attribute_root_key_fkey FOREIGN KEY (root_key) REFERENCES public.incident(root_key) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.cause
    ADD CONSTRAINT cause_root_key_fkey FOREIGN KEY (root_key) REFERENCES public.incident(root_key) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.cost
    ADD CONSTRAINT cost_root_key_fkey FOREIGN KEY (root_key) REFERENCES public.incident(root_key) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.injury
    ADD CONSTRAINT injury_root_key_parent_key_fkey FOREIGN KEY (root_key, parent_key) REFERENCES public.person(root_key, node_key) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.investigation
    ADD CONSTRAINT investigation_root_key_fkey FOREIGN KEY (root_key) REFERENCES public.incident(root_key) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.person
    ADD CONSTRAINT person_root_key_fkey FOREIGN KEY (root_key) REFERENCES public.incident(root_key) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.release
    ADD CONSTRAINT release_root_key_fkey FOREIGN KEY (root_key) REFERENCES public.incident(root_key) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.violation
    ADD CONSTRAINT violation_root_key_fkey FOREIGN KEY (root_key) REFERENCES public.incident(root_key) ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
