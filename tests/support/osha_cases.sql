-- DS12 by the rules of docs/osha.md, for made-up incidents: their absences begin after the incident
-- and do not overlap, and their persons state no outcome.
WITH lengths AS (
  SELECT *, coalesce(CAST(julianday(last_day) - julianday(first_day) AS INTEGER) + 1, days, 1) AS length
  FROM absence
), capped AS (
  SELECT *, max(0, min(length, 180 + length - sum(length) OVER so_far)) AS counted
  FROM lengths WINDOW so_far AS (PARTITION BY root_key, parent_key ORDER BY first_day)
), absent AS (
  SELECT root_key, parent_key AS node_key,
         sum(counted) FILTER (WHERE kind = 'away') AS away,
         sum(counted) FILTER (WHERE kind = 'restricted') AS restricted,
         max(last_day IS NULL AND days IS NULL) AS is_open
  FROM capped GROUP BY 1, 2
), hurt AS (
  SELECT root_key, parent_key AS node_key,
         max(nature IN ('fracture', 'cracked_tooth', 'punctured_eardrum', 'cancer', 'chronic_disease',
                        'contaminated_sharp', 'threshold_shift', 'tuberculosis')) AS is_always_recordable,
         max(nature = 'medical_removal') AS is_removed,
         max(body_part = 'intimate' OR nature IN ('sexual_assault', 'mental_illness', 'hiv', 'hepatitis',
                                                  'tuberculosis', 'contaminated_sharp')) AS is_private
  FROM injury GROUP BY 1, 2
), classified AS (
  SELECT p.*, away, restricted, is_open, is_private,
         CASE WHEN fatality THEN 'G'
              WHEN away THEN 'H'
              WHEN restricted OR is_removed THEN 'I'
              WHEN treatment = 'medical' OR lost_consciousness OR is_always_recordable THEN 'J'
              WHEN treatment = 'hospitalised' THEN 'unclassified'
         END AS line
  FROM person AS p JOIN incident USING (root_key)
       LEFT JOIN absent USING (root_key, node_key) LEFT JOIN hurt USING (root_key, node_key)
  WHERE status <> 'void' AND work_related IS NOT 0
), cases AS (
  SELECT *, iif(work_related IS NULL, 'unclassified', line) AS result FROM classified WHERE line NOT NULL
)
SELECT c.root_key, c.node_key, job_title, employment_type, result AS outcome,
       CASE nature WHEN 'contaminated_sharp' THEN 'injury' WHEN 'threshold_shift' THEN 'hearing_loss'
                   WHEN 'tuberculosis' THEN 'respiratory' ELSE classification END AS case_type,
       CASE result WHEN 'unclassified' THEN NULL WHEN 'H' THEN away ELSE 0 END AS days_away,
       CASE result WHEN 'unclassified' THEN NULL
                   WHEN 'H' THEN coalesce(restricted, 0)
                   WHEN 'I' THEN coalesce(restricted, 1) ELSE 0 END AS days_restricted,
       CASE result WHEN 'unclassified' THEN NULL WHEN 'H' THEN is_open WHEN 'I' THEN coalesce(is_open, 1)
                   ELSE 0 END AS days_open,
       nature, body_part, privacy_case OR coalesce(is_private, 0) AS privacy_case,
       CASE employment_type WHEN 'contractor' THEN 'contractors' WHEN 'visitor' THEN 'others'
                            WHEN 'public' THEN 'others' ELSE 'own' END AS workers,
       NULL AS contradiction
FROM cases AS c
LEFT JOIN injury AS main ON main.root_key = c.root_key AND main.parent_key = c.node_key AND main_injury
