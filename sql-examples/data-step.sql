-- For people who come from the SAS DATA step. There, a variable that SET or MERGE reads keeps its
-- value from one row to the next. In SQL every row starts empty.
-- Run: ./rolling-match sql-examples/data-step.sql

CREATE TABLE screening (usubjid VARCHAR, day INT, weight INT, site VARCHAR);
INSERT INTO screening VALUES ('S-001', -7, 70, 'Leeds'), ('S-002', -3, 82, 'York');

CREATE TABLE visits (usubjid VARCHAR, day INT, weight INT);
INSERT INTO visits VALUES ('S-001', 14, NULL), ('S-001', 28, 69), ('S-002', 14, 81), ('S-003', 14, NULL);

-- 1. Stacking, as SET screening visits does. VISITS has no SITE, so its rows get one only by their
-- own rule: the site given to one row never stays for the next.
CREATE VIEW stacked AS
SELECT usubjid, day, weight, site FROM screening
UNION ALL
SELECT usubjid, day, weight, CASE WHEN weight IS NULL THEN 'Phone' END FROM visits;

SELECT * FROM stacked ORDER BY usubjid, day;

-- 2. A row without a match gets NULL, never the match of the row before. No CALL MISSING is needed.
SELECT v.usubjid, v.day, s.site
FROM visits v
ROLLING MATCH screening s USING (usubjid) ROLL day BACK WITHIN 30
ORDER BY v.usubjid, v.day;

-- 3. To carry a value on purpose, as RETAIN does, match the table with its own filled rows. The
-- key does what a reset at FIRST.USUBJID would.
SELECT r.usubjid, r.day, r.weight, k.weight AS carried
FROM stacked r
ROLLING MATCH stacked k ON k.usubjid = r.usubjid AND k.weight IS NOT NULL ROLL day BACK
ORDER BY r.usubjid, r.day;

-- 4. The count in each BY group: RETAIN n; IF FIRST.usubjid THEN n = 0; n + 1;
-- TOTAL is the value that n has at LAST.USUBJID.
SELECT usubjid, day,
       ROW_NUMBER() OVER (PARTITION BY usubjid ORDER BY day) AS n,
       COUNT(*) OVER (PARTITION BY usubjid) AS total
FROM stacked
ORDER BY usubjid, day;
