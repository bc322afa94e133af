-- An incidents.db of format 1, with the made-up sample.
PRAGMA application_id = 1162367817;
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "incident" (
  "root_key" INTEGER PRIMARY KEY AUTOINCREMENT,
  "incident_id" TEXT NOT NULL UNIQUE CHECK (incident_id <> ''),
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "category" TEXT,
  "status" TEXT,
  "type" TEXT,
  "severity" TEXT,
  "significant" INTEGER CONSTRAINT "significant must be true or false (1 or 0)" CHECK ("significant" IS NULL OR "significant" = 0 OR "significant" = 1),
  "occurred_at" TEXT CONSTRAINT "occurred_at must be an instant such as 2024-03-31T08:15:00Z" CHECK ("occurred_at" IS NULL OR length("occurred_at") = 20 AND "occurred_at" IS strftime('%Y-%m-%dT%H:%M:%SZ', "occurred_at", '+0 days')),
  "time_zone" TEXT,
  "reported_on" TEXT CONSTRAINT "reported_on must be a date such as 2024-03-31" CHECK ("reported_on" IS NULL OR length("reported_on") = 10 AND "reported_on" IS date("reported_on", '+0 days')),
  "closed_on" TEXT CONSTRAINT "closed_on must be a date such as 2024-03-31" CHECK ("closed_on" IS NULL OR length("closed_on") = 10 AND "closed_on" IS date("closed_on", '+0 days')),
  "organisation" TEXT,
  "country" TEXT,
  "region" TEXT,
  "place" TEXT,
  "latitude" REAL CONSTRAINT "latitude must be a number" CHECK ("latitude" IS NULL OR abs("latitude") < 9e999),
  "longitude" REAL CONSTRAINT "longitude must be a number" CHECK ("longitude" IS NULL OR abs("longitude") < 9e999),
  "injured_count" INTEGER,
  "fatality_count" INTEGER,
  "source" TEXT,
  "title" TEXT,
  "description" TEXT
) STRICT;
INSERT INTO incident VALUES(2,'INC-1002','2024-02-03','OHIO','incident','in_progress','slip_trip_fall','high',NULL,NULL,NULL,'2024-02-05',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Fall from the loading dock',NULL);
INSERT INTO incident VALUES(3,'INC-1003','2024-02-20','ULM','near_miss','closed','vehicle','medium',NULL,NULL,NULL,'2024-02-20',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Forklift passed close to a visitor',NULL);
INSERT INTO incident VALUES(4,'INC-1004','2024-03-08','ULM','incident','open','release','high',NULL,NULL,NULL,'2024-03-08',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Caustic leak at the pump, three splashed',NULL);
INSERT INTO incident VALUES(5,'INC-1005','2024-03-19','OHOI','incident','closed','overexertion','medium',NULL,NULL,NULL,'2024-03-21',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Back strain lifting a drum',NULL);
INSERT INTO incident VALUES(6,'INC-1006','2024-03-19','OHIO','incident','open','overexertion','medium',NULL,NULL,NULL,'2024-03-22',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Back strain lifting a drum (entered twice)',NULL);
INSERT INTO incident VALUES(7,'INC-1007','2024-04-02','ULM','incident','open','caught_in','medium',NULL,NULL,NULL,'2024-04-02',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Finger in der Fördertechnik eingeklemmt',NULL);
INSERT INTO incident VALUES(8,'INC-1008','2024-04-11','ULM','observation','closed','other','low',NULL,NULL,NULL,'2024-04-11',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Fire door propped open',NULL);
CREATE TABLE IF NOT EXISTS "person" (
  "root_key" INTEGER NOT NULL,
  "node_key" INTEGER NOT NULL,
  "role" TEXT,
  "employment_type" TEXT,
  "job_title" TEXT,
  "treatment" TEXT,
  "fatality" INTEGER CONSTRAINT "fatality must be true or false (1 or 0)" CHECK ("fatality" IS NULL OR "fatality" = 0 OR "fatality" = 1),
  "lost_consciousness" INTEGER CONSTRAINT "lost_consciousness must be true or false (1 or 0)" CHECK ("lost_consciousness" IS NULL OR "lost_consciousness" = 0 OR "lost_consciousness" = 1),
  "significant_diagnosis" INTEGER CONSTRAINT "significant_diagnosis must be true or false (1 or 0)" CHECK ("significant_diagnosis" IS NULL OR "significant_diagnosis" = 0 OR "significant_diagnosis" = 1),
  "work_related" INTEGER CONSTRAINT "work_related must be true or false (1 or 0)" CHECK ("work_related" IS NULL OR "work_related" = 0 OR "work_related" = 1),
  "recordable" INTEGER CONSTRAINT "recordable must be true or false (1 or 0)" CHECK ("recordable" IS NULL OR "recordable" = 0 OR "recordable" = 1),
  "outcome" TEXT,
  "privacy_case" INTEGER CONSTRAINT "privacy_case must be true or false (1 or 0)" CHECK ("privacy_case" IS NULL OR "privacy_case" = 0 OR "privacy_case" = 1),
  "name" TEXT,
  "sex" TEXT,
  "birth_date" TEXT CONSTRAINT "birth_date must be a date such as 2024-03-31" CHECK ("birth_date" IS NULL OR length("birth_date") = 10 AND "birth_date" IS date("birth_date", '+0 days')),
  "hired_on" TEXT CONSTRAINT "hired_on must be a date such as 2024-03-31" CHECK ("hired_on" IS NULL OR length("hired_on") = 10 AND "hired_on" IS date("hired_on", '+0 days')),
  "died_on" TEXT CONSTRAINT "died_on must be a date such as 2024-03-31" CHECK ("died_on" IS NULL OR length("died_on") = 10 AND "died_on" IS date("died_on", '+0 days')),
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO person VALUES(2,1,'injured','employee','Forklift driver','emergency',NULL,NULL,NULL,1,NULL,NULL,NULL,'Sam Sample',NULL,NULL,NULL,NULL);
INSERT INTO person VALUES(2,2,'witness','contractor','Driver','none',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'Pat Placeholder',NULL,NULL,NULL,NULL);
INSERT INTO person VALUES(3,1,'involved','visitor',NULL,'none',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'Erika Muster',NULL,NULL,NULL,NULL);
INSERT INTO person VALUES(4,1,'injured','employee','Fitter','medical',NULL,NULL,NULL,1,NULL,NULL,NULL,'Max Muster',NULL,NULL,NULL,NULL);
INSERT INTO person VALUES(4,2,'injured','employee','Operator','first_aid',NULL,NULL,NULL,1,NULL,NULL,NULL,'Kim Beispiel',NULL,NULL,NULL,NULL);
INSERT INTO person VALUES(4,3,'injured','contractor','Cleaner','medical',NULL,NULL,NULL,1,NULL,NULL,NULL,'Zoë Exemple',NULL,NULL,NULL,NULL);
INSERT INTO person VALUES(5,1,'injured','temporary','Packer','medical',NULL,NULL,NULL,1,NULL,NULL,NULL,'José Ejemplo',NULL,NULL,NULL,NULL);
INSERT INTO person VALUES(6,1,'injured','temporary','Packer','medical',NULL,NULL,NULL,1,NULL,NULL,NULL,'José Ejemplo',NULL,NULL,NULL,NULL);
INSERT INTO person VALUES(7,1,'injured','employee','Operator','hospitalised',NULL,NULL,NULL,1,NULL,NULL,NULL,'Toni Muster',NULL,NULL,NULL,NULL);
CREATE TABLE IF NOT EXISTS "injury" (
  "root_key" INTEGER NOT NULL,
  "node_key" INTEGER NOT NULL,
  "parent_key" INTEGER NOT NULL,
  "classification" TEXT,
  "nature" TEXT,
  "body_part" TEXT,
  "side" TEXT,
  "main_injury" INTEGER CONSTRAINT "main_injury must be true or false (1 or 0)" CHECK ("main_injury" IS NULL OR "main_injury" = 0 OR "main_injury" = 1),
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO injury VALUES(2,1,1,'injury','sprain','eye','right',1);
INSERT INTO injury VALUES(2,2,1,'injury','bruise','eye','right',0);
INSERT INTO injury VALUES(4,1,1,'injury','burn','arm','both',1);
INSERT INTO injury VALUES(4,2,1,'injury','irritation','eye','left',0);
INSERT INTO injury VALUES(4,3,2,'injury','irritation','hand','right',1);
INSERT INTO injury VALUES(4,4,3,'respiratory','irritation','lungs',NULL,1);
INSERT INTO injury VALUES(5,1,1,'injury','sprain','back',NULL,1);
INSERT INTO injury VALUES(6,1,1,'injury','sprain','back',NULL,1);
INSERT INTO injury VALUES(7,1,1,'injury','fracture','finger','right',1);
CREATE TABLE IF NOT EXISTS "absence" (
  "root_key" INTEGER NOT NULL,
  "node_key" INTEGER NOT NULL,
  "parent_key" INTEGER NOT NULL,
  "kind" TEXT,
  "first_day" TEXT CONSTRAINT "first_day must be a date such as 2024-03-31" CHECK ("first_day" IS NULL OR length("first_day") = 10 AND "first_day" IS date("first_day", '+0 days')),
  "last_day" TEXT CONSTRAINT "last_day must be a date such as 2024-03-31" CHECK ("last_day" IS NULL OR length("last_day") = 10 AND "last_day" IS date("last_day", '+0 days')),
  "days" INTEGER,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO absence VALUES(2,1,1,'away','2024-02-04','2024-02-25',NULL);
INSERT INTO absence VALUES(2,2,1,'restricted','2024-02-26','2024-03-10',NULL);
INSERT INTO absence VALUES(5,1,1,'restricted','2024-03-20','2024-03-29',NULL);
INSERT INTO absence VALUES(7,1,1,'away','2024-04-03',NULL,NULL);
CREATE TABLE IF NOT EXISTS "release" (
  "root_key" INTEGER NOT NULL,
  "node_key" INTEGER NOT NULL,
  "substance" TEXT,
  "quantity" REAL CONSTRAINT "quantity must be a number" CHECK ("quantity" IS NULL OR abs("quantity") < 9e999),
  "unit" TEXT,
  "medium" TEXT,
  "phase" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "asset" (
  "root_key" INTEGER NOT NULL,
  "node_key" INTEGER NOT NULL,
  "kind" TEXT,
  "asset_id" TEXT,
  "damage" TEXT,
  "description" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "investigation" (
  "root_key" INTEGER NOT NULL,
  "node_key" INTEGER NOT NULL,
  "status" TEXT,
  "lead" TEXT,
  "started_on" TEXT CONSTRAINT "started_on must be a date such as 2024-03-31" CHECK ("started_on" IS NULL OR length("started_on") = 10 AND "started_on" IS date("started_on", '+0 days')),
  "finished_on" TEXT CONSTRAINT "finished_on must be a date such as 2024-03-31" CHECK ("finished_on" IS NULL OR length("finished_on") = 10 AND "finished_on" IS date("finished_on", '+0 days')),
  "finding" TEXT,
  PRIMARY KEY (root_key, node_key),
  UNIQUE (root_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "cause" (
  "root_key" INTEGER NOT NULL,
  "node_key" INTEGER NOT NULL,
  "kind" TEXT,
  "category" TEXT,
  "description" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "violation" (
  "root_key" INTEGER NOT NULL,
  "node_key" INTEGER NOT NULL,
  "authority" TEXT,
  "type" TEXT,
  "issued_on" TEXT CONSTRAINT "issued_on must be a date such as 2024-03-31" CHECK ("issued_on" IS NULL OR length("issued_on") = 10 AND "issued_on" IS date("issued_on", '+0 days')),
  "abated_on" TEXT CONSTRAINT "abated_on must be a date such as 2024-03-31" CHECK ("abated_on" IS NULL OR length("abated_on") = 10 AND "abated_on" IS date("abated_on", '+0 days')),
  "proposed_penalty" TEXT CONSTRAINT "proposed_penalty must be an amount such as 1234.50, with at most 4 decimals" CHECK ("proposed_penalty" IS NULL OR ("proposed_penalty" GLOB '[0-9]*' OR "proposed_penalty" GLOB '-[0-9]*') AND "proposed_penalty" NOT GLOB '?*[^0-9.]*' AND "proposed_penalty" NOT GLOB '*.*.*' AND "proposed_penalty" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("proposed_penalty", '-') || '.', '.') <= 31),
  "final_penalty" TEXT CONSTRAINT "final_penalty must be an amount such as 1234.50, with at most 4 decimals" CHECK ("final_penalty" IS NULL OR ("final_penalty" GLOB '[0-9]*' OR "final_penalty" GLOB '-[0-9]*') AND "final_penalty" NOT GLOB '?*[^0-9.]*' AND "final_penalty" NOT GLOB '*.*.*' AND "final_penalty" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("final_penalty", '-') || '.', '.') <= 31),
  "currency" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "action" (
  "root_key" INTEGER NOT NULL,
  "node_key" INTEGER NOT NULL,
  "owner" TEXT,
  "due_on" TEXT CONSTRAINT "due_on must be a date such as 2024-03-31" CHECK ("due_on" IS NULL OR length("due_on") = 10 AND "due_on" IS date("due_on", '+0 days')),
  "done_on" TEXT CONSTRAINT "done_on must be a date such as 2024-03-31" CHECK ("done_on" IS NULL OR length("done_on") = 10 AND "done_on" IS date("done_on", '+0 days')),
  "description" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "cost" (
  "root_key" INTEGER NOT NULL,
  "node_key" INTEGER NOT NULL,
  "type" TEXT,
  "amount" TEXT CONSTRAINT "amount must be an amount such as 1234.50, with at most 4 decimals" CHECK ("amount" IS NULL OR ("amount" GLOB '[0-9]*' OR "amount" GLOB '-[0-9]*') AND "amount" NOT GLOB '?*[^0-9.]*' AND "amount" NOT GLOB '*.*.*' AND "amount" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("amount", '-') || '.', '.') <= 31),
  "currency" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO cost VALUES(2,1,'medical','4180.50','USD');
INSERT INTO cost VALUES(4,1,'clean_up','12900.00','EUR');
INSERT INTO cost VALUES(4,2,'repair','2340.75','EUR');
CREATE TABLE IF NOT EXISTS "attribute" (
  "root_key" INTEGER NOT NULL,
  "node_key" INTEGER NOT NULL,
  "name" TEXT,
  "value" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "location" (
  "location_id" TEXT NOT NULL,
  "parent_id" TEXT,
  "name" TEXT,
  "country" TEXT,
  "region" TEXT,
  "time_zone" TEXT,
  PRIMARY KEY (location_id)
) STRICT, WITHOUT ROWID;
INSERT INTO location VALUES('OHIO','PLANTS','Ohio plant','US',NULL,'America/New_York');
INSERT INTO location VALUES('PLANTS',NULL,'All plants',NULL,NULL,NULL);
INSERT INTO location VALUES('ULM','PLANTS','Werk Ulm','DE',NULL,'Europe/Berlin');
CREATE TABLE IF NOT EXISTS "code_text" (
  "list" TEXT NOT NULL,
  "code" TEXT NOT NULL,
  "language" TEXT NOT NULL,
  "text" TEXT,
  PRIMARY KEY (list, code, language)
) STRICT, WITHOUT ROWID;
INSERT INTO code_text VALUES('absence_kind','away','de','Arbeitsunfähig');
INSERT INTO code_text VALUES('absence_kind','away','en','Away from work');
INSERT INTO code_text VALUES('absence_kind','restricted','de','Eingeschränkt oder versetzt');
INSERT INTO code_text VALUES('absence_kind','restricted','en','Restricted or transferred');
INSERT INTO code_text VALUES('asset_kind','equipment','de','Anlage');
INSERT INTO code_text VALUES('asset_kind','equipment','en','Equipment');
INSERT INTO code_text VALUES('asset_kind','vehicle','de','Fahrzeug');
INSERT INTO code_text VALUES('asset_kind','vehicle','en','Vehicle');
INSERT INTO code_text VALUES('body_part','arm','de','Arm');
INSERT INTO code_text VALUES('body_part','arm','en','Arm');
INSERT INTO code_text VALUES('body_part','back','de','Rücken');
INSERT INTO code_text VALUES('body_part','back','en','Back');
INSERT INTO code_text VALUES('body_part','chest','de','Brustkorb');
INSERT INTO code_text VALUES('body_part','chest','en','Chest');
INSERT INTO code_text VALUES('body_part','ear','de','Ohr');
INSERT INTO code_text VALUES('body_part','ear','en','Ear');
INSERT INTO code_text VALUES('body_part','eye','de','Auge');
INSERT INTO code_text VALUES('body_part','eye','en','Eye');
INSERT INTO code_text VALUES('body_part','finger','de','Finger');
INSERT INTO code_text VALUES('body_part','finger','en','Finger');
INSERT INTO code_text VALUES('body_part','foot','de','Fuß');
INSERT INTO code_text VALUES('body_part','foot','en','Foot');
INSERT INTO code_text VALUES('body_part','hand','de','Hand');
INSERT INTO code_text VALUES('body_part','hand','en','Hand');
INSERT INTO code_text VALUES('body_part','head','de','Kopf');
INSERT INTO code_text VALUES('body_part','head','en','Head');
INSERT INTO code_text VALUES('body_part','intimate','de','Intimbereich');
INSERT INTO code_text VALUES('body_part','intimate','en','Intimate body part');
INSERT INTO code_text VALUES('body_part','knee','de','Knie');
INSERT INTO code_text VALUES('body_part','knee','en','Knee');
INSERT INTO code_text VALUES('body_part','leg','de','Bein');
INSERT INTO code_text VALUES('body_part','leg','en','Leg');
INSERT INTO code_text VALUES('body_part','lungs','de','Lunge');
INSERT INTO code_text VALUES('body_part','lungs','en','Lungs');
INSERT INTO code_text VALUES('body_part','multiple','de','Mehrere Körperteile');
INSERT INTO code_text VALUES('body_part','multiple','en','Several parts');
INSERT INTO code_text VALUES('body_part','shoulder','de','Schulter');
INSERT INTO code_text VALUES('body_part','shoulder','en','Shoulder');
INSERT INTO code_text VALUES('case_type','hearing_loss','de','Hörverlust');
INSERT INTO code_text VALUES('case_type','hearing_loss','en','Hearing loss');
INSERT INTO code_text VALUES('case_type','injury','de','Verletzung');
INSERT INTO code_text VALUES('case_type','injury','en','Injury');
INSERT INTO code_text VALUES('case_type','other_illness','de','Sonstige Erkrankung');
INSERT INTO code_text VALUES('case_type','other_illness','en','Other illness');
INSERT INTO code_text VALUES('case_type','poisoning','de','Vergiftung');
INSERT INTO code_text VALUES('case_type','poisoning','en','Poisoning');
INSERT INTO code_text VALUES('case_type','respiratory','de','Atemwegserkrankung');
INSERT INTO code_text VALUES('case_type','respiratory','en','Respiratory condition');
INSERT INTO code_text VALUES('case_type','skin_disorder','de','Hauterkrankung');
INSERT INTO code_text VALUES('case_type','skin_disorder','en','Skin disorder');
INSERT INTO code_text VALUES('category','incident','de','Vorfall');
INSERT INTO code_text VALUES('category','incident','en','Incident');
INSERT INTO code_text VALUES('category','near_miss','de','Beinaheunfall');
INSERT INTO code_text VALUES('category','near_miss','en','Near miss');
INSERT INTO code_text VALUES('category','observation','de','Beobachtung');
INSERT INTO code_text VALUES('category','observation','en','Observation');
INSERT INTO code_text VALUES('cause_category','design','de','Auslegung');
INSERT INTO code_text VALUES('cause_category','design','en','Design');
INSERT INTO code_text VALUES('cause_category','equipment','de','Technisches Versagen');
INSERT INTO code_text VALUES('cause_category','equipment','en','Equipment failure');
INSERT INTO code_text VALUES('cause_category','housekeeping','de','Ordnung und Sauberkeit');
INSERT INTO code_text VALUES('cause_category','housekeeping','en','Housekeeping');
INSERT INTO code_text VALUES('cause_category','human_factors','de','Menschliche Faktoren');
INSERT INTO code_text VALUES('cause_category','human_factors','en','Human factors');
INSERT INTO code_text VALUES('cause_category','maintenance','de','Instandhaltung');
INSERT INTO code_text VALUES('cause_category','maintenance','en','Maintenance');
INSERT INTO code_text VALUES('cause_category','other','de','Sonstiges');
INSERT INTO code_text VALUES('cause_category','other','en','Other');
INSERT INTO code_text VALUES('cause_category','procedures','de','Verfahren');
INSERT INTO code_text VALUES('cause_category','procedures','en','Procedures');
INSERT INTO code_text VALUES('cause_category','training','de','Unterweisung');
INSERT INTO code_text VALUES('cause_category','training','en','Training');
INSERT INTO code_text VALUES('cause_category','weather','de','Wetter');
INSERT INTO code_text VALUES('cause_category','weather','en','Weather');
INSERT INTO code_text VALUES('cause_kind','immediate','de','Unmittelbare Ursache');
INSERT INTO code_text VALUES('cause_kind','immediate','en','Immediate cause');
INSERT INTO code_text VALUES('cause_kind','root','de','Grundursache');
INSERT INTO code_text VALUES('cause_kind','root','en','Root cause');
INSERT INTO code_text VALUES('cost_type','clean_up','de','Reinigung');
INSERT INTO code_text VALUES('cost_type','clean_up','en','Clean-up');
INSERT INTO code_text VALUES('cost_type','legal','de','Rechtskosten');
INSERT INTO code_text VALUES('cost_type','legal','en','Legal');
INSERT INTO code_text VALUES('cost_type','lost_production','de','Produktionsausfall');
INSERT INTO code_text VALUES('cost_type','lost_production','en','Lost production');
INSERT INTO code_text VALUES('cost_type','medical','de','Behandlung');
INSERT INTO code_text VALUES('cost_type','medical','en','Medical');
INSERT INTO code_text VALUES('cost_type','property_damage','de','Sachschaden');
INSERT INTO code_text VALUES('cost_type','property_damage','en','Property damage');
INSERT INTO code_text VALUES('cost_type','repair','de','Reparatur');
INSERT INTO code_text VALUES('cost_type','repair','en','Repair');
INSERT INTO code_text VALUES('damage','destroyed','de','Totalschaden');
INSERT INTO code_text VALUES('damage','destroyed','en','Destroyed');
INSERT INTO code_text VALUES('damage','major','de','Schwer');
INSERT INTO code_text VALUES('damage','major','en','Major');
INSERT INTO code_text VALUES('damage','minor','de','Leicht');
INSERT INTO code_text VALUES('damage','minor','en','Minor');
INSERT INTO code_text VALUES('damage','none','de','Kein Schaden');
INSERT INTO code_text VALUES('damage','none','en','None');
INSERT INTO code_text VALUES('employment_type','contractor','de','Fremdfirma');
INSERT INTO code_text VALUES('employment_type','contractor','en','Contractor');
INSERT INTO code_text VALUES('employment_type','employee','de','Beschäftigt');
INSERT INTO code_text VALUES('employment_type','employee','en','Employee');
INSERT INTO code_text VALUES('employment_type','public','de','Dritte');
INSERT INTO code_text VALUES('employment_type','public','en','Member of the public');
INSERT INTO code_text VALUES('employment_type','temporary','de','Leiharbeit');
INSERT INTO code_text VALUES('employment_type','temporary','en','Temporary worker');
INSERT INTO code_text VALUES('employment_type','visitor','de','Besuch');
INSERT INTO code_text VALUES('employment_type','visitor','en','Visitor');
INSERT INTO code_text VALUES('incident_type','caught_in','de','Eingeklemmt');
INSERT INTO code_text VALUES('incident_type','caught_in','en','Caught in or between');
INSERT INTO code_text VALUES('incident_type','explosion','de','Explosion');
INSERT INTO code_text VALUES('incident_type','explosion','en','Explosion');
INSERT INTO code_text VALUES('incident_type','exposure','de','Schädliche Einwirkung');
INSERT INTO code_text VALUES('incident_type','exposure','en','Harmful exposure');
INSERT INTO code_text VALUES('incident_type','fire','de','Brand');
INSERT INTO code_text VALUES('incident_type','fire','en','Fire');
INSERT INTO code_text VALUES('incident_type','other','de','Sonstiges');
INSERT INTO code_text VALUES('incident_type','other','en','Other');
INSERT INTO code_text VALUES('incident_type','overexertion','de','Überlastung');
INSERT INTO code_text VALUES('incident_type','overexertion','en','Overexertion');
INSERT INTO code_text VALUES('incident_type','release','de','Stofffreisetzung');
INSERT INTO code_text VALUES('incident_type','release','en','Release of a substance');
INSERT INTO code_text VALUES('incident_type','slip_trip_fall','de','Stolpern oder Sturz');
INSERT INTO code_text VALUES('incident_type','slip_trip_fall','en','Slip, trip or fall');
INSERT INTO code_text VALUES('incident_type','struck_by','de','Von Gegenstand getroffen');
INSERT INTO code_text VALUES('incident_type','struck_by','en','Struck by an object');
INSERT INTO code_text VALUES('incident_type','vehicle','de','Fahrzeugunfall');
INSERT INTO code_text VALUES('incident_type','vehicle','en','Vehicle accident');
INSERT INTO code_text VALUES('medium','air','de','Luft');
INSERT INTO code_text VALUES('medium','air','en','Air');
INSERT INTO code_text VALUES('medium','contained','de','Aufgefangen');
INSERT INTO code_text VALUES('medium','contained','en','Contained');
INSERT INTO code_text VALUES('medium','soil','de','Boden');
INSERT INTO code_text VALUES('medium','soil','en','Soil');
INSERT INTO code_text VALUES('medium','water','de','Wasser');
INSERT INTO code_text VALUES('medium','water','en','Water');
INSERT INTO code_text VALUES('nature','amputation','de','Amputation');
INSERT INTO code_text VALUES('nature','amputation','en','Amputation');
INSERT INTO code_text VALUES('nature','bruise','de','Prellung');
INSERT INTO code_text VALUES('nature','bruise','en','Bruise');
INSERT INTO code_text VALUES('nature','burn','de','Verbrennung');
INSERT INTO code_text VALUES('nature','burn','en','Burn');
INSERT INTO code_text VALUES('nature','concussion','de','Gehirnerschütterung');
INSERT INTO code_text VALUES('nature','concussion','en','Concussion');
INSERT INTO code_text VALUES('nature','contaminated_sharp','de','Kontaminierter Stich oder Schnitt');
INSERT INTO code_text VALUES('nature','contaminated_sharp','en','Contaminated needle or sharp');
INSERT INTO code_text VALUES('nature','cut','de','Schnittwunde');
INSERT INTO code_text VALUES('nature','cut','en','Cut');
INSERT INTO code_text VALUES('nature','fracture','de','Bruch');
INSERT INTO code_text VALUES('nature','fracture','en','Fracture');
INSERT INTO code_text VALUES('nature','hepatitis','de','Hepatitis');
INSERT INTO code_text VALUES('nature','hepatitis','en','Hepatitis');
INSERT INTO code_text VALUES('nature','hiv','de','HIV-Infektion');
INSERT INTO code_text VALUES('nature','hiv','en','HIV infection');
INSERT INTO code_text VALUES('nature','irritation','de','Reizung');
INSERT INTO code_text VALUES('nature','irritation','en','Irritation');
INSERT INTO code_text VALUES('nature','mental_illness','de','Psychische Erkrankung');
INSERT INTO code_text VALUES('nature','mental_illness','en','Mental illness');
INSERT INTO code_text VALUES('nature','other','de','Sonstiges');
INSERT INTO code_text VALUES('nature','other','en','Other');
INSERT INTO code_text VALUES('nature','sexual_assault','de','Sexueller Übergriff');
INSERT INTO code_text VALUES('nature','sexual_assault','en','Sexual assault');
INSERT INTO code_text VALUES('nature','sprain','de','Zerrung');
INSERT INTO code_text VALUES('nature','sprain','en','Sprain or strain');
INSERT INTO code_text VALUES('nature','tuberculosis','de','Tuberkulose');
INSERT INTO code_text VALUES('nature','tuberculosis','en','Tuberculosis');
INSERT INTO code_text VALUES('outcome','days_away','de','Ausfalltage');
INSERT INTO code_text VALUES('outcome','days_away','en','Days away from work');
INSERT INTO code_text VALUES('outcome','death','de','Tod');
INSERT INTO code_text VALUES('outcome','death','en','Death');
INSERT INTO code_text VALUES('outcome','other','de','Sonstiger meldepflichtiger Fall');
INSERT INTO code_text VALUES('outcome','other','en','Other recordable case');
INSERT INTO code_text VALUES('outcome','restricted','de','Einschränkung oder Versetzung');
INSERT INTO code_text VALUES('outcome','restricted','en','Restriction or transfer');
INSERT INTO code_text VALUES('phase','gas','de','Gasförmig');
INSERT INTO code_text VALUES('phase','gas','en','Gas');
INSERT INTO code_text VALUES('phase','liquid','de','Flüssig');
INSERT INTO code_text VALUES('phase','liquid','en','Liquid');
INSERT INTO code_text VALUES('phase','other','de','Sonstiges');
INSERT INTO code_text VALUES('phase','other','en','Other');
INSERT INTO code_text VALUES('phase','solid','de','Fest');
INSERT INTO code_text VALUES('phase','solid','en','Solid');
INSERT INTO code_text VALUES('role','injured','de','Verletzt');
INSERT INTO code_text VALUES('role','injured','en','Injured');
INSERT INTO code_text VALUES('role','involved','de','Beteiligt');
INSERT INTO code_text VALUES('role','involved','en','Involved');
INSERT INTO code_text VALUES('role','witness','de','Zeuge');
INSERT INTO code_text VALUES('role','witness','en','Witness');
INSERT INTO code_text VALUES('severity','critical','de','Kritisch');
INSERT INTO code_text VALUES('severity','critical','en','Critical');
INSERT INTO code_text VALUES('severity','high','de','Hoch');
INSERT INTO code_text VALUES('severity','high','en','High');
INSERT INTO code_text VALUES('severity','low','de','Gering');
INSERT INTO code_text VALUES('severity','low','en','Low');
INSERT INTO code_text VALUES('severity','medium','de','Mittel');
INSERT INTO code_text VALUES('severity','medium','en','Medium');
INSERT INTO code_text VALUES('side','both','de','Beide');
INSERT INTO code_text VALUES('side','both','en','Both');
INSERT INTO code_text VALUES('side','left','de','Links');
INSERT INTO code_text VALUES('side','left','en','Left');
INSERT INTO code_text VALUES('side','right','de','Rechts');
INSERT INTO code_text VALUES('side','right','en','Right');
INSERT INTO code_text VALUES('status','closed','de','Abgeschlossen');
INSERT INTO code_text VALUES('status','closed','en','Closed');
INSERT INTO code_text VALUES('status','in_progress','de','In Bearbeitung');
INSERT INTO code_text VALUES('status','in_progress','en','In progress');
INSERT INTO code_text VALUES('status','open','de','Offen');
INSERT INTO code_text VALUES('status','open','en','Open');
INSERT INTO code_text VALUES('status','void','de','Storniert');
INSERT INTO code_text VALUES('status','void','en','Void');
INSERT INTO code_text VALUES('treatment','emergency','de','Notaufnahme');
INSERT INTO code_text VALUES('treatment','emergency','en','Emergency room');
INSERT INTO code_text VALUES('treatment','first_aid','de','Erste Hilfe');
INSERT INTO code_text VALUES('treatment','first_aid','en','First aid');
INSERT INTO code_text VALUES('treatment','hospitalised','de','Stationär');
INSERT INTO code_text VALUES('treatment','hospitalised','en','In-patient');
INSERT INTO code_text VALUES('treatment','medical','de','Ärztliche Behandlung');
INSERT INTO code_text VALUES('treatment','medical','en','Medical treatment');
INSERT INTO code_text VALUES('treatment','none','de','Keine');
INSERT INTO code_text VALUES('treatment','none','en','None');
INSERT INTO code_text VALUES('violation_type','other','de','Nicht schwer');
INSERT INTO code_text VALUES('violation_type','other','en','Other than serious');
INSERT INTO code_text VALUES('violation_type','repeat','de','Wiederholt');
INSERT INTO code_text VALUES('violation_type','repeat','en','Repeated');
INSERT INTO code_text VALUES('violation_type','serious','de','Schwer');
INSERT INTO code_text VALUES('violation_type','serious','en','Serious');
INSERT INTO code_text VALUES('violation_type','willful','de','Vorsätzlich');
INSERT INTO code_text VALUES('violation_type','willful','en','Willful');
CREATE TABLE IF NOT EXISTS "hours_worked" (
  "location_id" TEXT NOT NULL,
  "month" TEXT NOT NULL CONSTRAINT "month must be a date such as 2024-03-31" CHECK ("month" IS NULL OR length("month") = 10 AND "month" IS date("month", '+0 days')),
  "hours" REAL CONSTRAINT "hours must be a number" CHECK ("hours" IS NULL OR abs("hours") < 9e999),
  PRIMARY KEY (location_id, month)
) STRICT, WITHOUT ROWID;
INSERT INTO hours_worked VALUES('OHIO','2024-01-01',41200.0);
INSERT INTO hours_worked VALUES('OHIO','2024-02-01',41400.0);
INSERT INTO hours_worked VALUES('OHIO','2024-03-01',41600.0);
INSERT INTO hours_worked VALUES('OHIO','2024-04-01',41800.0);
INSERT INTO hours_worked VALUES('ULM','2024-01-01',58200.0);
INSERT INTO hours_worked VALUES('ULM','2024-02-01',58400.0);
INSERT INTO hours_worked VALUES('ULM','2024-03-01',58600.0);
INSERT INTO hours_worked VALUES('ULM','2024-04-01',58800.0);
CREATE TABLE change_user (name TEXT NOT NULL) STRICT;
CREATE TABLE change_log (store_id TEXT NOT NULL) STRICT;
INSERT INTO change_log VALUES('0122156c91d1e88f');
CREATE TABLE change_document (
  number INTEGER PRIMARY KEY,
  changed_at REAL DEFAULT (julianday('now')),
  root_key INTEGER,
  node TEXT,
  node_key INTEGER,
  operation TEXT,
  field TEXT,
  old_value ANY,
  new_value ANY
) STRICT;
INSERT INTO change_document VALUES(1,2461408.1628262037412,1,'incident',0,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(2,2461408.1628262037412,1,'person',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(3,2461408.1628262037412,1,'injury',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(4,2461408.1628262037412,2,'incident',0,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(5,2461408.1628262037412,2,'person',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(6,2461408.1628262037412,2,'person',2,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(7,2461408.1628262037412,2,'injury',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(8,2461408.1628262037412,2,'injury',2,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(9,2461408.1628262037412,2,'absence',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(10,2461408.1628262037412,2,'absence',2,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(11,2461408.1628262037412,2,'cost',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(12,2461408.1628262037412,3,'incident',0,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(13,2461408.1628262037412,3,'person',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(14,2461408.1628262037412,4,'incident',0,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(15,2461408.1628262037412,4,'person',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(16,2461408.1628262037412,4,'person',2,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(17,2461408.1628262037412,4,'person',3,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(18,2461408.1628262037412,4,'injury',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(19,2461408.1628262037412,4,'injury',2,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(20,2461408.1628262037412,4,'injury',3,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(21,2461408.1628262037412,4,'injury',4,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(22,2461408.1628262037412,4,'cost',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(23,2461408.1628262037412,4,'cost',2,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(24,2461408.1628262037412,5,'incident',0,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(25,2461408.1628262037412,5,'person',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(26,2461408.1628262037412,5,'injury',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(27,2461408.1628262037412,5,'absence',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(28,2461408.1628262037412,6,'incident',0,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(29,2461408.1628262037412,6,'person',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(30,2461408.1628262037412,6,'injury',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(31,2461408.1628262037412,7,'incident',0,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(32,2461408.1628262037412,7,'person',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(33,2461408.1628262037412,7,'injury',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(34,2461408.1628262037412,7,'absence',1,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(35,2461408.1628262153827,8,'incident',0,'I',NULL,NULL,NULL);
INSERT INTO change_document VALUES(36,2461408.1628262847662,5,'incident',0,'U','location_id','OHIO','OHOI');
INSERT INTO change_document VALUES(37,2461408.1628284608014,2,'injury',1,'U','body_part','foot','eye');
INSERT INTO change_document VALUES(38,2461408.1628284608014,2,'injury',2,'U','body_part','shoulder','eye');
INSERT INTO change_document VALUES(39,2461408.1628286805934,1,'incident',0,'D',NULL,'INC-1001',NULL);
INSERT INTO change_document VALUES(40,2461408.1628286805934,1,'person',1,'D',NULL,NULL,NULL);
INSERT INTO change_document VALUES(41,2461408.1628286805934,1,'injury',1,'D',NULL,NULL,NULL);
CREATE TABLE change_author (
  first_number INTEGER PRIMARY KEY,
  last_number INTEGER,
  user TEXT
) STRICT;
INSERT INTO change_author VALUES(1,35,'ana');
CREATE TABLE import_run (
  number INTEGER PRIMARY KEY,
  imported_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  source TEXT NOT NULL,
  files TEXT NOT NULL,
  hashes TEXT NOT NULL,
  after_number INTEGER NOT NULL,
  last_number INTEGER NOT NULL
) STRICT;
INSERT INTO import_run VALUES(1,'2027-01-02T15:54:28Z','csv',replace('absence.csv\ncost.csv\nhours_worked.csv\nincident.csv\ninjury.csv\nlocation.csv\nperson.csv','\n',char(10)),'60f0793f89e2d4dab93888ee94e88af9 6fd8ac22ac1a0fd51d4f64717daf8f61 8d879a43d8a8589ed37a0c792218598d abedfec28107758e821281880acdeadf ae04394a5e720e584acaca2587c61d48 aec0df585ae16694cb42e6df77f9c6e2 e0ba1569b8e977b15fa3ba5bcfc325a0',0,35);
CREATE TABLE import_agreement (change_number INTEGER PRIMARY KEY) STRICT;
CREATE TABLE IF NOT EXISTS "incident_at_risk" (root_key, incident_id);
CREATE TABLE IF NOT EXISTS "person_at_risk" (root_key, node_key);
CREATE TABLE IF NOT EXISTS "injury_at_risk" (root_key, node_key);
CREATE TABLE IF NOT EXISTS "absence_at_risk" (root_key, node_key);
CREATE TABLE IF NOT EXISTS "release_at_risk" (root_key, node_key);
CREATE TABLE IF NOT EXISTS "asset_at_risk" (root_key, node_key);
CREATE TABLE IF NOT EXISTS "investigation_at_risk" (root_key, node_key);
CREATE TABLE IF NOT EXISTS "cause_at_risk" (root_key, node_key);
CREATE TABLE IF NOT EXISTS "violation_at_risk" (root_key, node_key);
CREATE TABLE IF NOT EXISTS "action_at_risk" (root_key, node_key);
CREATE TABLE IF NOT EXISTS "cost_at_risk" (root_key, node_key);
CREATE TABLE IF NOT EXISTS "attribute_at_risk" (root_key, node_key);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('incident',8);
CREATE INDEX incident_header ON incident (root_key, incident_id, occurred_on, location_id, status);
CREATE TRIGGER ehsx_keep_newest BEFORE DELETE ON change_document WHEN old.number = (SELECT coalesce(max(number), 0) FROM change_document) BEGIN
  SELECT RAISE(IGNORE);
END;
CREATE TRIGGER ehsx_user_begins AFTER INSERT ON change_user BEGIN
  DELETE FROM change_author WHERE first_number = (SELECT max(first_number) FROM change_author) AND last_number IS NULL;
  INSERT INTO change_author VALUES ((SELECT coalesce(max(number), 0) FROM change_document) + 1, NULL, new.name);
END;
CREATE TRIGGER ehsx_user_ends AFTER DELETE ON change_user BEGIN
  DELETE FROM change_author WHERE first_number = (SELECT max(first_number) FROM change_author) AND last_number IS NULL AND first_number > (SELECT coalesce(max(number), 0) FROM change_document);
  UPDATE change_author SET last_number = (SELECT coalesce(max(number), 0) FROM change_document) WHERE first_number = (SELECT max(first_number) FROM change_author) AND last_number IS NULL;
END;
CREATE TRIGGER ehsx_incident_before_insert BEFORE INSERT ON "incident" WHEN EXISTS (SELECT 1 FROM "incident" WHERE root_key = new.root_key) OR EXISTS (SELECT 1 FROM "incident" WHERE incident_id = new.incident_id) BEGIN
  DELETE FROM "incident_at_risk" WHERE EXISTS (SELECT 1 FROM "incident" WHERE "incident".root_key = "incident_at_risk".root_key);
  INSERT INTO "incident_at_risk" SELECT root_key, incident_id FROM "incident" WHERE (root_key = new.root_key OR incident_id = new.incident_id) AND 1;
END;
CREATE TRIGGER ehsx_incident_before_key BEFORE UPDATE OF root_key, rowid, oid, _rowid_, incident_id ON "incident" BEGIN
  DELETE FROM "incident_at_risk" WHERE EXISTS (SELECT 1 FROM "incident" WHERE "incident".root_key = "incident_at_risk".root_key);
  INSERT INTO "incident_at_risk" SELECT root_key, incident_id FROM "incident" WHERE (root_key = new.root_key OR incident_id = new.incident_id) AND NOT ("incident".root_key = old.root_key);
END;
CREATE TRIGGER ehsx_incident_insert AFTER INSERT ON "incident" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'incident', 0, 'I');
END;
CREATE TRIGGER ehsx_incident_replace AFTER INSERT ON "incident" WHEN EXISTS (SELECT 1 FROM "incident_at_risk") BEGIN
  UPDATE "incident_at_risk" SET root_key = root_key WHERE "incident_at_risk".root_key = new.root_key OR NOT EXISTS (SELECT 1 FROM "incident" WHERE "incident".root_key = "incident_at_risk".root_key);
END;
CREATE TRIGGER ehsx_incident_key AFTER UPDATE OF root_key, rowid, oid, _rowid_, incident_id ON "incident" WHEN NOT (old.root_key = new.root_key) BEGIN
  DELETE FROM "incident_at_risk" WHERE "incident_at_risk".root_key = old.root_key;
  UPDATE "incident_at_risk" SET root_key = root_key WHERE "incident_at_risk".root_key = new.root_key OR NOT EXISTS (SELECT 1 FROM "incident" WHERE "incident".root_key = "incident_at_risk".root_key);
  INSERT INTO change_document (root_key, node, node_key, operation, old_value) VALUES (old.root_key, 'incident', 0, 'D', old.incident_id);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'incident', 0, 'I');
  UPDATE "person" SET root_key = new.root_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "person" WHERE root_key = taken.root_key)
    FROM "person" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "person".node_key), node_key)
  WHERE root_key = old.root_key;
  UPDATE "injury" SET root_key = new.root_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "injury" WHERE root_key = taken.root_key)
    FROM "injury" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "injury".node_key), node_key)
  WHERE root_key = old.root_key;
  UPDATE "absence" SET root_key = new.root_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "absence" WHERE root_key = taken.root_key)
    FROM "absence" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "absence".node_key), node_key)
  WHERE root_key = old.root_key;
  UPDATE "release" SET root_key = new.root_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "release" WHERE root_key = taken.root_key)
    FROM "release" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "release".node_key), node_key)
  WHERE root_key = old.root_key;
  UPDATE "asset" SET root_key = new.root_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "asset" WHERE root_key = taken.root_key)
    FROM "asset" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "asset".node_key), node_key)
  WHERE root_key = old.root_key;
  UPDATE "investigation" SET root_key = new.root_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "investigation" WHERE root_key = taken.root_key)
    FROM "investigation" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "investigation".node_key), node_key)
  WHERE root_key = old.root_key;
  UPDATE "cause" SET root_key = new.root_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "cause" WHERE root_key = taken.root_key)
    FROM "cause" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "cause".node_key), node_key)
  WHERE root_key = old.root_key;
  UPDATE "violation" SET root_key = new.root_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "violation" WHERE root_key = taken.root_key)
    FROM "violation" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "violation".node_key), node_key)
  WHERE root_key = old.root_key;
  UPDATE "action" SET root_key = new.root_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "action" WHERE root_key = taken.root_key)
    FROM "action" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "action".node_key), node_key)
  WHERE root_key = old.root_key;
  UPDATE "cost" SET root_key = new.root_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "cost" WHERE root_key = taken.root_key)
    FROM "cost" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "cost".node_key), node_key)
  WHERE root_key = old.root_key;
  UPDATE "attribute" SET root_key = new.root_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "attribute" WHERE root_key = taken.root_key)
    FROM "attribute" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "attribute".node_key), node_key)
  WHERE root_key = old.root_key;
  UPDATE sqlite_sequence SET seq = max(seq, new.root_key) WHERE name = 'incident';
END;
CREATE TRIGGER ehsx_incident_id AFTER UPDATE OF incident_id ON "incident" WHEN old.root_key = new.root_key BEGIN
  DELETE FROM "incident_at_risk" WHERE "incident_at_risk".root_key = old.root_key;
  UPDATE "incident_at_risk" SET root_key = root_key WHERE "incident_at_risk".root_key = new.root_key OR NOT EXISTS (SELECT 1 FROM "incident" WHERE "incident".root_key = "incident_at_risk".root_key);
END;
CREATE TRIGGER ehsx_incident_delete AFTER DELETE ON "incident" BEGIN
  DELETE FROM "incident_at_risk" WHERE "incident_at_risk".root_key = old.root_key;
  INSERT INTO change_document (root_key, node, node_key, operation, old_value) VALUES (old.root_key, 'incident', 0, 'D', old.incident_id);
  DELETE FROM "person" WHERE root_key = old.root_key;
  DELETE FROM "injury" WHERE root_key = old.root_key;
  DELETE FROM "absence" WHERE root_key = old.root_key;
  DELETE FROM "release" WHERE root_key = old.root_key;
  DELETE FROM "asset" WHERE root_key = old.root_key;
  DELETE FROM "investigation" WHERE root_key = old.root_key;
  DELETE FROM "cause" WHERE root_key = old.root_key;
  DELETE FROM "violation" WHERE root_key = old.root_key;
  DELETE FROM "action" WHERE root_key = old.root_key;
  DELETE FROM "cost" WHERE root_key = old.root_key;
  DELETE FROM "attribute" WHERE root_key = old.root_key;
END;
CREATE TRIGGER ehsx_incident_replaced AFTER UPDATE ON "incident_at_risk" BEGIN
  DELETE FROM "incident_at_risk" WHERE "incident_at_risk".root_key = old.root_key;
  INSERT INTO change_document (root_key, node, node_key, operation, old_value) VALUES (old.root_key, 'incident', 0, 'D', old.incident_id);
  DELETE FROM "person" WHERE root_key = old.root_key;
  DELETE FROM "injury" WHERE root_key = old.root_key;
  DELETE FROM "absence" WHERE root_key = old.root_key;
  DELETE FROM "release" WHERE root_key = old.root_key;
  DELETE FROM "asset" WHERE root_key = old.root_key;
  DELETE FROM "investigation" WHERE root_key = old.root_key;
  DELETE FROM "cause" WHERE root_key = old.root_key;
  DELETE FROM "violation" WHERE root_key = old.root_key;
  DELETE FROM "action" WHERE root_key = old.root_key;
  DELETE FROM "cost" WHERE root_key = old.root_key;
  DELETE FROM "attribute" WHERE root_key = old.root_key;
END;
CREATE TRIGGER ehsx_incident_update_incident_id AFTER UPDATE OF "incident_id" ON "incident" WHEN old."incident_id" IS NOT new."incident_id" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'incident_id', old."incident_id", new."incident_id");
END;
CREATE TRIGGER ehsx_incident_update_occurred_on AFTER UPDATE OF "occurred_on" ON "incident" WHEN old."occurred_on" IS NOT new."occurred_on" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'occurred_on', old."occurred_on", new."occurred_on");
END;
CREATE TRIGGER ehsx_incident_update_location_id AFTER UPDATE OF "location_id" ON "incident" WHEN old."location_id" IS NOT new."location_id" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'location_id', old."location_id", new."location_id");
END;
CREATE TRIGGER ehsx_incident_update_category AFTER UPDATE OF "category" ON "incident" WHEN old."category" IS NOT new."category" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'category', old."category", new."category");
END;
CREATE TRIGGER ehsx_incident_update_status AFTER UPDATE OF "status" ON "incident" WHEN old."status" IS NOT new."status" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'status', old."status", new."status");
END;
CREATE TRIGGER ehsx_incident_update_type AFTER UPDATE OF "type" ON "incident" WHEN old."type" IS NOT new."type" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'type', old."type", new."type");
END;
CREATE TRIGGER ehsx_incident_update_severity AFTER UPDATE OF "severity" ON "incident" WHEN old."severity" IS NOT new."severity" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'severity', old."severity", new."severity");
END;
CREATE TRIGGER ehsx_incident_update_significant AFTER UPDATE OF "significant" ON "incident" WHEN old."significant" IS NOT new."significant" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'significant', old."significant", new."significant");
END;
CREATE TRIGGER ehsx_incident_update_occurred_at AFTER UPDATE OF "occurred_at" ON "incident" WHEN old."occurred_at" IS NOT new."occurred_at" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'occurred_at', old."occurred_at", new."occurred_at");
END;
CREATE TRIGGER ehsx_incident_update_time_zone AFTER UPDATE OF "time_zone" ON "incident" WHEN old."time_zone" IS NOT new."time_zone" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'time_zone', old."time_zone", new."time_zone");
END;
CREATE TRIGGER ehsx_incident_update_reported_on AFTER UPDATE OF "reported_on" ON "incident" WHEN old."reported_on" IS NOT new."reported_on" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'reported_on', old."reported_on", new."reported_on");
END;
CREATE TRIGGER ehsx_incident_update_closed_on AFTER UPDATE OF "closed_on" ON "incident" WHEN old."closed_on" IS NOT new."closed_on" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'closed_on', old."closed_on", new."closed_on");
END;
CREATE TRIGGER ehsx_incident_update_organisation AFTER UPDATE OF "organisation" ON "incident" WHEN old."organisation" IS NOT new."organisation" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'organisation', old."organisation", new."organisation");
END;
CREATE TRIGGER ehsx_incident_update_country AFTER UPDATE OF "country" ON "incident" WHEN old."country" IS NOT new."country" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'country', old."country", new."country");
END;
CREATE TRIGGER ehsx_incident_update_region AFTER UPDATE OF "region" ON "incident" WHEN old."region" IS NOT new."region" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'region', old."region", new."region");
END;
CREATE TRIGGER ehsx_incident_update_place AFTER UPDATE OF "place" ON "incident" WHEN old."place" IS NOT new."place" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'place', old."place", new."place");
END;
CREATE TRIGGER ehsx_incident_update_latitude AFTER UPDATE OF "latitude" ON "incident" WHEN old."latitude" IS NOT new."latitude" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'latitude', old."latitude", new."latitude");
END;
CREATE TRIGGER ehsx_incident_update_longitude AFTER UPDATE OF "longitude" ON "incident" WHEN old."longitude" IS NOT new."longitude" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'longitude', old."longitude", new."longitude");
END;
CREATE TRIGGER ehsx_incident_update_injured_count AFTER UPDATE OF "injured_count" ON "incident" WHEN old."injured_count" IS NOT new."injured_count" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'injured_count', old."injured_count", new."injured_count");
END;
CREATE TRIGGER ehsx_incident_update_fatality_count AFTER UPDATE OF "fatality_count" ON "incident" WHEN old."fatality_count" IS NOT new."fatality_count" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'fatality_count', old."fatality_count", new."fatality_count");
END;
CREATE TRIGGER ehsx_incident_update_source AFTER UPDATE OF "source" ON "incident" WHEN old."source" IS NOT new."source" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'source', old."source", new."source");
END;
CREATE TRIGGER ehsx_incident_update_title AFTER UPDATE OF "title" ON "incident" WHEN old."title" IS NOT new."title" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'title', old."title", new."title");
END;
CREATE TRIGGER ehsx_incident_update_description AFTER UPDATE OF "description" ON "incident" WHEN old."description" IS NOT new."description" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'incident', 0, 'U', 'description', old."description", new."description");
END;
CREATE TRIGGER ehsx_person_before_insert BEFORE INSERT ON "person" WHEN EXISTS (SELECT 1 FROM "person" WHERE "person".root_key = new.root_key AND "person".node_key = new.node_key) BEGIN
  DELETE FROM "person_at_risk" WHERE EXISTS (SELECT 1 FROM "person" WHERE "person".root_key = "person_at_risk".root_key AND "person".node_key = "person_at_risk".node_key);
  INSERT INTO "person_at_risk" SELECT root_key, node_key FROM "person" WHERE ("person".root_key = new.root_key AND "person".node_key = new.node_key) AND 1;
