-- A warehouse.db of format 2, for incidents-1.sql. It holds one incident.
PRAGMA application_id = 1162367831;
PRAGMA user_version = 2;
PRAGMA journal_mode = WAL;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE ehsx_target (
  source TEXT PRIMARY KEY,
  structure TEXT NOT NULL,
  fields TEXT NOT NULL,
  shape TEXT NOT NULL,
  is_of_root INTEGER NOT NULL,
  position TEXT NOT NULL
, name TEXT NOT NULL DEFAULT '') STRICT;
INSERT INTO ehsx_target VALUES('DS01','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["category","text",false,"category",false,false],["status","text",false,"status",false,false],["type","text",false,"incident_type",false,false],["severity","text",false,"severity",false,false],["significant","boolean",false,"",false,false],["occurred_at","timestamp",false,"",false,false],["time_zone","text",false,"",false,false],["reported_on","date",false,"",false,false],["closed_on","date",false,"",false,false],["organisation","text",false,"",false,false],["country","text",false,"",false,false],["region","text",false,"",false,false],["place","text",false,"",false,false],["latitude","real",false,"",false,false],["longitude","real",false,"",false,false],["injured_count","integer",false,"",false,false],["fatality_count","integer",false,"",false,false],["source","text",false,"",false,false],["title","text",false,"",true,false],["description","text",false,"",true,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, category text, status text, type text, severity text, significant boolean, occurred_at timestamp, time_zone text, reported_on date, closed_on date, organisation text, country text, region text, place text, latitude real, longitude real, injured_count integer, fatality_count integer, source text, title text, description text',1,'0122156c91d1e88f/36/c16b15bb752e','ds01');
INSERT INTO ehsx_target VALUES('DS02','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["role","text",false,"role",false,false],["employment_type","text",false,"employment_type",false,false],["job_title","text",false,"",false,false],["treatment","text",false,"treatment",false,false],["fatality","boolean",false,"",false,false],["lost_consciousness","boolean",false,"",false,false],["significant_diagnosis","boolean",false,"",false,false],["work_related","boolean",false,"",false,false],["recordable","boolean",false,"",false,false],["outcome","text",false,"outcome",false,false],["privacy_case","boolean",false,"",false,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, role text, employment_type text, job_title text, treatment text, fatality boolean, lost_consciousness boolean, significant_diagnosis boolean, work_related boolean, recordable boolean, outcome text, privacy_case boolean',0,'0122156c91d1e88f/36/c16b15bb752e','ds02');
INSERT INTO ehsx_target VALUES('DS03','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["parent_key","integer",false,"",false,false],["classification","text",false,"case_type",false,false],["nature","text",false,"nature",false,false],["body_part","text",false,"body_part",false,false],["side","text",false,"side",false,false],["main_injury","boolean",false,"",false,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, parent_key integer, classification text, nature text, body_part text, side text, main_injury boolean',0,'0122156c91d1e88f/36/c16b15bb752e','ds03');
INSERT INTO ehsx_target VALUES('DS04','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["parent_key","integer",false,"",false,false],["kind","text",false,"absence_kind",false,false],["first_day","date",false,"",false,false],["last_day","date",false,"",false,false],["days","integer",false,"",false,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, parent_key integer, kind text, first_day date, last_day date, days integer',0,'0122156c91d1e88f/36/c16b15bb752e','ds04');
INSERT INTO ehsx_target VALUES('DS05','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["substance","text",false,"",false,false],["quantity","real",false,"",false,false],["unit","text",false,"",false,false],["medium","text",false,"medium",false,false],["phase","text",false,"phase",false,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, substance text, quantity real, unit text, medium text, phase text',0,'0122156c91d1e88f/36/c16b15bb752e','ds05');
INSERT INTO ehsx_target VALUES('DS06','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["kind","text",false,"asset_kind",false,false],["asset_id","text",false,"",false,false],["damage","text",false,"damage",false,false],["description","text",false,"",true,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, kind text, asset_id text, damage text, description text',0,'0122156c91d1e88f/36/c16b15bb752e','ds06');
INSERT INTO ehsx_target VALUES('DS07','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["status","text",false,"status",false,false],["started_on","date",false,"",false,false],["finished_on","date",false,"",false,false],["finding","text",false,"",true,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, status text, started_on date, finished_on date, finding text',0,'0122156c91d1e88f/36/c16b15bb752e','ds07');
INSERT INTO ehsx_target VALUES('DS08','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["kind","text",false,"cause_kind",false,false],["category","text",false,"cause_category",false,false],["description","text",false,"",true,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, kind text, category text, description text',0,'0122156c91d1e88f/36/c16b15bb752e','ds08');
INSERT INTO ehsx_target VALUES('DS09','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["authority","text",false,"",false,false],["type","text",false,"violation_type",false,false],["issued_on","date",false,"",false,false],["abated_on","date",false,"",false,false],["proposed_penalty","decimal",false,"",false,false],["final_penalty","decimal",false,"",false,false],["currency","text",false,"",false,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, authority text, type text, issued_on date, abated_on date, proposed_penalty decimal, final_penalty decimal, currency text',0,'0122156c91d1e88f/36/c16b15bb752e','ds09');
INSERT INTO ehsx_target VALUES('DS10','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["due_on","date",false,"",false,false],["done_on","date",false,"",false,false],["description","text",false,"",true,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, due_on date, done_on date, description text',0,'0122156c91d1e88f/36/c16b15bb752e','ds10');
INSERT INTO ehsx_target VALUES('DS11','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["type","text",false,"cost_type",false,false],["amount","decimal",false,"",false,false],["currency","text",false,"",false,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, type text, amount decimal, currency text',0,'0122156c91d1e88f/36/c16b15bb752e','ds11');
INSERT INTO ehsx_target VALUES('DS12','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["job_title","text",false,"",false,false],["employment_type","text",false,"employment_type",false,false],["outcome","text",false,"",false,false],["case_type","text",false,"case_type",false,false],["days_away","integer",false,"",false,false],["days_restricted","integer",false,"",false,false],["days_open","boolean",false,"",false,false],["nature","text",false,"nature",false,false],["body_part","text",false,"body_part",false,false],["privacy_case","boolean",false,"",false,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, job_title text, employment_type text, outcome text, case_type text, days_away integer, days_restricted integer, days_open boolean, nature text, body_part text, privacy_case boolean; version 1',0,'0122156c91d1e88f/36/c16b15bb752e','ds12');
INSERT INTO ehsx_target VALUES('DS13','[["record_mode","text",false,"",false,true],["root_key","integer",false,"",false,true],["node_key","integer",false,"",false,true],["incident_id","text",false,"",true,true],["occurred_on","date",false,"",false,false],["location_id","text",false,"",false,false],["name","text",false,"",false,false],["value","text",false,"",false,false]]','["*"]','record_mode text, root_key integer, node_key integer, incident_id text, occurred_on date, location_id text, name text, value text',0,'0122156c91d1e88f/36/c16b15bb752e','ds13');
CREATE TABLE ehsx_dropped (source TEXT PRIMARY KEY) STRICT;
CREATE TABLE ehsx_copy (source TEXT PRIMARY KEY, structure TEXT NOT NULL, digest INTEGER NOT NULL, name TEXT NOT NULL DEFAULT '') STRICT;
INSERT INTO ehsx_copy VALUES('MD01','[["record_mode","text",false,"",false,true],["location_id","text",false,"",false,false],["parent_id","text",false,"",false,false],["name","text",false,"",false,false],["country","text",false,"",false,false],["region","text",false,"",false,false],["time_zone","text",false,"",false,false]]',-1193370115031402546,'location');
INSERT INTO ehsx_copy VALUES('MD02','[["record_mode","text",false,"",false,true],["location_id","text",false,"",false,false],["month","date",false,"",false,false],["hours","real",false,"",false,false]]',1160142904920347699,'hours_worked');
INSERT INTO ehsx_copy VALUES('MD03','[["record_mode","text",false,"",false,true],["list","text",false,"",false,false],["code","text",false,"",false,false],["language","text",false,"",false,false],["text","text",false,"",false,false]]',203789332063441385,'code_text');
CREATE TABLE ehsx_request (
  number INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  time TEXT NOT NULL,
  queue_request INTEGER,
  queue_id TEXT,
  refers_to TEXT NOT NULL DEFAULT '[]',
  loaded INTEGER NOT NULL DEFAULT 0,
  newly_held INTEGER NOT NULL DEFAULT 0,
  cleared INTEGER NOT NULL DEFAULT 0,
  errors INTEGER NOT NULL DEFAULT 0,
  failure TEXT,
  can_be_undone INTEGER NOT NULL DEFAULT 1
, made_up_for INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO ehsx_request VALUES(1,'init','active','2027-01-02T15:54:28Z',1,'e94724534ff2cb1eb89fbe894af47c19','[]',7,1,0,1,NULL,1,0);
CREATE TABLE ehsx_part (
  request INTEGER,
  source TEXT,
  rows INTEGER NOT NULL,
  deletions INTEGER NOT NULL,
  position_before TEXT,
  shape_before TEXT, replaces INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (request, source)
) STRICT, WITHOUT ROWID;
INSERT INTO ehsx_part VALUES(1,'DS01',8,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS02',10,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS03',10,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS04',4,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS05',0,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS06',0,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS07',0,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS08',0,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS09',0,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS10',0,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS11',3,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS12',6,0,NULL,NULL,1);
INSERT INTO ehsx_part VALUES(1,'DS13',0,0,NULL,NULL,1);
CREATE TABLE ehsx_version (
  request INTEGER,
  source TEXT,
  root_key INTEGER,
  incident_id TEXT NOT NULL,
  taken_by INTEGER NOT NULL DEFAULT 0,
  loads INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (request, source, root_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ehsx_version VALUES(1,'DS01',5,'INC-1005',0,0);
INSERT INTO ehsx_version VALUES(1,'DS02',5,'INC-1005',0,0);
INSERT INTO ehsx_version VALUES(1,'DS03',5,'INC-1005',0,0);
INSERT INTO ehsx_version VALUES(1,'DS04',5,'INC-1005',0,0);
INSERT INTO ehsx_version VALUES(1,'DS12',5,'INC-1005',0,0);
CREATE TABLE ehsx_hold (
  ended_by INTEGER NOT NULL DEFAULT 0,
  root_key INTEGER,
  since INTEGER NOT NULL,
  incident_id TEXT NOT NULL,
  dropped INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (ended_by, root_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ehsx_hold VALUES(0,5,1,'INC-1005',0);
CREATE TABLE ehsx_fault (
  root_key INTEGER NOT NULL,
  source TEXT NOT NULL,
  node_key INTEGER NOT NULL,
  field TEXT NOT NULL,
  value ANY,
  personal INTEGER NOT NULL,
  reason TEXT NOT NULL
) STRICT;
INSERT INTO ehsx_fault VALUES(5,'DS01',0,'location_id','OHOI',0,'unknown location');
CREATE TABLE ehsx_intervention (
  time TEXT NOT NULL,
  user TEXT NOT NULL,
  root_key INTEGER NOT NULL,
  incident_id TEXT NOT NULL,
  source TEXT NOT NULL,
  request INTEGER NOT NULL,
  node_key INTEGER,
  field TEXT NOT NULL DEFAULT '',
  old_value ANY,
  new_value ANY,
  personal INTEGER NOT NULL DEFAULT 0,
  ended_by INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE TABLE cube (
  location_id TEXT,
  month TEXT,
  type TEXT,
  body_part TEXT,
  currency TEXT,
  void INTEGER,
  cases INTEGER NOT NULL,
  unclassified INTEGER NOT NULL,
  days_away INTEGER NOT NULL,
  days_restricted INTEGER NOT NULL,
  injuries INTEGER NOT NULL,
  cost TEXT NOT NULL,
  PRIMARY KEY (location_id, month, type, body_part, currency, void)
) STRICT, WITHOUT ROWID;
INSERT INTO cube VALUES('OHIO','2024-01','struck_by','finger','',0,0,0,0,0,1,'0.00');
INSERT INTO cube VALUES('OHIO','2024-02','slip_trip_fall','','USD',0,0,0,0,0,0,'4180.50');
INSERT INTO cube VALUES('OHIO','2024-02','slip_trip_fall','foot','',0,1,0,22,14,1,'0.00');
INSERT INTO cube VALUES('OHIO','2024-02','slip_trip_fall','shoulder','',0,0,0,0,0,1,'0.00');
INSERT INTO cube VALUES('OHIO','2024-03','overexertion','back','',0,1,0,0,0,1,'0.00');
INSERT INTO cube VALUES('ULM','2024-03','release','','EUR',0,0,0,0,0,0,'15240.75');
INSERT INTO cube VALUES('ULM','2024-03','release','arm','',0,1,0,0,0,1,'0.00');
INSERT INTO cube VALUES('ULM','2024-03','release','eye','',0,0,0,0,0,1,'0.00');
INSERT INTO cube VALUES('ULM','2024-03','release','hand','',0,0,0,0,0,1,'0.00');
INSERT INTO cube VALUES('ULM','2024-03','release','lungs','',0,1,0,0,0,1,'0.00');
INSERT INTO cube VALUES('ULM','2024-04','caught_in','finger','',0,1,0,1,0,1,'0.00');
CREATE TABLE IF NOT EXISTS "location" (
  "location_id" TEXT,
  "parent_id" TEXT,
  "name" TEXT,
  "country" TEXT,
  "region" TEXT,
  "time_zone" TEXT
) STRICT;
INSERT INTO location VALUES('OHIO','PLANTS','Ohio plant','US',NULL,'America/New_York');
INSERT INTO location VALUES('PLANTS',NULL,'All plants',NULL,NULL,NULL);
INSERT INTO location VALUES('ULM','PLANTS','Werk Ulm','DE',NULL,'Europe/Berlin');
CREATE TABLE IF NOT EXISTS "hours_worked" (
  "location_id" TEXT,
  "month" TEXT CONSTRAINT "month must be a date such as 2024-03-31" CHECK ("month" IS NULL OR length("month") = 10 AND "month" IS date("month", '+0 days')),
  "hours" REAL CONSTRAINT "hours must be a number" CHECK ("hours" IS NULL OR abs("hours") < 9e999)
) STRICT;
INSERT INTO hours_worked VALUES('OHIO','2024-01-01',41200.0);
INSERT INTO hours_worked VALUES('OHIO','2024-02-01',41400.0);
INSERT INTO hours_worked VALUES('OHIO','2024-03-01',41600.0);
INSERT INTO hours_worked VALUES('OHIO','2024-04-01',41800.0);
INSERT INTO hours_worked VALUES('ULM','2024-01-01',58200.0);
INSERT INTO hours_worked VALUES('ULM','2024-02-01',58400.0);
INSERT INTO hours_worked VALUES('ULM','2024-03-01',58600.0);
INSERT INTO hours_worked VALUES('ULM','2024-04-01',58800.0);
CREATE TABLE IF NOT EXISTS "code_text" (
  "list" TEXT,
  "code" TEXT,
  "language" TEXT,
  "text" TEXT
) STRICT;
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
CREATE TABLE IF NOT EXISTS "ds01" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "category" TEXT,
  "status" TEXT,
  "type" TEXT,
  "severity" TEXT,
  "significant" INTEGER CONSTRAINT "significant must be true or false (1 or 0)" CHECK ("significant" IS NULL OR "significant" = 0 OR "significant" = 1),
  "occurred_at" TEXT CONSTRAINT "occurred_at must be an instant such as 2024-03-31T08:15:00Z" CHECK ("occurred_at" IS NULL OR substr("occurred_at", 1, 19) IS strftime('%Y-%m-%dT%H:%M:%S', substr("occurred_at", 1, 19), '+0 days') AND (substr("occurred_at", 20) = 'Z' OR length("occurred_at") <= 27 AND substr("occurred_at", 20) GLOB '.*[1-9]Z' AND substr("occurred_at", 21) NOT GLOB '*[^0-9]*Z')),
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
  "description" TEXT,
  PRIMARY KEY (root_key)
) STRICT;
INSERT INTO ds01 VALUES(1,0,'INC-1001','2024-01-15','OHIO','incident','closed','struck_by','low',NULL,NULL,NULL,'2024-01-15',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Cut while changing a blade',NULL);
INSERT INTO ds01 VALUES(2,0,'INC-1002','2024-02-03','OHIO','incident','in_progress','slip_trip_fall','high',NULL,NULL,NULL,'2024-02-05',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Fall from the loading dock',NULL);
INSERT INTO ds01 VALUES(3,0,'INC-1003','2024-02-20','ULM','near_miss','closed','vehicle','medium',NULL,NULL,NULL,'2024-02-20',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Forklift passed close to a visitor',NULL);
INSERT INTO ds01 VALUES(4,0,'INC-1004','2024-03-08','ULM','incident','open','release','high',NULL,NULL,NULL,'2024-03-08',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Caustic leak at the pump, three splashed',NULL);
INSERT INTO ds01 VALUES(6,0,'INC-1006','2024-03-19','OHIO','incident','open','overexertion','medium',NULL,NULL,NULL,'2024-03-22',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Back strain lifting a drum (entered twice)',NULL);
INSERT INTO ds01 VALUES(7,0,'INC-1007','2024-04-02','ULM','incident','open','caught_in','medium',NULL,NULL,NULL,'2024-04-02',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Finger in der Fördertechnik eingeklemmt',NULL);
INSERT INTO ds01 VALUES(8,0,'INC-1008','2024-04-11','ULM','observation','closed','other','low',NULL,NULL,NULL,'2024-04-11',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Fire door propped open',NULL);
CREATE TABLE IF NOT EXISTS "ds01_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "category" TEXT,
  "status" TEXT,
  "type" TEXT,
  "severity" TEXT,
  "significant" INTEGER CONSTRAINT "significant must be true or false (1 or 0)" CHECK ("significant" IS NULL OR "significant" = 0 OR "significant" = 1),
  "occurred_at" TEXT CONSTRAINT "occurred_at must be an instant such as 2024-03-31T08:15:00Z" CHECK ("occurred_at" IS NULL OR substr("occurred_at", 1, 19) IS strftime('%Y-%m-%dT%H:%M:%S', substr("occurred_at", 1, 19), '+0 days') AND (substr("occurred_at", 20) = 'Z' OR length("occurred_at") <= 27 AND substr("occurred_at", 20) GLOB '.*[1-9]Z' AND substr("occurred_at", 21) NOT GLOB '*[^0-9]*Z')),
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
  "description" TEXT,
  PRIMARY KEY (root_key)
) STRICT;
CREATE TABLE IF NOT EXISTS "ds01_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "category" TEXT,
  "status" TEXT,
  "type" TEXT,
  "severity" TEXT,
  "significant" INTEGER CONSTRAINT "significant must be true or false (1 or 0)" CHECK ("significant" IS NULL OR "significant" = 0 OR "significant" = 1),
  "occurred_at" TEXT CONSTRAINT "occurred_at must be an instant such as 2024-03-31T08:15:00Z" CHECK ("occurred_at" IS NULL OR substr("occurred_at", 1, 19) IS strftime('%Y-%m-%dT%H:%M:%S', substr("occurred_at", 1, 19), '+0 days') AND (substr("occurred_at", 20) = 'Z' OR length("occurred_at") <= 27 AND substr("occurred_at", 20) GLOB '.*[1-9]Z' AND substr("occurred_at", 21) NOT GLOB '*[^0-9]*Z')),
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
  "description" TEXT,
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds01_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "category" TEXT,
  "status" TEXT,
  "type" TEXT,
  "severity" TEXT,
  "significant" INTEGER CONSTRAINT "significant must be true or false (1 or 0)" CHECK ("significant" IS NULL OR "significant" = 0 OR "significant" = 1),
  "occurred_at" TEXT CONSTRAINT "occurred_at must be an instant such as 2024-03-31T08:15:00Z" CHECK ("occurred_at" IS NULL OR substr("occurred_at", 1, 19) IS strftime('%Y-%m-%dT%H:%M:%S', substr("occurred_at", 1, 19), '+0 days') AND (substr("occurred_at", 20) = 'Z' OR length("occurred_at") <= 27 AND substr("occurred_at", 20) GLOB '.*[1-9]Z' AND substr("occurred_at", 21) NOT GLOB '*[^0-9]*Z')),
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
  "description" TEXT,
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ds01_staged VALUES(1,5,0,'INC-1005','2024-03-19','OHOI','incident','closed','overexertion','medium',NULL,NULL,NULL,'2024-03-21',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'csv','Back strain lifting a drum',NULL);
CREATE TABLE IF NOT EXISTS "ds02" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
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
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ds02 VALUES(1,1,'INC-1001','2024-01-15','OHIO','injured','employee','Packer','first_aid',NULL,NULL,NULL,1,NULL,NULL,NULL);
INSERT INTO ds02 VALUES(2,1,'INC-1002','2024-02-03','OHIO','injured','employee','Forklift driver','emergency',NULL,NULL,NULL,1,NULL,NULL,NULL);
INSERT INTO ds02 VALUES(2,2,'INC-1002','2024-02-03','OHIO','witness','contractor','Driver','none',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO ds02 VALUES(3,1,'INC-1003','2024-02-20','ULM','involved','visitor',NULL,'none',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO ds02 VALUES(4,1,'INC-1004','2024-03-08','ULM','injured','employee','Fitter','medical',NULL,NULL,NULL,1,NULL,NULL,NULL);
INSERT INTO ds02 VALUES(4,2,'INC-1004','2024-03-08','ULM','injured','employee','Operator','first_aid',NULL,NULL,NULL,1,NULL,NULL,NULL);
INSERT INTO ds02 VALUES(4,3,'INC-1004','2024-03-08','ULM','injured','contractor','Cleaner','medical',NULL,NULL,NULL,1,NULL,NULL,NULL);
INSERT INTO ds02 VALUES(6,1,'INC-1006','2024-03-19','OHIO','injured','temporary','Packer','medical',NULL,NULL,NULL,1,NULL,NULL,NULL);
INSERT INTO ds02 VALUES(7,1,'INC-1007','2024-04-02','ULM','injured','employee','Operator','hospitalised',NULL,NULL,NULL,1,NULL,NULL,NULL);
CREATE TABLE IF NOT EXISTS "ds02_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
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
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds02_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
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
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds02_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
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
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ds02_staged VALUES(1,5,1,'INC-1005','2024-03-19','OHOI','injured','temporary','Packer','medical',NULL,NULL,NULL,1,NULL,NULL,NULL);
CREATE TABLE IF NOT EXISTS "ds03" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "parent_key" INTEGER,
  "classification" TEXT,
  "nature" TEXT,
  "body_part" TEXT,
  "side" TEXT,
  "main_injury" INTEGER CONSTRAINT "main_injury must be true or false (1 or 0)" CHECK ("main_injury" IS NULL OR "main_injury" = 0 OR "main_injury" = 1),
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ds03 VALUES(1,1,'INC-1001','2024-01-15','OHIO',1,'injury','cut','finger','left',1);
INSERT INTO ds03 VALUES(2,1,'INC-1002','2024-02-03','OHIO',1,'injury','sprain','foot','right',1);
INSERT INTO ds03 VALUES(2,2,'INC-1002','2024-02-03','OHIO',1,'injury','bruise','shoulder','right',0);
INSERT INTO ds03 VALUES(4,1,'INC-1004','2024-03-08','ULM',1,'injury','burn','arm','both',1);
INSERT INTO ds03 VALUES(4,2,'INC-1004','2024-03-08','ULM',1,'injury','irritation','eye','left',0);
INSERT INTO ds03 VALUES(4,3,'INC-1004','2024-03-08','ULM',2,'injury','irritation','hand','right',1);
INSERT INTO ds03 VALUES(4,4,'INC-1004','2024-03-08','ULM',3,'respiratory','irritation','lungs',NULL,1);
INSERT INTO ds03 VALUES(6,1,'INC-1006','2024-03-19','OHIO',1,'injury','sprain','back',NULL,1);
INSERT INTO ds03 VALUES(7,1,'INC-1007','2024-04-02','ULM',1,'injury','fracture','finger','right',1);
CREATE TABLE IF NOT EXISTS "ds03_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "parent_key" INTEGER,
  "classification" TEXT,
  "nature" TEXT,
  "body_part" TEXT,
  "side" TEXT,
  "main_injury" INTEGER CONSTRAINT "main_injury must be true or false (1 or 0)" CHECK ("main_injury" IS NULL OR "main_injury" = 0 OR "main_injury" = 1),
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds03_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "parent_key" INTEGER,
  "classification" TEXT,
  "nature" TEXT,
  "body_part" TEXT,
  "side" TEXT,
  "main_injury" INTEGER CONSTRAINT "main_injury must be true or false (1 or 0)" CHECK ("main_injury" IS NULL OR "main_injury" = 0 OR "main_injury" = 1),
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds03_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "parent_key" INTEGER,
  "classification" TEXT,
  "nature" TEXT,
  "body_part" TEXT,
  "side" TEXT,
  "main_injury" INTEGER CONSTRAINT "main_injury must be true or false (1 or 0)" CHECK ("main_injury" IS NULL OR "main_injury" = 0 OR "main_injury" = 1),
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ds03_staged VALUES(1,5,1,'INC-1005','2024-03-19','OHOI',1,'injury','sprain','back',NULL,1);
CREATE TABLE IF NOT EXISTS "ds04" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "parent_key" INTEGER,
  "kind" TEXT,
  "first_day" TEXT CONSTRAINT "first_day must be a date such as 2024-03-31" CHECK ("first_day" IS NULL OR length("first_day") = 10 AND "first_day" IS date("first_day", '+0 days')),
  "last_day" TEXT CONSTRAINT "last_day must be a date such as 2024-03-31" CHECK ("last_day" IS NULL OR length("last_day") = 10 AND "last_day" IS date("last_day", '+0 days')),
  "days" INTEGER,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ds04 VALUES(2,1,'INC-1002','2024-02-03','OHIO',1,'away','2024-02-04','2024-02-25',NULL);
INSERT INTO ds04 VALUES(2,2,'INC-1002','2024-02-03','OHIO',1,'restricted','2024-02-26','2024-03-10',NULL);
INSERT INTO ds04 VALUES(7,1,'INC-1007','2024-04-02','ULM',1,'away','2024-04-03',NULL,NULL);
CREATE TABLE IF NOT EXISTS "ds04_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "parent_key" INTEGER,
  "kind" TEXT,
  "first_day" TEXT CONSTRAINT "first_day must be a date such as 2024-03-31" CHECK ("first_day" IS NULL OR length("first_day") = 10 AND "first_day" IS date("first_day", '+0 days')),
  "last_day" TEXT CONSTRAINT "last_day must be a date such as 2024-03-31" CHECK ("last_day" IS NULL OR length("last_day") = 10 AND "last_day" IS date("last_day", '+0 days')),
  "days" INTEGER,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds04_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "parent_key" INTEGER,
  "kind" TEXT,
  "first_day" TEXT CONSTRAINT "first_day must be a date such as 2024-03-31" CHECK ("first_day" IS NULL OR length("first_day") = 10 AND "first_day" IS date("first_day", '+0 days')),
  "last_day" TEXT CONSTRAINT "last_day must be a date such as 2024-03-31" CHECK ("last_day" IS NULL OR length("last_day") = 10 AND "last_day" IS date("last_day", '+0 days')),
  "days" INTEGER,
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds04_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "parent_key" INTEGER,
  "kind" TEXT,
  "first_day" TEXT CONSTRAINT "first_day must be a date such as 2024-03-31" CHECK ("first_day" IS NULL OR length("first_day") = 10 AND "first_day" IS date("first_day", '+0 days')),
  "last_day" TEXT CONSTRAINT "last_day must be a date such as 2024-03-31" CHECK ("last_day" IS NULL OR length("last_day") = 10 AND "last_day" IS date("last_day", '+0 days')),
  "days" INTEGER,
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ds04_staged VALUES(1,5,1,'INC-1005','2024-03-19','OHOI',1,'restricted','2024-03-20','2024-03-29',NULL);
CREATE TABLE IF NOT EXISTS "ds05" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "substance" TEXT,
  "quantity" REAL CONSTRAINT "quantity must be a number" CHECK ("quantity" IS NULL OR abs("quantity") < 9e999),
  "unit" TEXT,
  "medium" TEXT,
  "phase" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds05_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "substance" TEXT,
  "quantity" REAL CONSTRAINT "quantity must be a number" CHECK ("quantity" IS NULL OR abs("quantity") < 9e999),
  "unit" TEXT,
  "medium" TEXT,
  "phase" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds05_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "substance" TEXT,
  "quantity" REAL CONSTRAINT "quantity must be a number" CHECK ("quantity" IS NULL OR abs("quantity") < 9e999),
  "unit" TEXT,
  "medium" TEXT,
  "phase" TEXT,
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds05_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "substance" TEXT,
  "quantity" REAL CONSTRAINT "quantity must be a number" CHECK ("quantity" IS NULL OR abs("quantity") < 9e999),
  "unit" TEXT,
  "medium" TEXT,
  "phase" TEXT,
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds06" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "kind" TEXT,
  "asset_id" TEXT,
  "damage" TEXT,
  "description" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds06_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "kind" TEXT,
  "asset_id" TEXT,
  "damage" TEXT,
  "description" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds06_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "kind" TEXT,
  "asset_id" TEXT,
  "damage" TEXT,
  "description" TEXT,
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds06_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "kind" TEXT,
  "asset_id" TEXT,
  "damage" TEXT,
  "description" TEXT,
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds07" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "status" TEXT,
  "started_on" TEXT CONSTRAINT "started_on must be a date such as 2024-03-31" CHECK ("started_on" IS NULL OR length("started_on") = 10 AND "started_on" IS date("started_on", '+0 days')),
  "finished_on" TEXT CONSTRAINT "finished_on must be a date such as 2024-03-31" CHECK ("finished_on" IS NULL OR length("finished_on") = 10 AND "finished_on" IS date("finished_on", '+0 days')),
  "finding" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds07_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "status" TEXT,
  "started_on" TEXT CONSTRAINT "started_on must be a date such as 2024-03-31" CHECK ("started_on" IS NULL OR length("started_on") = 10 AND "started_on" IS date("started_on", '+0 days')),
  "finished_on" TEXT CONSTRAINT "finished_on must be a date such as 2024-03-31" CHECK ("finished_on" IS NULL OR length("finished_on") = 10 AND "finished_on" IS date("finished_on", '+0 days')),
  "finding" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds07_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "status" TEXT,
  "started_on" TEXT CONSTRAINT "started_on must be a date such as 2024-03-31" CHECK ("started_on" IS NULL OR length("started_on") = 10 AND "started_on" IS date("started_on", '+0 days')),
  "finished_on" TEXT CONSTRAINT "finished_on must be a date such as 2024-03-31" CHECK ("finished_on" IS NULL OR length("finished_on") = 10 AND "finished_on" IS date("finished_on", '+0 days')),
  "finding" TEXT,
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds07_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "status" TEXT,
  "started_on" TEXT CONSTRAINT "started_on must be a date such as 2024-03-31" CHECK ("started_on" IS NULL OR length("started_on") = 10 AND "started_on" IS date("started_on", '+0 days')),
  "finished_on" TEXT CONSTRAINT "finished_on must be a date such as 2024-03-31" CHECK ("finished_on" IS NULL OR length("finished_on") = 10 AND "finished_on" IS date("finished_on", '+0 days')),
  "finding" TEXT,
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds08" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "kind" TEXT,
  "category" TEXT,
  "description" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds08_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "kind" TEXT,
  "category" TEXT,
  "description" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds08_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "kind" TEXT,
  "category" TEXT,
  "description" TEXT,
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds08_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "kind" TEXT,
  "category" TEXT,
  "description" TEXT,
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds09" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "authority" TEXT,
  "type" TEXT,
  "issued_on" TEXT CONSTRAINT "issued_on must be a date such as 2024-03-31" CHECK ("issued_on" IS NULL OR length("issued_on") = 10 AND "issued_on" IS date("issued_on", '+0 days')),
  "abated_on" TEXT CONSTRAINT "abated_on must be a date such as 2024-03-31" CHECK ("abated_on" IS NULL OR length("abated_on") = 10 AND "abated_on" IS date("abated_on", '+0 days')),
  "proposed_penalty" TEXT CONSTRAINT "proposed_penalty must be an amount such as 1234.50, with at most 4 decimals" CHECK ("proposed_penalty" IS NULL OR ("proposed_penalty" GLOB '[0-9]*' OR "proposed_penalty" GLOB '-[0-9]*') AND "proposed_penalty" NOT GLOB '?*[^0-9.]*' AND "proposed_penalty" NOT GLOB '*.*.*' AND "proposed_penalty" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("proposed_penalty", '-') || '.', '.') <= 31),
  "final_penalty" TEXT CONSTRAINT "final_penalty must be an amount such as 1234.50, with at most 4 decimals" CHECK ("final_penalty" IS NULL OR ("final_penalty" GLOB '[0-9]*' OR "final_penalty" GLOB '-[0-9]*') AND "final_penalty" NOT GLOB '?*[^0-9.]*' AND "final_penalty" NOT GLOB '*.*.*' AND "final_penalty" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("final_penalty", '-') || '.', '.') <= 31),
  "currency" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds09_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "authority" TEXT,
  "type" TEXT,
  "issued_on" TEXT CONSTRAINT "issued_on must be a date such as 2024-03-31" CHECK ("issued_on" IS NULL OR length("issued_on") = 10 AND "issued_on" IS date("issued_on", '+0 days')),
  "abated_on" TEXT CONSTRAINT "abated_on must be a date such as 2024-03-31" CHECK ("abated_on" IS NULL OR length("abated_on") = 10 AND "abated_on" IS date("abated_on", '+0 days')),
  "proposed_penalty" TEXT CONSTRAINT "proposed_penalty must be an amount such as 1234.50, with at most 4 decimals" CHECK ("proposed_penalty" IS NULL OR ("proposed_penalty" GLOB '[0-9]*' OR "proposed_penalty" GLOB '-[0-9]*') AND "proposed_penalty" NOT GLOB '?*[^0-9.]*' AND "proposed_penalty" NOT GLOB '*.*.*' AND "proposed_penalty" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("proposed_penalty", '-') || '.', '.') <= 31),
  "final_penalty" TEXT CONSTRAINT "final_penalty must be an amount such as 1234.50, with at most 4 decimals" CHECK ("final_penalty" IS NULL OR ("final_penalty" GLOB '[0-9]*' OR "final_penalty" GLOB '-[0-9]*') AND "final_penalty" NOT GLOB '?*[^0-9.]*' AND "final_penalty" NOT GLOB '*.*.*' AND "final_penalty" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("final_penalty", '-') || '.', '.') <= 31),
  "currency" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds09_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "authority" TEXT,
  "type" TEXT,
  "issued_on" TEXT CONSTRAINT "issued_on must be a date such as 2024-03-31" CHECK ("issued_on" IS NULL OR length("issued_on") = 10 AND "issued_on" IS date("issued_on", '+0 days')),
  "abated_on" TEXT CONSTRAINT "abated_on must be a date such as 2024-03-31" CHECK ("abated_on" IS NULL OR length("abated_on") = 10 AND "abated_on" IS date("abated_on", '+0 days')),
  "proposed_penalty" TEXT CONSTRAINT "proposed_penalty must be an amount such as 1234.50, with at most 4 decimals" CHECK ("proposed_penalty" IS NULL OR ("proposed_penalty" GLOB '[0-9]*' OR "proposed_penalty" GLOB '-[0-9]*') AND "proposed_penalty" NOT GLOB '?*[^0-9.]*' AND "proposed_penalty" NOT GLOB '*.*.*' AND "proposed_penalty" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("proposed_penalty", '-') || '.', '.') <= 31),
  "final_penalty" TEXT CONSTRAINT "final_penalty must be an amount such as 1234.50, with at most 4 decimals" CHECK ("final_penalty" IS NULL OR ("final_penalty" GLOB '[0-9]*' OR "final_penalty" GLOB '-[0-9]*') AND "final_penalty" NOT GLOB '?*[^0-9.]*' AND "final_penalty" NOT GLOB '*.*.*' AND "final_penalty" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("final_penalty", '-') || '.', '.') <= 31),
  "currency" TEXT,
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds09_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "authority" TEXT,
  "type" TEXT,
  "issued_on" TEXT CONSTRAINT "issued_on must be a date such as 2024-03-31" CHECK ("issued_on" IS NULL OR length("issued_on") = 10 AND "issued_on" IS date("issued_on", '+0 days')),
  "abated_on" TEXT CONSTRAINT "abated_on must be a date such as 2024-03-31" CHECK ("abated_on" IS NULL OR length("abated_on") = 10 AND "abated_on" IS date("abated_on", '+0 days')),
  "proposed_penalty" TEXT CONSTRAINT "proposed_penalty must be an amount such as 1234.50, with at most 4 decimals" CHECK ("proposed_penalty" IS NULL OR ("proposed_penalty" GLOB '[0-9]*' OR "proposed_penalty" GLOB '-[0-9]*') AND "proposed_penalty" NOT GLOB '?*[^0-9.]*' AND "proposed_penalty" NOT GLOB '*.*.*' AND "proposed_penalty" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("proposed_penalty", '-') || '.', '.') <= 31),
  "final_penalty" TEXT CONSTRAINT "final_penalty must be an amount such as 1234.50, with at most 4 decimals" CHECK ("final_penalty" IS NULL OR ("final_penalty" GLOB '[0-9]*' OR "final_penalty" GLOB '-[0-9]*') AND "final_penalty" NOT GLOB '?*[^0-9.]*' AND "final_penalty" NOT GLOB '*.*.*' AND "final_penalty" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("final_penalty", '-') || '.', '.') <= 31),
  "currency" TEXT,
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds10" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "due_on" TEXT CONSTRAINT "due_on must be a date such as 2024-03-31" CHECK ("due_on" IS NULL OR length("due_on") = 10 AND "due_on" IS date("due_on", '+0 days')),
  "done_on" TEXT CONSTRAINT "done_on must be a date such as 2024-03-31" CHECK ("done_on" IS NULL OR length("done_on") = 10 AND "done_on" IS date("done_on", '+0 days')),
  "description" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds10_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "due_on" TEXT CONSTRAINT "due_on must be a date such as 2024-03-31" CHECK ("due_on" IS NULL OR length("due_on") = 10 AND "due_on" IS date("due_on", '+0 days')),
  "done_on" TEXT CONSTRAINT "done_on must be a date such as 2024-03-31" CHECK ("done_on" IS NULL OR length("done_on") = 10 AND "done_on" IS date("done_on", '+0 days')),
  "description" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds10_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "due_on" TEXT CONSTRAINT "due_on must be a date such as 2024-03-31" CHECK ("due_on" IS NULL OR length("due_on") = 10 AND "due_on" IS date("due_on", '+0 days')),
  "done_on" TEXT CONSTRAINT "done_on must be a date such as 2024-03-31" CHECK ("done_on" IS NULL OR length("done_on") = 10 AND "done_on" IS date("done_on", '+0 days')),
  "description" TEXT,
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds10_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "due_on" TEXT CONSTRAINT "due_on must be a date such as 2024-03-31" CHECK ("due_on" IS NULL OR length("due_on") = 10 AND "due_on" IS date("due_on", '+0 days')),
  "done_on" TEXT CONSTRAINT "done_on must be a date such as 2024-03-31" CHECK ("done_on" IS NULL OR length("done_on") = 10 AND "done_on" IS date("done_on", '+0 days')),
  "description" TEXT,
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds11" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "type" TEXT,
  "amount" TEXT CONSTRAINT "amount must be an amount such as 1234.50, with at most 4 decimals" CHECK ("amount" IS NULL OR ("amount" GLOB '[0-9]*' OR "amount" GLOB '-[0-9]*') AND "amount" NOT GLOB '?*[^0-9.]*' AND "amount" NOT GLOB '*.*.*' AND "amount" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("amount", '-') || '.', '.') <= 31),
  "currency" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ds11 VALUES(2,1,'INC-1002','2024-02-03','OHIO','medical','4180.50','USD');
INSERT INTO ds11 VALUES(4,1,'INC-1004','2024-03-08','ULM','clean_up','12900.00','EUR');
INSERT INTO ds11 VALUES(4,2,'INC-1004','2024-03-08','ULM','repair','2340.75','EUR');
CREATE TABLE IF NOT EXISTS "ds11_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "type" TEXT,
  "amount" TEXT CONSTRAINT "amount must be an amount such as 1234.50, with at most 4 decimals" CHECK ("amount" IS NULL OR ("amount" GLOB '[0-9]*' OR "amount" GLOB '-[0-9]*') AND "amount" NOT GLOB '?*[^0-9.]*' AND "amount" NOT GLOB '*.*.*' AND "amount" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("amount", '-') || '.', '.') <= 31),
  "currency" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds11_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "type" TEXT,
  "amount" TEXT CONSTRAINT "amount must be an amount such as 1234.50, with at most 4 decimals" CHECK ("amount" IS NULL OR ("amount" GLOB '[0-9]*' OR "amount" GLOB '-[0-9]*') AND "amount" NOT GLOB '?*[^0-9.]*' AND "amount" NOT GLOB '*.*.*' AND "amount" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("amount", '-') || '.', '.') <= 31),
  "currency" TEXT,
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds11_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "type" TEXT,
  "amount" TEXT CONSTRAINT "amount must be an amount such as 1234.50, with at most 4 decimals" CHECK ("amount" IS NULL OR ("amount" GLOB '[0-9]*' OR "amount" GLOB '-[0-9]*') AND "amount" NOT GLOB '?*[^0-9.]*' AND "amount" NOT GLOB '*.*.*' AND "amount" NOT GLOB '*.????*[1-9]*' AND instr(ltrim("amount", '-') || '.', '.') <= 31),
  "currency" TEXT,
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds12" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "job_title" TEXT,
  "employment_type" TEXT,
  "outcome" TEXT,
  "case_type" TEXT,
  "days_away" INTEGER,
  "days_restricted" INTEGER,
  "days_open" INTEGER CONSTRAINT "days_open must be true or false (1 or 0)" CHECK ("days_open" IS NULL OR "days_open" = 0 OR "days_open" = 1),
  "nature" TEXT,
  "body_part" TEXT,
  "privacy_case" INTEGER CONSTRAINT "privacy_case must be true or false (1 or 0)" CHECK ("privacy_case" IS NULL OR "privacy_case" = 0 OR "privacy_case" = 1),
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ds12 VALUES(2,1,'INC-1002','2024-02-03','OHIO','Forklift driver','employee','H','injury',22,14,0,'sprain','foot',0);
INSERT INTO ds12 VALUES(4,1,'INC-1004','2024-03-08','ULM','Fitter','employee','J','injury',0,0,0,'burn','arm',0);
INSERT INTO ds12 VALUES(4,3,'INC-1004','2024-03-08','ULM','Cleaner','contractor','J','respiratory',0,0,0,'irritation','lungs',0);
INSERT INTO ds12 VALUES(6,1,'INC-1006','2024-03-19','OHIO','Packer','temporary','J','injury',0,0,0,'sprain','back',0);
INSERT INTO ds12 VALUES(7,1,'INC-1007','2024-04-02','ULM','Operator','employee','H','injury',1,0,1,'fracture','finger',0);
CREATE TABLE IF NOT EXISTS "ds12_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "job_title" TEXT,
  "employment_type" TEXT,
  "outcome" TEXT,
  "case_type" TEXT,
  "days_away" INTEGER,
  "days_restricted" INTEGER,
  "days_open" INTEGER CONSTRAINT "days_open must be true or false (1 or 0)" CHECK ("days_open" IS NULL OR "days_open" = 0 OR "days_open" = 1),
  "nature" TEXT,
  "body_part" TEXT,
  "privacy_case" INTEGER CONSTRAINT "privacy_case must be true or false (1 or 0)" CHECK ("privacy_case" IS NULL OR "privacy_case" = 0 OR "privacy_case" = 1),
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds12_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "job_title" TEXT,
  "employment_type" TEXT,
  "outcome" TEXT,
  "case_type" TEXT,
  "days_away" INTEGER,
  "days_restricted" INTEGER,
  "days_open" INTEGER CONSTRAINT "days_open must be true or false (1 or 0)" CHECK ("days_open" IS NULL OR "days_open" = 0 OR "days_open" = 1),
  "nature" TEXT,
  "body_part" TEXT,
  "privacy_case" INTEGER CONSTRAINT "privacy_case must be true or false (1 or 0)" CHECK ("privacy_case" IS NULL OR "privacy_case" = 0 OR "privacy_case" = 1),
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds12_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "job_title" TEXT,
  "employment_type" TEXT,
  "outcome" TEXT,
  "case_type" TEXT,
  "days_away" INTEGER,
  "days_restricted" INTEGER,
  "days_open" INTEGER CONSTRAINT "days_open must be true or false (1 or 0)" CHECK ("days_open" IS NULL OR "days_open" = 0 OR "days_open" = 1),
  "nature" TEXT,
  "body_part" TEXT,
  "privacy_case" INTEGER CONSTRAINT "privacy_case must be true or false (1 or 0)" CHECK ("privacy_case" IS NULL OR "privacy_case" = 0 OR "privacy_case" = 1),
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
INSERT INTO ds12_staged VALUES(1,5,1,'INC-1005','2024-03-19','OHOI','Packer','temporary','I','injury',0,10,0,'sprain','back',0);
CREATE TABLE IF NOT EXISTS "ds13" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "name" TEXT,
  "value" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds13_init" (
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "name" TEXT,
  "value" TEXT,
  PRIMARY KEY (root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds13_log" (
  request INTEGER,
  image TEXT,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "name" TEXT,
  "value" TEXT,
  PRIMARY KEY (request, root_key, node_key, image)
) STRICT, WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS "ds13_staged" (
  request INTEGER,
  "root_key" INTEGER,
  "node_key" INTEGER,
  "incident_id" TEXT,
  "occurred_on" TEXT CONSTRAINT "occurred_on must be a date such as 2024-03-31" CHECK ("occurred_on" IS NULL OR length("occurred_on") = 10 AND "occurred_on" IS date("occurred_on", '+0 days')),
  "location_id" TEXT,
  "name" TEXT,
  "value" TEXT,
  PRIMARY KEY (request, root_key, node_key)
) STRICT, WITHOUT ROWID;
CREATE TABLE ehsx_left_out (
  source TEXT,
  root_key INTEGER,
  incident_id TEXT,
  message TEXT
, since INTEGER NOT NULL DEFAULT 0, ended_by INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE INDEX ehsx_request_by_status ON ehsx_request (status, can_be_undone);
CREATE INDEX ehsx_version_by_taker ON ehsx_version (taken_by, source, root_key);
CREATE INDEX ehsx_hold_by_id ON ehsx_hold (incident_id);
CREATE INDEX ehsx_fault_by_incident ON ehsx_fault (root_key);
CREATE UNIQUE INDEX "ehsx_key_of_location" ON "location" ("location_id");
CREATE UNIQUE INDEX "ehsx_key_of_hours_worked" ON "hours_worked" ("location_id", "month");
CREATE UNIQUE INDEX "ehsx_key_of_code_text" ON "code_text" ("list", "code", "language");
CREATE INDEX ehsx_target_by_name ON ehsx_target (name);
CREATE INDEX ehsx_left_out_by_end ON ehsx_left_out (ended_by, root_key);
COMMIT;
