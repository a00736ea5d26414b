-- Last observation carried forward: each planned week gets the latest score at or before it.
-- Run: ./rolling-match sql-examples/locf.sql

CREATE TABLE scores (usubjid VARCHAR, week INT, aval INT);
INSERT INTO scores VALUES
  ('S-001', 2, 21), ('S-001', 4, NULL), ('S-001', 8, 17),
  ('S-002', 4, 30);

-- A match copies a NULL like any other value, so ON leaves the missing scores out.
-- Week 2 of S-002 stays empty: nothing comes from the subject before.
WITH planned AS (
  SELECT s.usubjid, w.week
  FROM (SELECT DISTINCT usubjid FROM scores) s CROSS JOIN (VALUES 2, 4, 8) w (week))
SELECT p.usubjid, p.week, o.aval, CASE WHEN o.week < p.week THEN 'LOCF' END AS dtype
FROM planned p
ROLLING MATCH scores o ON o.usubjid = p.usubjid AND o.aval IS NOT NULL ROLL week BACK
ORDER BY p.usubjid, p.week;
