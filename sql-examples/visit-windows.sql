-- Which result stands for each planned visit? The one nearest the target day inside the window, and
-- the earlier on a tie.
-- Run: ./rolling-match sql-examples/visit-windows.sql

CREATE TABLE windows (avisit VARCHAR, target INT, low INT, high INT);
INSERT INTO windows VALUES ('Week 2', 14, 2, 21), ('Week 4', 28, 22, 42), ('Week 8', 56, 43, NULL);

CREATE TABLE vs (usubjid VARCHAR, ady INT, aval INT);
INSERT INTO vs VALUES
  ('S-001', 12, 128), ('S-001', 16, 131), ('S-001', 30, 126), ('S-001', 90, 120),
  ('S-002', 21, 142), ('S-002', 43, 139), ('S-002', 55, 137);

-- The limits come from each left row. Week 8 has no last day, and a NULL limit is no limit.
WITH planned AS (
  SELECT s.usubjid, w.* FROM (SELECT DISTINCT usubjid FROM vs) s CROSS JOIN windows w)
SELECT p.usubjid, p.avisit, p.target, v.ady, v.aval, v.match_distance AS days_off
FROM planned p
ROLLING MATCH vs v USING (usubjid)
  ROLL p.target NEAREST TO v.ady
  WITHIN (p.target - p.low) BACK AND (p.high - p.target) FORWARD
  PREFER BACK
  WITH AUDIT
ORDER BY p.usubjid, p.target;
