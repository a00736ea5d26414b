-- Each row of A gets the one closest row of B with its ID, in three directions.
-- Run: ./rolling-match sql-examples/quickstart.sql

CREATE TABLE a (id INT, time INT);
INSERT INTO a VALUES (1, -1), (1, 2), (1, 5), (1, 10), (2, 2), (2, 5), (2, 10), (2, 16);

CREATE TABLE b (id INT, time INT, val VARCHAR(1));
INSERT INTO b VALUES
  (1, 4, 'B'), (1, 1, 'A'), (1, 6, 'C'), (1, 10, 'D'),
  (2, 2, 'E'), (2, 5, 'F'), (2, 10, 'G'), (2, 10, 'H');

-- The last row at or before each time. G and H share a time, and KEEP FIRST takes G.
SELECT a.id, a.time, b.time AS b_time, b.val AS back
FROM a ROLLING MATCH b USING (id) ROLL time BACK KEEP FIRST
ORDER BY a.id, a.time;

-- The first row at or after it.
SELECT a.id, a.time, b.time AS b_time, b.val AS forward
FROM a ROLLING MATCH b USING (id) ROLL time FORWARD KEEP FIRST
ORDER BY a.id, a.time;

-- The closest row on either side. At time 5, B and C are equally close, and a tie goes back.
SELECT a.id, a.time, b.time AS b_time, b.val AS nearest
FROM a ROLLING MATCH b USING (id) ROLL time NEAREST KEEP FIRST
ORDER BY a.id, a.time;
