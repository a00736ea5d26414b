-- A partial date is filled with the first day that it allows, but not before the first dose.
CREATE TABLE events AS
SELECT studyid, ae.usubjid, trtsdt, trtedt, aeseq, aeterm, aesev,
       DTC_DATE(aestdtc, 'FIRST', 'M', trtsdt) AS astdt, DTC_FLAG(aestdtc) AS astdtf
FROM sdtm.ae JOIN adsl ON adsl.usubjid = ae.usubjid;

-- The dose is the one that was running. An event is emergent until 30 days after the last.
CREATE TABLE adae AS
SELECT studyid, usubjid, trtsdt, aeseq, aeterm, aesev, astdt, astdtf,
       STUDY_DAY(astdt, trtsdt) AS astdy, exdose AS doseon,
       CASE WHEN astdt BETWEEN trtsdt AND trtedt + 30 THEN 'Y' END AS trtemfl
FROM events
ROLLING MATCH sdtm.ex USING (usubjid)
  ROLL astdt BACK TO DTC_DATE(exstdtc) THROUGH DTC_DATE(exendtc)
  KEEP UNIQUE;

EXPORT (SELECT * FROM adae ORDER BY usubjid, aeseq) TO @out || '/adae.xpt'
  LABEL 'Adverse Events Analysis Dataset'
  SPEC (SELECT * FROM plan.variables WHERE dataset IN ('ALL', 'ADAE'));
