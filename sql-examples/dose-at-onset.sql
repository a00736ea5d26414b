-- Which dose was each subject on when an adverse event began? The tables are the files data/ae.csv
-- and data/ex.csv.
-- Run: ./rolling-match --files sql-examples/data sql-examples/dose-at-onset.sql

-- DTC_DATE reads SDTM's text dates; 'FIRST' fills a missing day, and DTC_FLAG says that it did.
-- THROUGH counts a dose only while it lasts, and one without an end date is still running.
-- WITH AUDIT says why an event has no dose.
SELECT ae.usubjid, ae.aeterm, DTC_DATE(ae.aestdtc, 'FIRST') AS astdt, DTC_FLAG(ae.aestdtc) AS astdtf,
       ex.exdose AS doseon, ex.match_status
FROM ae
ROLLING MATCH ex USING (usubjid)
  ROLL DTC_DATE(ae.aestdtc, 'FIRST') BACK TO DTC_DATE(ex.exstdtc) THROUGH DTC_DATE(ex.exendtc)
  KEEP UNIQUE
  WITH AUDIT
ORDER BY ae.usubjid, ae.aeseq;