END;
CREATE TRIGGER ehsx_person_before_key BEFORE UPDATE OF root_key, node_key ON "person" BEGIN
  DELETE FROM "person_at_risk" WHERE EXISTS (SELECT 1 FROM "person" WHERE "person".root_key = "person_at_risk".root_key AND "person".node_key = "person_at_risk".node_key);
  INSERT INTO "person_at_risk" SELECT root_key, node_key FROM "person" WHERE ("person".root_key = new.root_key AND "person".node_key = new.node_key) AND NOT ("person".root_key = old.root_key AND "person".node_key = old.node_key);
END;
CREATE TRIGGER ehsx_person_insert AFTER INSERT ON "person" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'person', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_person_replace AFTER INSERT ON "person" WHEN EXISTS (SELECT 1 FROM "person_at_risk") BEGIN
  UPDATE "person_at_risk" SET root_key = root_key WHERE "person_at_risk".root_key = new.root_key AND "person_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "person" WHERE "person".root_key = "person_at_risk".root_key AND "person".node_key = "person_at_risk".node_key);
END;
CREATE TRIGGER ehsx_person_key AFTER UPDATE OF root_key, node_key ON "person" WHEN NOT (old.root_key = new.root_key AND old.node_key = new.node_key) BEGIN
  DELETE FROM "person_at_risk" WHERE "person_at_risk".root_key = old.root_key AND "person_at_risk".node_key = old.node_key;
  UPDATE "person_at_risk" SET root_key = root_key WHERE "person_at_risk".root_key = new.root_key AND "person_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "person" WHERE "person".root_key = "person_at_risk".root_key AND "person".node_key = "person_at_risk".node_key);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'person', old.node_key, 'D');
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'person', new.node_key, 'I');
  UPDATE "injury" SET root_key = new.root_key, parent_key = new.node_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "injury" WHERE root_key = taken.root_key)
    FROM "injury" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "injury".node_key), node_key)
  WHERE root_key = old.root_key AND parent_key = old.node_key;
  UPDATE "absence" SET root_key = new.root_key, parent_key = new.node_key, node_key = coalesce((
    SELECT (SELECT max(node_key) + 1 FROM "absence" WHERE root_key = taken.root_key)
    FROM "absence" AS taken WHERE new.root_key <> old.root_key
      AND taken.root_key = new.root_key AND taken.node_key = "absence".node_key), node_key)
  WHERE root_key = old.root_key AND parent_key = old.node_key;
