-- For each tumour assessment, the smallest earlier one; and for a missed one, the worst so far.
-- Run: ./rolling-match sql-examples/nadir-and-worst.sql

CREATE TABLE tr (usubjid VARCHAR, ady INT, aval INT);
INSERT INTO tr VALUES
  ('S-001', 1, 80), ('S-001', 43, 50), ('S-001', 85, 62), ('S-001', 127, NULL),
  ('S-002', 1, 30), ('S-002', 43, 45), ('S-002', 85, NULL), ('S-002', 127, 28);

-- CHOOSE BY gives a whole row, so the nadir comes with its day. A measure is enough for a value.
SELECT usubjid, ady, COALESCE(r.aval, w.worst) AS aval,
       CASE WHEN r.aval IS NULL THEN 'WOCF' END AS dtype, n.aval AS nadir, n.ady AS nadir_day
FROM tr r
ROLLING MATCH tr n USING (usubjid) ROLL ady STRICTLY BACK CHOOSE BY (aval)
ROLLING MATCH tr w USING (usubjid) ROLL ady BACK MEASURES (MAX(aval) AS worst)
ORDER BY usubjid, ady;
