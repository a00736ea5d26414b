-- Baseline is the last result that is not missing, on or before the day of first dose. Every row
-- gets BASE and CHG, and the chosen row gets ABLFL.
-- Run: ./rolling-match sql-examples/baseline.sql

CREATE TABLE adsl (usubjid VARCHAR, trtsdt DATE);
INSERT INTO adsl VALUES ('S-001', DATE '2024-01-08'), ('S-002', DATE '2024-02-01');

CREATE TABLE lb (usubjid VARCHAR, lbseq INT, paramcd VARCHAR, adt DATE, aval INT);
INSERT INTO lb VALUES
  ('S-001', 1, 'ALT', DATE '2024-01-02', 30),
  ('S-001', 2, 'ALT', DATE '2024-01-08', NULL),
  ('S-001', 3, 'ALT', DATE '2024-01-22', 41),
  ('S-001', 4, 'AST', DATE '2024-01-08', 25),
  ('S-001', 5, 'AST', DATE '2024-01-08', 27),
  ('S-001', 6, 'AST', DATE '2024-01-22', 24),
  ('S-002', 1, 'ALT', DATE '2024-02-15', 52);

-- A condition on the master in ON applies before the match, so the missing ALT is passed over.
-- Of two results on one day, the later in sequence wins. S-002 has no baseline.
SELECT r.usubjid, r.paramcd, r.adt, r.aval, b.aval AS base,
       CASE WHEN r.adt > s.trtsdt THEN r.aval - b.aval END AS chg,
       CASE WHEN r.lbseq = b.lbseq THEN 'Y' END AS ablfl
FROM lb r
JOIN adsl s ON s.usubjid = r.usubjid
ROLLING MATCH lb b ON b.usubjid = r.usubjid AND b.paramcd = r.paramcd AND b.aval IS NOT NULL
  ROLL s.trtsdt BACK TO b.adt
  KEEP LAST BY (b.lbseq)
ORDER BY r.usubjid, r.lbseq;