END;
CREATE TRIGGER ehsx_person_delete AFTER DELETE ON "person" BEGIN
  DELETE FROM "person_at_risk" WHERE "person_at_risk".root_key = old.root_key AND "person_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'person', old.node_key, 'D');
  DELETE FROM "injury" WHERE root_key = old.root_key AND parent_key = old.node_key;
  DELETE FROM "absence" WHERE root_key = old.root_key AND parent_key = old.node_key;
END;
CREATE TRIGGER ehsx_person_replaced AFTER UPDATE ON "person_at_risk" BEGIN
  DELETE FROM "person_at_risk" WHERE "person_at_risk".root_key = old.root_key AND "person_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'person', old.node_key, 'D');
  DELETE FROM "injury" WHERE root_key = old.root_key AND parent_key = old.node_key;
  DELETE FROM "absence" WHERE root_key = old.root_key AND parent_key = old.node_key;
END;
CREATE TRIGGER ehsx_person_update_role AFTER UPDATE OF "role" ON "person" WHEN old."role" IS NOT new."role" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'role', old."role", new."role");
END;
CREATE TRIGGER ehsx_person_update_employment_type AFTER UPDATE OF "employment_type" ON "person" WHEN old."employment_type" IS NOT new."employment_type" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'employment_type', old."employment_type", new."employment_type");
END;
CREATE TRIGGER ehsx_person_update_job_title AFTER UPDATE OF "job_title" ON "person" WHEN old."job_title" IS NOT new."job_title" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'job_title', old."job_title", new."job_title");
END;
CREATE TRIGGER ehsx_person_update_treatment AFTER UPDATE OF "treatment" ON "person" WHEN old."treatment" IS NOT new."treatment" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'treatment', old."treatment", new."treatment");
END;
CREATE TRIGGER ehsx_person_update_fatality AFTER UPDATE OF "fatality" ON "person" WHEN old."fatality" IS NOT new."fatality" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'fatality', old."fatality", new."fatality");
END;
CREATE TRIGGER ehsx_person_update_lost_consciousness AFTER UPDATE OF "lost_consciousness" ON "person" WHEN old."lost_consciousness" IS NOT new."lost_consciousness" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'lost_consciousness', old."lost_consciousness", new."lost_consciousness");
END;
CREATE TRIGGER ehsx_person_update_significant_diagnosis AFTER UPDATE OF "significant_diagnosis" ON "person" WHEN old."significant_diagnosis" IS NOT new."significant_diagnosis" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'significant_diagnosis', old."significant_diagnosis", new."significant_diagnosis");
END;
CREATE TRIGGER ehsx_person_update_work_related AFTER UPDATE OF "work_related" ON "person" WHEN old."work_related" IS NOT new."work_related" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'work_related', old."work_related", new."work_related");
END;
CREATE TRIGGER ehsx_person_update_recordable AFTER UPDATE OF "recordable" ON "person" WHEN old."recordable" IS NOT new."recordable" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'recordable', old."recordable", new."recordable");
END;
CREATE TRIGGER ehsx_person_update_outcome AFTER UPDATE OF "outcome" ON "person" WHEN old."outcome" IS NOT new."outcome" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'outcome', old."outcome", new."outcome");
END;
CREATE TRIGGER ehsx_person_update_privacy_case AFTER UPDATE OF "privacy_case" ON "person" WHEN old."privacy_case" IS NOT new."privacy_case" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'privacy_case', old."privacy_case", new."privacy_case");
END;
CREATE TRIGGER ehsx_person_update_name AFTER UPDATE OF "name" ON "person" WHEN old."name" IS NOT new."name" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'name', old."name", new."name");
END;
CREATE TRIGGER ehsx_person_update_sex AFTER UPDATE OF "sex" ON "person" WHEN old."sex" IS NOT new."sex" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'sex', old."sex", new."sex");
END;
CREATE TRIGGER ehsx_person_update_birth_date AFTER UPDATE OF "birth_date" ON "person" WHEN old."birth_date" IS NOT new."birth_date" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'birth_date', old."birth_date", new."birth_date");
END;
CREATE TRIGGER ehsx_person_update_hired_on AFTER UPDATE OF "hired_on" ON "person" WHEN old."hired_on" IS NOT new."hired_on" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'hired_on', old."hired_on", new."hired_on");
END;
CREATE TRIGGER ehsx_person_update_died_on AFTER UPDATE OF "died_on" ON "person" WHEN old."died_on" IS NOT new."died_on" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'person', new.node_key, 'U', 'died_on', old."died_on", new."died_on");
END;
CREATE TRIGGER ehsx_injury_before_insert BEFORE INSERT ON "injury" WHEN EXISTS (SELECT 1 FROM "injury" WHERE "injury".root_key = new.root_key AND "injury".node_key = new.node_key) BEGIN
  DELETE FROM "injury_at_risk" WHERE EXISTS (SELECT 1 FROM "injury" WHERE "injury".root_key = "injury_at_risk".root_key AND "injury".node_key = "injury_at_risk".node_key);
  INSERT INTO "injury_at_risk" SELECT root_key, node_key FROM "injury" WHERE ("injury".root_key = new.root_key AND "injury".node_key = new.node_key) AND 1;
