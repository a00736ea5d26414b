-- Installs the functions of Rolling Match in the current schema. It is safe to run again.
CREATE ALIAS IF NOT EXISTS ROLLING_MATCH FOR 'org.rollingmatch.h2.Functions.rollingMatch';
CREATE ALIAS IF NOT EXISTS TIME_GRID FOR 'org.rollingmatch.h2.Functions.timeGrid';
CREATE ALIAS IF NOT EXISTS DTC_DATE DETERMINISTIC FOR 'org.rollingmatch.h2.Functions.dtcDate';
CREATE ALIAS IF NOT EXISTS DTC_TIMESTAMP DETERMINISTIC FOR 'org.rollingmatch.h2.Functions.dtcTimestamp';
CREATE ALIAS IF NOT EXISTS DTC_FLAG DETERMINISTIC FOR 'org.rollingmatch.h2.Functions.dtcFlag';
CREATE ALIAS IF NOT EXISTS STUDY_DAY DETERMINISTIC FOR 'org.rollingmatch.h2.Functions.studyDay';
