-- Which dose was each subject on when an adverse event began? The tables are the files data/ae.csv
-- and data/ex.csv.
-- Run: ./rolling-match --files sql-examples/data sql-examples/dose-at-onset.sql

-- DTC_DATE reads SDTM's text dates; 'FIRST' and 'M' fill a missing day or month, and DTC_FLAG says
-- which. The first dose is the bound: an event that may have begun on treatment is taken to have.
-- THROUGH counts a dose only while it lasts, and one without an end date is still running.
-- WITH AUDIT says why an event has no dose.
SELECT ae.usubjid, ae.aeterm, astdt, astdtf, ex.exdose AS doseon, ex.match_status
FROM (SELECT ae.*, DTC_DATE(aestdtc, 'FIRST', 'M', trtsdt) AS astdt, DTC_FLAG(aestdtc) AS astdtf
      FROM ae
      LEFT JOIN (SELECT usubjid, MIN(DTC_DATE(exstdtc)) AS trtsdt FROM ex GROUP BY usubjid) s ON s.usubjid = ae.usubjid) ae
ROLLING MATCH ex USING (usubjid)
  ROLL astdt BACK TO DTC_DATE(ex.exstdtc) THROUGH DTC_DATE(ex.exendtc)
  KEEP UNIQUE
  WITH AUDIT
ORDER BY ae.usubjid, ae.aeseq;