END;
CREATE TRIGGER ehsx_injury_before_key BEFORE UPDATE OF root_key, node_key ON "injury" BEGIN
  DELETE FROM "injury_at_risk" WHERE EXISTS (SELECT 1 FROM "injury" WHERE "injury".root_key = "injury_at_risk".root_key AND "injury".node_key = "injury_at_risk".node_key);
  INSERT INTO "injury_at_risk" SELECT root_key, node_key FROM "injury" WHERE ("injury".root_key = new.root_key AND "injury".node_key = new.node_key) AND NOT ("injury".root_key = old.root_key AND "injury".node_key = old.node_key);
END;
CREATE TRIGGER ehsx_injury_insert AFTER INSERT ON "injury" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'injury', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_injury_replace AFTER INSERT ON "injury" WHEN EXISTS (SELECT 1 FROM "injury_at_risk") BEGIN
  UPDATE "injury_at_risk" SET root_key = root_key WHERE "injury_at_risk".root_key = new.root_key AND "injury_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "injury" WHERE "injury".root_key = "injury_at_risk".root_key AND "injury".node_key = "injury_at_risk".node_key);
END;
CREATE TRIGGER ehsx_injury_key AFTER UPDATE OF root_key, node_key ON "injury" WHEN NOT (old.root_key = new.root_key AND old.node_key = new.node_key) BEGIN
  DELETE FROM "injury_at_risk" WHERE "injury_at_risk".root_key = old.root_key AND "injury_at_risk".node_key = old.node_key;
  UPDATE "injury_at_risk" SET root_key = root_key WHERE "injury_at_risk".root_key = new.root_key AND "injury_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "injury" WHERE "injury".root_key = "injury_at_risk".root_key AND "injury".node_key = "injury_at_risk".node_key);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'injury', old.node_key, 'D');
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'injury', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_injury_delete AFTER DELETE ON "injury" BEGIN
  DELETE FROM "injury_at_risk" WHERE "injury_at_risk".root_key = old.root_key AND "injury_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'injury', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_injury_replaced AFTER UPDATE ON "injury_at_risk" BEGIN
  DELETE FROM "injury_at_risk" WHERE "injury_at_risk".root_key = old.root_key AND "injury_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'injury', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_injury_update_parent_key AFTER UPDATE OF "parent_key" ON "injury" WHEN old."parent_key" IS NOT new."parent_key" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'injury', new.node_key, 'U', 'parent_key', old."parent_key", new."parent_key");
