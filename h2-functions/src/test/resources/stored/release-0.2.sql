-- What release-0.2.mv.db holds. H2 2.2.224 ran this with release 0.2. Never write that file again.
RUNSCRIPT FROM 'classpath:rolling-match.sql';
CREATE TABLE readings (t INT, v INT) AS VALUES (1, 10), (2, 30), (6, 20);
CREATE VIEW grid AS SELECT * FROM TIME_GRID(2, 8, 3);
CREATE VIEW measured AS
  SELECT * FROM ROLLING_MATCH('grid', 'readings', '', 't', 'roll_back_limit=2', 'measures=COUNT(*) AS n, MAX(v) AS high');
CREATE VIEW filled AS
  SELECT DTC_DATE('2013', 'LAST', 'M', DATE '2013-07-15') a, DTC_TIMESTAMP('2013-07-15', 'LAST') b;
SHUTDOWN COMPACT;
