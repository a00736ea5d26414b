-- ABLFL marks the last result that is not missing, on or before the day of first dose.
-- Run: ./rolling-match sql-examples/flag-by-right.sql

CREATE TABLE adsl (usubjid VARCHAR, trtsdt DATE);
INSERT INTO adsl VALUES ('S-001', DATE '2024-01-08'), ('S-002', DATE '2024-02-01');

CREATE TABLE lb (usubjid VARCHAR, lbseq INT, paramcd VARCHAR, adt DATE, aval INT);
INSERT INTO lb VALUES
  ('S-001', 1, 'ALT', DATE '2024-01-02', 30),
  ('S-001', 2, 'ALT', DATE '2024-01-08', NULL),
  ('S-001', 3, 'AST', DATE '2024-01-08', 25),
  ('S-001', 4, 'AST', DATE '2024-01-08', 27),
  ('S-002', 1, 'ALT', DATE '2024-02-15', 52);

-- Each subject and test is a target that chooses one result. RIGHT keeps all the others too, also
-- those that ON rules out.
SELECT lb.*, CASE WHEN t.usubjid IS NOT NULL THEN 'Y' END AS ablfl
FROM (SELECT DISTINCT adsl.usubjid, paramcd, trtsdt FROM adsl JOIN lb ON lb.usubjid = adsl.usubjid) t
RIGHT ROLLING MATCH lb ON lb.usubjid = t.usubjid AND lb.paramcd = t.paramcd AND lb.aval IS NOT NULL
  ROLL t.trtsdt BACK TO lb.adt
  KEEP LAST BY (lbseq)
ORDER BY lb.usubjid, lb.lbseq;