END;
CREATE TRIGGER ehsx_injury_update_classification AFTER UPDATE OF "classification" ON "injury" WHEN old."classification" IS NOT new."classification" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'injury', new.node_key, 'U', 'classification', old."classification", new."classification");
END;
CREATE TRIGGER ehsx_injury_update_nature AFTER UPDATE OF "nature" ON "injury" WHEN old."nature" IS NOT new."nature" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'injury', new.node_key, 'U', 'nature', old."nature", new."nature");
END;
CREATE TRIGGER ehsx_injury_update_body_part AFTER UPDATE OF "body_part" ON "injury" WHEN old."body_part" IS NOT new."body_part" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'injury', new.node_key, 'U', 'body_part', old."body_part", new."body_part");
END;
CREATE TRIGGER ehsx_injury_update_side AFTER UPDATE OF "side" ON "injury" WHEN old."side" IS NOT new."side" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'injury', new.node_key, 'U', 'side', old."side", new."side");
END;
CREATE TRIGGER ehsx_injury_update_main_injury AFTER UPDATE OF "main_injury" ON "injury" WHEN old."main_injury" IS NOT new."main_injury" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'injury', new.node_key, 'U', 'main_injury', old."main_injury", new."main_injury");
END;
CREATE TRIGGER ehsx_absence_before_insert BEFORE INSERT ON "absence" WHEN EXISTS (SELECT 1 FROM "absence" WHERE "absence".root_key = new.root_key AND "absence".node_key = new.node_key) BEGIN
  DELETE FROM "absence_at_risk" WHERE EXISTS (SELECT 1 FROM "absence" WHERE "absence".root_key = "absence_at_risk".root_key AND "absence".node_key = "absence_at_risk".node_key);
  INSERT INTO "absence_at_risk" SELECT root_key, node_key FROM "absence" WHERE ("absence".root_key = new.root_key AND "absence".node_key = new.node_key) AND 1;
