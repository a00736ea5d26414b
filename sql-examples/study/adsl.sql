-- One row for each subject, with the first and last day of treatment. docs/clinical-guide.md has the
-- command that runs this and the two scripts after it.
CREATE TABLE adsl AS
SELECT dm.studyid, dm.usubjid, MIN(DTC_DATE(exstdtc)) AS trtsdt, MAX(DTC_DATE(exendtc)) AS trtedt
FROM sdtm.dm LEFT JOIN sdtm.ex ON ex.usubjid = dm.usubjid
GROUP BY dm.studyid, dm.usubjid;
