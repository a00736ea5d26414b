-- What release-0.1.mv.db holds. H2 2.2.224 ran this with release 0.1. Never write that file again.
RUNSCRIPT FROM 'classpath:rolling-match.sql';
CREATE SCHEMA study;
CREATE TABLE study.events (id INT, dt DATE) AS VALUES (1, DATE '2013-07-20'), (2, DATE '2013-07-01');
CREATE TABLE study.doses (id INT, dt DATE, dose INT) AS VALUES (1, DATE '2013-07-15', 54);
CREATE TABLE study.texts (month_only VARCHAR, year_only VARCHAR, whole VARCHAR) AS VALUES ('2013-07', '2013', '2013-07-15T08:30');
CREATE VIEW dose_at_event AS
  SELECT * FROM ROLLING_MATCH('study.events', 'study.doses', 'id', 'dt', 'roll_back_limit=1 month', 'audit=Y');
CREATE VIEW study.dates AS
  SELECT DTC_DATE(month_only, 'LAST') a, DTC_DATE(year_only, 'LAST', 'M') b, DTC_TIMESTAMP(whole) c,
         DTC_FLAG(month_only) d, STUDY_DAY(DATE '2013-07-20', DTC_DATE(whole)) e
  FROM study.texts;
SET SCHEMA study;
CREATE VIEW unqualified AS SELECT * FROM public.ROLLING_MATCH('events', 'doses', 'id', 'dt');
SHUTDOWN COMPACT;