END;
CREATE TRIGGER ehsx_absence_before_key BEFORE UPDATE OF root_key, node_key ON "absence" BEGIN
  DELETE FROM "absence_at_risk" WHERE EXISTS (SELECT 1 FROM "absence" WHERE "absence".root_key = "absence_at_risk".root_key AND "absence".node_key = "absence_at_risk".node_key);
  INSERT INTO "absence_at_risk" SELECT root_key, node_key FROM "absence" WHERE ("absence".root_key = new.root_key AND "absence".node_key = new.node_key) AND NOT ("absence".root_key = old.root_key AND "absence".node_key = old.node_key);
END;
CREATE TRIGGER ehsx_absence_insert AFTER INSERT ON "absence" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'absence', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_absence_replace AFTER INSERT ON "absence" WHEN EXISTS (SELECT 1 FROM "absence_at_risk") BEGIN
  UPDATE "absence_at_risk" SET root_key = root_key WHERE "absence_at_risk".root_key = new.root_key AND "absence_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "absence" WHERE "absence".root_key = "absence_at_risk".root_key AND "absence".node_key = "absence_at_risk".node_key);
END;
CREATE TRIGGER ehsx_absence_key AFTER UPDATE OF root_key, node_key ON "absence" WHEN NOT (old.root_key = new.root_key AND old.node_key = new.node_key) BEGIN
  DELETE FROM "absence_at_risk" WHERE "absence_at_risk".root_key = old.root_key AND "absence_at_risk".node_key = old.node_key;
  UPDATE "absence_at_risk" SET root_key = root_key WHERE "absence_at_risk".root_key = new.root_key AND "absence_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "absence" WHERE "absence".root_key = "absence_at_risk".root_key AND "absence".node_key = "absence_at_risk".node_key);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'absence', old.node_key, 'D');
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'absence', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_absence_delete AFTER DELETE ON "absence" BEGIN
  DELETE FROM "absence_at_risk" WHERE "absence_at_risk".root_key = old.root_key AND "absence_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'absence', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_absence_replaced AFTER UPDATE ON "absence_at_risk" BEGIN
  DELETE FROM "absence_at_risk" WHERE "absence_at_risk".root_key = old.root_key AND "absence_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'absence', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_absence_update_parent_key AFTER UPDATE OF "parent_key" ON "absence" WHEN old."parent_key" IS NOT new."parent_key" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'absence', new.node_key, 'U', 'parent_key', old."parent_key", new."parent_key");
END;
CREATE TRIGGER ehsx_absence_update_kind AFTER UPDATE OF "kind" ON "absence" WHEN old."kind" IS NOT new."kind" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'absence', new.node_key, 'U', 'kind', old."kind", new."kind");
END;
CREATE TRIGGER ehsx_absence_update_first_day AFTER UPDATE OF "first_day" ON "absence" WHEN old."first_day" IS NOT new."first_day" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'absence', new.node_key, 'U', 'first_day', old."first_day", new."first_day");
END;
CREATE TRIGGER ehsx_absence_update_last_day AFTER UPDATE OF "last_day" ON "absence" WHEN old."last_day" IS NOT new."last_day" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'absence', new.node_key, 'U', 'last_day', old."last_day", new."last_day");
END;
CREATE TRIGGER ehsx_absence_update_days AFTER UPDATE OF "days" ON "absence" WHEN old."days" IS NOT new."days" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'absence', new.node_key, 'U', 'days', old."days", new."days");
END;
CREATE TRIGGER ehsx_release_before_insert BEFORE INSERT ON "release" WHEN EXISTS (SELECT 1 FROM "release" WHERE "release".root_key = new.root_key AND "release".node_key = new.node_key) BEGIN
  DELETE FROM "release_at_risk" WHERE EXISTS (SELECT 1 FROM "release" WHERE "release".root_key = "release_at_risk".root_key AND "release".node_key = "release_at_risk".node_key);
  INSERT INTO "release_at_risk" SELECT root_key, node_key FROM "release" WHERE ("release".root_key = new.root_key AND "release".node_key = new.node_key) AND 1;
END;
CREATE TRIGGER ehsx_release_before_key BEFORE UPDATE OF root_key, node_key ON "release" BEGIN
  DELETE FROM "release_at_risk" WHERE EXISTS (SELECT 1 FROM "release" WHERE "release".root_key = "release_at_risk".root_key AND "release".node_key = "release_at_risk".node_key);
  INSERT INTO "release_at_risk" SELECT root_key, node_key FROM "release" WHERE ("release".root_key = new.root_key AND "release".node_key = new.node_key) AND NOT ("release".root_key = old.root_key AND "release".node_key = old.node_key);
END;
CREATE TRIGGER ehsx_release_insert AFTER INSERT ON "release" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'release', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_release_replace AFTER INSERT ON "release" WHEN EXISTS (SELECT 1 FROM "release_at_risk") BEGIN
  UPDATE "release_at_risk" SET root_key = root_key WHERE "release_at_risk".root_key = new.root_key AND "release_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "release" WHERE "release".root_key = "release_at_risk".root_key AND "release".node_key = "release_at_risk".node_key);
END;
CREATE TRIGGER ehsx_release_key AFTER UPDATE OF root_key, node_key ON "release" WHEN NOT (old.root_key = new.root_key AND old.node_key = new.node_key) BEGIN
  DELETE FROM "release_at_risk" WHERE "release_at_risk".root_key = old.root_key AND "release_at_risk".node_key = old.node_key;
  UPDATE "release_at_risk" SET root_key = root_key WHERE "release_at_risk".root_key = new.root_key AND "release_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "release" WHERE "release".root_key = "release_at_risk".root_key AND "release".node_key = "release_at_risk".node_key);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'release', old.node_key, 'D');
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'release', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_release_delete AFTER DELETE ON "release" BEGIN
  DELETE FROM "release_at_risk" WHERE "release_at_risk".root_key = old.root_key AND "release_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'release', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_release_replaced AFTER UPDATE ON "release_at_risk" BEGIN
  DELETE FROM "release_at_risk" WHERE "release_at_risk".root_key = old.root_key AND "release_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'release', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_release_update_substance AFTER UPDATE OF "substance" ON "release" WHEN old."substance" IS NOT new."substance" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'release', new.node_key, 'U', 'substance', old."substance", new."substance");
END;
CREATE TRIGGER ehsx_release_update_quantity AFTER UPDATE OF "quantity" ON "release" WHEN old."quantity" IS NOT new."quantity" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'release', new.node_key, 'U', 'quantity', old."quantity", new."quantity");
END;
CREATE TRIGGER ehsx_release_update_unit AFTER UPDATE OF "unit" ON "release" WHEN old."unit" IS NOT new."unit" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'release', new.node_key, 'U', 'unit', old."unit", new."unit");
END;
CREATE TRIGGER ehsx_release_update_medium AFTER UPDATE OF "medium" ON "release" WHEN old."medium" IS NOT new."medium" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'release', new.node_key, 'U', 'medium', old."medium", new."medium");
END;
CREATE TRIGGER ehsx_release_update_phase AFTER UPDATE OF "phase" ON "release" WHEN old."phase" IS NOT new."phase" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'release', new.node_key, 'U', 'phase', old."phase", new."phase");
END;
CREATE TRIGGER ehsx_asset_before_insert BEFORE INSERT ON "asset" WHEN EXISTS (SELECT 1 FROM "asset" WHERE "asset".root_key = new.root_key AND "asset".node_key = new.node_key) BEGIN
  DELETE FROM "asset_at_risk" WHERE EXISTS (SELECT 1 FROM "asset" WHERE "asset".root_key = "asset_at_risk".root_key AND "asset".node_key = "asset_at_risk".node_key);
  INSERT INTO "asset_at_risk" SELECT root_key, node_key FROM "asset" WHERE ("asset".root_key = new.root_key AND "asset".node_key = new.node_key) AND 1;
END;
CREATE TRIGGER ehsx_asset_before_key BEFORE UPDATE OF root_key, node_key ON "asset" BEGIN
  DELETE FROM "asset_at_risk" WHERE EXISTS (SELECT 1 FROM "asset" WHERE "asset".root_key = "asset_at_risk".root_key AND "asset".node_key = "asset_at_risk".node_key);
  INSERT INTO "asset_at_risk" SELECT root_key, node_key FROM "asset" WHERE ("asset".root_key = new.root_key AND "asset".node_key = new.node_key) AND NOT ("asset".root_key = old.root_key AND "asset".node_key = old.node_key);
END;
CREATE TRIGGER ehsx_asset_insert AFTER INSERT ON "asset" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'asset', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_asset_replace AFTER INSERT ON "asset" WHEN EXISTS (SELECT 1 FROM "asset_at_risk") BEGIN
  UPDATE "asset_at_risk" SET root_key = root_key WHERE "asset_at_risk".root_key = new.root_key AND "asset_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "asset" WHERE "asset".root_key = "asset_at_risk".root_key AND "asset".node_key = "asset_at_risk".node_key);
