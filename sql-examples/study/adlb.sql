CREATE TABLE results AS
SELECT studyid, lb.usubjid, trtsdt, lbseq, lbtestcd AS paramcd, DTC_DATE(lbdtc) AS adt,
       STUDY_DAY(DTC_DATE(lbdtc), trtsdt) AS ady, lbstresn AS aval
FROM sdtm.lb JOIN adsl ON adsl.usubjid = lb.usubjid;

-- The baseline is the last result that is not missing, on or before the day of first dose.
-- Each result also gets the window that its day lies in.
CREATE TABLE based AS
SELECT r.*, avisit, b.aval AS base, CASE WHEN b.lbseq = r.lbseq THEN 'Y' END AS ablfl
FROM results r
ROLLING MATCH results b ON b.usubjid = r.usubjid AND b.paramcd = r.paramcd AND b.aval IS NOT NULL
  ROLL r.trtsdt BACK TO b.adt
  KEEP LAST BY (lbseq)
ROLLING MATCH plan.windows w ROLL r.ady BACK TO w.low THROUGH w.high;

-- Each window chooses the result nearest its target day, and the earlier on a tie. RIGHT keeps the
-- results that none chose.
CREATE TABLE adlb AS
SELECT r.*, CASE WHEN r.ady > 1 THEN r.aval - r.base END AS chg,
       CASE WHEN v.target IS NOT NULL THEN 'Y' END AS anl01fl
FROM (SELECT DISTINCT usubjid, paramcd, w.avisit, target FROM results CROSS JOIN plan.windows w) v
RIGHT ROLLING MATCH based r
  ON r.usubjid = v.usubjid AND r.paramcd = v.paramcd AND r.avisit = v.avisit AND r.aval IS NOT NULL
  ROLL v.target NEAREST TO r.ady PREFER BACK
  KEEP LAST BY (lbseq);

EXPORT (SELECT * FROM adlb ORDER BY usubjid, paramcd, adt) TO @out || '/adlb.xpt'
  LABEL 'Laboratory Analysis Dataset'
  SPEC (SELECT * FROM plan.variables WHERE dataset IN ('ALL', 'ADLB'));