END;
CREATE TRIGGER ehsx_asset_key AFTER UPDATE OF root_key, node_key ON "asset" WHEN NOT (old.root_key = new.root_key AND old.node_key = new.node_key) BEGIN
  DELETE FROM "asset_at_risk" WHERE "asset_at_risk".root_key = old.root_key AND "asset_at_risk".node_key = old.node_key;
  UPDATE "asset_at_risk" SET root_key = root_key WHERE "asset_at_risk".root_key = new.root_key AND "asset_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "asset" WHERE "asset".root_key = "asset_at_risk".root_key AND "asset".node_key = "asset_at_risk".node_key);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'asset', old.node_key, 'D');
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'asset', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_asset_delete AFTER DELETE ON "asset" BEGIN
  DELETE FROM "asset_at_risk" WHERE "asset_at_risk".root_key = old.root_key AND "asset_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'asset', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_asset_replaced AFTER UPDATE ON "asset_at_risk" BEGIN
  DELETE FROM "asset_at_risk" WHERE "asset_at_risk".root_key = old.root_key AND "asset_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'asset', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_asset_update_kind AFTER UPDATE OF "kind" ON "asset" WHEN old."kind" IS NOT new."kind" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'asset', new.node_key, 'U', 'kind', old."kind", new."kind");
END;
CREATE TRIGGER ehsx_asset_update_asset_id AFTER UPDATE OF "asset_id" ON "asset" WHEN old."asset_id" IS NOT new."asset_id" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'asset', new.node_key, 'U', 'asset_id', old."asset_id", new."asset_id");
END;
CREATE TRIGGER ehsx_asset_update_damage AFTER UPDATE OF "damage" ON "asset" WHEN old."damage" IS NOT new."damage" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'asset', new.node_key, 'U', 'damage', old."damage", new."damage");
END;
CREATE TRIGGER ehsx_asset_update_description AFTER UPDATE OF "description" ON "asset" WHEN old."description" IS NOT new."description" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'asset', new.node_key, 'U', 'description', old."description", new."description");
END;
CREATE TRIGGER ehsx_investigation_before_insert BEFORE INSERT ON "investigation" WHEN EXISTS (SELECT 1 FROM "investigation" WHERE root_key = new.root_key) BEGIN
  DELETE FROM "investigation_at_risk" WHERE EXISTS (SELECT 1 FROM "investigation" WHERE "investigation".root_key = "investigation_at_risk".root_key AND "investigation".node_key = "investigation_at_risk".node_key);
  INSERT INTO "investigation_at_risk" SELECT root_key, node_key FROM "investigation" WHERE (root_key = new.root_key) AND 1;
END;
CREATE TRIGGER ehsx_investigation_before_key BEFORE UPDATE OF root_key, node_key ON "investigation" BEGIN
  DELETE FROM "investigation_at_risk" WHERE EXISTS (SELECT 1 FROM "investigation" WHERE "investigation".root_key = "investigation_at_risk".root_key AND "investigation".node_key = "investigation_at_risk".node_key);
  INSERT INTO "investigation_at_risk" SELECT root_key, node_key FROM "investigation" WHERE (root_key = new.root_key) AND NOT ("investigation".root_key = old.root_key AND "investigation".node_key = old.node_key);
END;
CREATE TRIGGER ehsx_investigation_insert AFTER INSERT ON "investigation" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'investigation', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_investigation_replace AFTER INSERT ON "investigation" WHEN EXISTS (SELECT 1 FROM "investigation_at_risk") BEGIN
  UPDATE "investigation_at_risk" SET root_key = root_key WHERE "investigation_at_risk".root_key = new.root_key AND "investigation_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "investigation" WHERE "investigation".root_key = "investigation_at_risk".root_key AND "investigation".node_key = "investigation_at_risk".node_key);
END;
CREATE TRIGGER ehsx_investigation_key AFTER UPDATE OF root_key, node_key ON "investigation" WHEN NOT (old.root_key = new.root_key AND old.node_key = new.node_key) BEGIN
  DELETE FROM "investigation_at_risk" WHERE "investigation_at_risk".root_key = old.root_key AND "investigation_at_risk".node_key = old.node_key;
  UPDATE "investigation_at_risk" SET root_key = root_key WHERE "investigation_at_risk".root_key = new.root_key AND "investigation_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "investigation" WHERE "investigation".root_key = "investigation_at_risk".root_key AND "investigation".node_key = "investigation_at_risk".node_key);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'investigation', old.node_key, 'D');
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'investigation', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_investigation_delete AFTER DELETE ON "investigation" BEGIN
  DELETE FROM "investigation_at_risk" WHERE "investigation_at_risk".root_key = old.root_key AND "investigation_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'investigation', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_investigation_replaced AFTER UPDATE ON "investigation_at_risk" BEGIN
  DELETE FROM "investigation_at_risk" WHERE "investigation_at_risk".root_key = old.root_key AND "investigation_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'investigation', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_investigation_update_status AFTER UPDATE OF "status" ON "investigation" WHEN old."status" IS NOT new."status" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'investigation', new.node_key, 'U', 'status', old."status", new."status");
END;
CREATE TRIGGER ehsx_investigation_update_lead AFTER UPDATE OF "lead" ON "investigation" WHEN old."lead" IS NOT new."lead" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'investigation', new.node_key, 'U', 'lead', old."lead", new."lead");
END;
CREATE TRIGGER ehsx_investigation_update_started_on AFTER UPDATE OF "started_on" ON "investigation" WHEN old."started_on" IS NOT new."started_on" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'investigation', new.node_key, 'U', 'started_on', old."started_on", new."started_on");
END;
CREATE TRIGGER ehsx_investigation_update_finished_on AFTER UPDATE OF "finished_on" ON "investigation" WHEN old."finished_on" IS NOT new."finished_on" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'investigation', new.node_key, 'U', 'finished_on', old."finished_on", new."finished_on");
END;
CREATE TRIGGER ehsx_investigation_update_finding AFTER UPDATE OF "finding" ON "investigation" WHEN old."finding" IS NOT new."finding" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'investigation', new.node_key, 'U', 'finding', old."finding", new."finding");
END;
CREATE TRIGGER ehsx_cause_before_insert BEFORE INSERT ON "cause" WHEN EXISTS (SELECT 1 FROM "cause" WHERE "cause".root_key = new.root_key AND "cause".node_key = new.node_key) BEGIN
  DELETE FROM "cause_at_risk" WHERE EXISTS (SELECT 1 FROM "cause" WHERE "cause".root_key = "cause_at_risk".root_key AND "cause".node_key = "cause_at_risk".node_key);
  INSERT INTO "cause_at_risk" SELECT root_key, node_key FROM "cause" WHERE ("cause".root_key = new.root_key AND "cause".node_key = new.node_key) AND 1;
END;
CREATE TRIGGER ehsx_cause_before_key BEFORE UPDATE OF root_key, node_key ON "cause" BEGIN
  DELETE FROM "cause_at_risk" WHERE EXISTS (SELECT 1 FROM "cause" WHERE "cause".root_key = "cause_at_risk".root_key AND "cause".node_key = "cause_at_risk".node_key);
  INSERT INTO "cause_at_risk" SELECT root_key, node_key FROM "cause" WHERE ("cause".root_key = new.root_key AND "cause".node_key = new.node_key) AND NOT ("cause".root_key = old.root_key AND "cause".node_key = old.node_key);
END;
CREATE TRIGGER ehsx_cause_insert AFTER INSERT ON "cause" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'cause', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_cause_replace AFTER INSERT ON "cause" WHEN EXISTS (SELECT 1 FROM "cause_at_risk") BEGIN
  UPDATE "cause_at_risk" SET root_key = root_key WHERE "cause_at_risk".root_key = new.root_key AND "cause_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "cause" WHERE "cause".root_key = "cause_at_risk".root_key AND "cause".node_key = "cause_at_risk".node_key);
END;
CREATE TRIGGER ehsx_cause_key AFTER UPDATE OF root_key, node_key ON "cause" WHEN NOT (old.root_key = new.root_key AND old.node_key = new.node_key) BEGIN
  DELETE FROM "cause_at_risk" WHERE "cause_at_risk".root_key = old.root_key AND "cause_at_risk".node_key = old.node_key;
  UPDATE "cause_at_risk" SET root_key = root_key WHERE "cause_at_risk".root_key = new.root_key AND "cause_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "cause" WHERE "cause".root_key = "cause_at_risk".root_key AND "cause".node_key = "cause_at_risk".node_key);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'cause', old.node_key, 'D');
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'cause', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_cause_delete AFTER DELETE ON "cause" BEGIN
  DELETE FROM "cause_at_risk" WHERE "cause_at_risk".root_key = old.root_key AND "cause_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'cause', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_cause_replaced AFTER UPDATE ON "cause_at_risk" BEGIN
  DELETE FROM "cause_at_risk" WHERE "cause_at_risk".root_key = old.root_key AND "cause_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'cause', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_cause_update_kind AFTER UPDATE OF "kind" ON "cause" WHEN old."kind" IS NOT new."kind" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'cause', new.node_key, 'U', 'kind', old."kind", new."kind");
END;
CREATE TRIGGER ehsx_cause_update_category AFTER UPDATE OF "category" ON "cause" WHEN old."category" IS NOT new."category" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'cause', new.node_key, 'U', 'category', old."category", new."category");
END;
CREATE TRIGGER ehsx_cause_update_description AFTER UPDATE OF "description" ON "cause" WHEN old."description" IS NOT new."description" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'cause', new.node_key, 'U', 'description', old."description", new."description");
END;
CREATE TRIGGER ehsx_violation_before_insert BEFORE INSERT ON "violation" WHEN EXISTS (SELECT 1 FROM "violation" WHERE "violation".root_key = new.root_key AND "violation".node_key = new.node_key) BEGIN
  DELETE FROM "violation_at_risk" WHERE EXISTS (SELECT 1 FROM "violation" WHERE "violation".root_key = "violation_at_risk".root_key AND "violation".node_key = "violation_at_risk".node_key);
  INSERT INTO "violation_at_risk" SELECT root_key, node_key FROM "violation" WHERE ("violation".root_key = new.root_key AND "violation".node_key = new.node_key) AND 1;
END;
CREATE TRIGGER ehsx_violation_before_key BEFORE UPDATE OF root_key, node_key ON "violation" BEGIN
  DELETE FROM "violation_at_risk" WHERE EXISTS (SELECT 1 FROM "violation" WHERE "violation".root_key = "violation_at_risk".root_key AND "violation".node_key = "violation_at_risk".node_key);
  INSERT INTO "violation_at_risk" SELECT root_key, node_key FROM "violation" WHERE ("violation".root_key = new.root_key AND "violation".node_key = new.node_key) AND NOT ("violation".root_key = old.root_key AND "violation".node_key = old.node_key);
END;
CREATE TRIGGER ehsx_violation_insert AFTER INSERT ON "violation" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'violation', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_violation_replace AFTER INSERT ON "violation" WHEN EXISTS (SELECT 1 FROM "violation_at_risk") BEGIN
  UPDATE "violation_at_risk" SET root_key = root_key WHERE "violation_at_risk".root_key = new.root_key AND "violation_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "violation" WHERE "violation".root_key = "violation_at_risk".root_key AND "violation".node_key = "violation_at_risk".node_key);
END;
CREATE TRIGGER ehsx_violation_key AFTER UPDATE OF root_key, node_key ON "violation" WHEN NOT (old.root_key = new.root_key AND old.node_key = new.node_key) BEGIN
  DELETE FROM "violation_at_risk" WHERE "violation_at_risk".root_key = old.root_key AND "violation_at_risk".node_key = old.node_key;
  UPDATE "violation_at_risk" SET root_key = root_key WHERE "violation_at_risk".root_key = new.root_key AND "violation_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "violation" WHERE "violation".root_key = "violation_at_risk".root_key AND "violation".node_key = "violation_at_risk".node_key);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'violation', old.node_key, 'D');
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'violation', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_violation_delete AFTER DELETE ON "violation" BEGIN
  DELETE FROM "violation_at_risk" WHERE "violation_at_risk".root_key = old.root_key AND "violation_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'violation', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_violation_replaced AFTER UPDATE ON "violation_at_risk" BEGIN
  DELETE FROM "violation_at_risk" WHERE "violation_at_risk".root_key = old.root_key AND "violation_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'violation', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_violation_update_authority AFTER UPDATE OF "authority" ON "violation" WHEN old."authority" IS NOT new."authority" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'violation', new.node_key, 'U', 'authority', old."authority", new."authority");
END;
CREATE TRIGGER ehsx_violation_update_type AFTER UPDATE OF "type" ON "violation" WHEN old."type" IS NOT new."type" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'violation', new.node_key, 'U', 'type', old."type", new."type");
END;
CREATE TRIGGER ehsx_violation_update_issued_on AFTER UPDATE OF "issued_on" ON "violation" WHEN old."issued_on" IS NOT new."issued_on" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'violation', new.node_key, 'U', 'issued_on', old."issued_on", new."issued_on");
END;
CREATE TRIGGER ehsx_violation_update_abated_on AFTER UPDATE OF "abated_on" ON "violation" WHEN old."abated_on" IS NOT new."abated_on" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'violation', new.node_key, 'U', 'abated_on', old."abated_on", new."abated_on");
END;
CREATE TRIGGER ehsx_violation_update_proposed_penalty AFTER UPDATE OF "proposed_penalty" ON "violation" WHEN old."proposed_penalty" IS NOT new."proposed_penalty" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'violation', new.node_key, 'U', 'proposed_penalty', old."proposed_penalty", new."proposed_penalty");
END;
CREATE TRIGGER ehsx_violation_update_final_penalty AFTER UPDATE OF "final_penalty" ON "violation" WHEN old."final_penalty" IS NOT new."final_penalty" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'violation', new.node_key, 'U', 'final_penalty', old."final_penalty", new."final_penalty");
END;
CREATE TRIGGER ehsx_violation_update_currency AFTER UPDATE OF "currency" ON "violation" WHEN old."currency" IS NOT new."currency" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'violation', new.node_key, 'U', 'currency', old."currency", new."currency");
END;
CREATE TRIGGER ehsx_action_before_insert BEFORE INSERT ON "action" WHEN EXISTS (SELECT 1 FROM "action" WHERE "action".root_key = new.root_key AND "action".node_key = new.node_key) BEGIN
  DELETE FROM "action_at_risk" WHERE EXISTS (SELECT 1 FROM "action" WHERE "action".root_key = "action_at_risk".root_key AND "action".node_key = "action_at_risk".node_key);
  INSERT INTO "action_at_risk" SELECT root_key, node_key FROM "action" WHERE ("action".root_key = new.root_key AND "action".node_key = new.node_key) AND 1;
END;
CREATE TRIGGER ehsx_action_before_key BEFORE UPDATE OF root_key, node_key ON "action" BEGIN
  DELETE FROM "action_at_risk" WHERE EXISTS (SELECT 1 FROM "action" WHERE "action".root_key = "action_at_risk".root_key AND "action".node_key = "action_at_risk".node_key);
  INSERT INTO "action_at_risk" SELECT root_key, node_key FROM "action" WHERE ("action".root_key = new.root_key AND "action".node_key = new.node_key) AND NOT ("action".root_key = old.root_key AND "action".node_key = old.node_key);
END;
CREATE TRIGGER ehsx_action_insert AFTER INSERT ON "action" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'action', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_action_replace AFTER INSERT ON "action" WHEN EXISTS (SELECT 1 FROM "action_at_risk") BEGIN
  UPDATE "action_at_risk" SET root_key = root_key WHERE "action_at_risk".root_key = new.root_key AND "action_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "action" WHERE "action".root_key = "action_at_risk".root_key AND "action".node_key = "action_at_risk".node_key);
END;
CREATE TRIGGER ehsx_action_key AFTER UPDATE OF root_key, node_key ON "action" WHEN NOT (old.root_key = new.root_key AND old.node_key = new.node_key) BEGIN
  DELETE FROM "action_at_risk" WHERE "action_at_risk".root_key = old.root_key AND "action_at_risk".node_key = old.node_key;
  UPDATE "action_at_risk" SET root_key = root_key WHERE "action_at_risk".root_key = new.root_key AND "action_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "action" WHERE "action".root_key = "action_at_risk".root_key AND "action".node_key = "action_at_risk".node_key);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'action', old.node_key, 'D');
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'action', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_action_delete AFTER DELETE ON "action" BEGIN
  DELETE FROM "action_at_risk" WHERE "action_at_risk".root_key = old.root_key AND "action_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'action', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_action_replaced AFTER UPDATE ON "action_at_risk" BEGIN
  DELETE FROM "action_at_risk" WHERE "action_at_risk".root_key = old.root_key AND "action_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'action', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_action_update_owner AFTER UPDATE OF "owner" ON "action" WHEN old."owner" IS NOT new."owner" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'action', new.node_key, 'U', 'owner', old."owner", new."owner");
END;
CREATE TRIGGER ehsx_action_update_due_on AFTER UPDATE OF "due_on" ON "action" WHEN old."due_on" IS NOT new."due_on" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'action', new.node_key, 'U', 'due_on', old."due_on", new."due_on");
END;
CREATE TRIGGER ehsx_action_update_done_on AFTER UPDATE OF "done_on" ON "action" WHEN old."done_on" IS NOT new."done_on" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'action', new.node_key, 'U', 'done_on', old."done_on", new."done_on");
END;
CREATE TRIGGER ehsx_action_update_description AFTER UPDATE OF "description" ON "action" WHEN old."description" IS NOT new."description" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'action', new.node_key, 'U', 'description', old."description", new."description");
END;
CREATE TRIGGER ehsx_cost_before_insert BEFORE INSERT ON "cost" WHEN EXISTS (SELECT 1 FROM "cost" WHERE "cost".root_key = new.root_key AND "cost".node_key = new.node_key) BEGIN
  DELETE FROM "cost_at_risk" WHERE EXISTS (SELECT 1 FROM "cost" WHERE "cost".root_key = "cost_at_risk".root_key AND "cost".node_key = "cost_at_risk".node_key);
  INSERT INTO "cost_at_risk" SELECT root_key, node_key FROM "cost" WHERE ("cost".root_key = new.root_key AND "cost".node_key = new.node_key) AND 1;
END;
CREATE TRIGGER ehsx_cost_before_key BEFORE UPDATE OF root_key, node_key ON "cost" BEGIN
  DELETE FROM "cost_at_risk" WHERE EXISTS (SELECT 1 FROM "cost" WHERE "cost".root_key = "cost_at_risk".root_key AND "cost".node_key = "cost_at_risk".node_key);
  INSERT INTO "cost_at_risk" SELECT root_key, node_key FROM "cost" WHERE ("cost".root_key = new.root_key AND "cost".node_key = new.node_key) AND NOT ("cost".root_key = old.root_key AND "cost".node_key = old.node_key);
END;
CREATE TRIGGER ehsx_cost_insert AFTER INSERT ON "cost" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'cost', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_cost_replace AFTER INSERT ON "cost" WHEN EXISTS (SELECT 1 FROM "cost_at_risk") BEGIN
  UPDATE "cost_at_risk" SET root_key = root_key WHERE "cost_at_risk".root_key = new.root_key AND "cost_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "cost" WHERE "cost".root_key = "cost_at_risk".root_key AND "cost".node_key = "cost_at_risk".node_key);
END;
CREATE TRIGGER ehsx_cost_key AFTER UPDATE OF root_key, node_key ON "cost" WHEN NOT (old.root_key = new.root_key AND old.node_key = new.node_key) BEGIN
  DELETE FROM "cost_at_risk" WHERE "cost_at_risk".root_key = old.root_key AND "cost_at_risk".node_key = old.node_key;
  UPDATE "cost_at_risk" SET root_key = root_key WHERE "cost_at_risk".root_key = new.root_key AND "cost_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "cost" WHERE "cost".root_key = "cost_at_risk".root_key AND "cost".node_key = "cost_at_risk".node_key);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'cost', old.node_key, 'D');
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'cost', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_cost_delete AFTER DELETE ON "cost" BEGIN
  DELETE FROM "cost_at_risk" WHERE "cost_at_risk".root_key = old.root_key AND "cost_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'cost', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_cost_replaced AFTER UPDATE ON "cost_at_risk" BEGIN
  DELETE FROM "cost_at_risk" WHERE "cost_at_risk".root_key = old.root_key AND "cost_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'cost', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_cost_update_type AFTER UPDATE OF "type" ON "cost" WHEN old."type" IS NOT new."type" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'cost', new.node_key, 'U', 'type', old."type", new."type");
END;
CREATE TRIGGER ehsx_cost_update_amount AFTER UPDATE OF "amount" ON "cost" WHEN old."amount" IS NOT new."amount" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'cost', new.node_key, 'U', 'amount', old."amount", new."amount");
END;
CREATE TRIGGER ehsx_cost_update_currency AFTER UPDATE OF "currency" ON "cost" WHEN old."currency" IS NOT new."currency" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'cost', new.node_key, 'U', 'currency', old."currency", new."currency");
END;
CREATE TRIGGER ehsx_attribute_before_insert BEFORE INSERT ON "attribute" WHEN EXISTS (SELECT 1 FROM "attribute" WHERE "attribute".root_key = new.root_key AND "attribute".node_key = new.node_key) BEGIN
  DELETE FROM "attribute_at_risk" WHERE EXISTS (SELECT 1 FROM "attribute" WHERE "attribute".root_key = "attribute_at_risk".root_key AND "attribute".node_key = "attribute_at_risk".node_key);
  INSERT INTO "attribute_at_risk" SELECT root_key, node_key FROM "attribute" WHERE ("attribute".root_key = new.root_key AND "attribute".node_key = new.node_key) AND 1;
END;
CREATE TRIGGER ehsx_attribute_before_key BEFORE UPDATE OF root_key, node_key ON "attribute" BEGIN
  DELETE FROM "attribute_at_risk" WHERE EXISTS (SELECT 1 FROM "attribute" WHERE "attribute".root_key = "attribute_at_risk".root_key AND "attribute".node_key = "attribute_at_risk".node_key);
  INSERT INTO "attribute_at_risk" SELECT root_key, node_key FROM "attribute" WHERE ("attribute".root_key = new.root_key AND "attribute".node_key = new.node_key) AND NOT ("attribute".root_key = old.root_key AND "attribute".node_key = old.node_key);
END;
CREATE TRIGGER ehsx_attribute_insert AFTER INSERT ON "attribute" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'attribute', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_attribute_replace AFTER INSERT ON "attribute" WHEN EXISTS (SELECT 1 FROM "attribute_at_risk") BEGIN
  UPDATE "attribute_at_risk" SET root_key = root_key WHERE "attribute_at_risk".root_key = new.root_key AND "attribute_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "attribute" WHERE "attribute".root_key = "attribute_at_risk".root_key AND "attribute".node_key = "attribute_at_risk".node_key);
END;
CREATE TRIGGER ehsx_attribute_key AFTER UPDATE OF root_key, node_key ON "attribute" WHEN NOT (old.root_key = new.root_key AND old.node_key = new.node_key) BEGIN
  DELETE FROM "attribute_at_risk" WHERE "attribute_at_risk".root_key = old.root_key AND "attribute_at_risk".node_key = old.node_key;
  UPDATE "attribute_at_risk" SET root_key = root_key WHERE "attribute_at_risk".root_key = new.root_key AND "attribute_at_risk".node_key = new.node_key OR NOT EXISTS (SELECT 1 FROM "attribute" WHERE "attribute".root_key = "attribute_at_risk".root_key AND "attribute".node_key = "attribute_at_risk".node_key);
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'attribute', old.node_key, 'D');
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (new.root_key, 'attribute', new.node_key, 'I');
END;
CREATE TRIGGER ehsx_attribute_delete AFTER DELETE ON "attribute" BEGIN
  DELETE FROM "attribute_at_risk" WHERE "attribute_at_risk".root_key = old.root_key AND "attribute_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'attribute', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_attribute_replaced AFTER UPDATE ON "attribute_at_risk" BEGIN
  DELETE FROM "attribute_at_risk" WHERE "attribute_at_risk".root_key = old.root_key AND "attribute_at_risk".node_key = old.node_key;
  INSERT INTO change_document (root_key, node, node_key, operation) VALUES (old.root_key, 'attribute', old.node_key, 'D');
END;
CREATE TRIGGER ehsx_attribute_update_name AFTER UPDATE OF "name" ON "attribute" WHEN old."name" IS NOT new."name" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'attribute', new.node_key, 'U', 'name', old."name", new."name");
END;
CREATE TRIGGER ehsx_attribute_update_value AFTER UPDATE OF "value" ON "attribute" WHEN old."value" IS NOT new."value" BEGIN
  INSERT INTO change_document (root_key, node, node_key, operation, field, old_value, new_value) VALUES (new.root_key, 'attribute', new.node_key, 'U', 'value', old."value", new."value");
END;
COMMIT;
