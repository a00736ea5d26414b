-- The uses of the SAS macro %rolling_match, written with the clause. Matches chain, so each use is
-- one column. macro-by-function.sql gives the same values with the macro's own options.
-- Run: ./rolling-match sql-examples/macro-by-clause.sql

CREATE TABLE a (id INT, time INT);
INSERT INTO a VALUES (1, -1), (1, 2), (1, 5), (1, 10), (2, 2), (2, 5), (2, 10), (2, 16);

CREATE TABLE b (id INT, time INT, val VARCHAR(1));
INSERT INTO b VALUES
  (1, 4, 'B'), (1, 1, 'A'), (1, 6, 'C'), (1, 10, 'D'),
  (2, 2, 'E'), (2, 5, 'F'), (2, 10, 'G'), (2, 10, 'H');

-- rolltype, and nearest_tie_dir=FORWARD
SELECT a.id, a.time, p.val AS back, q.val AS forward, r.val AS nearest, s.val AS tie_forward
FROM a
ROLLING MATCH b p ON p.id = a.id ROLL a.time BACK TO p.time KEEP FIRST
ROLLING MATCH b q ON q.id = a.id ROLL a.time FORWARD TO q.time KEEP FIRST
ROLLING MATCH b r ON r.id = a.id ROLL a.time NEAREST TO r.time KEEP FIRST
ROLLING MATCH b s ON s.id = a.id ROLL a.time NEAREST TO s.time PREFER FORWARD KEEP FIRST
ORDER BY a.id, a.time;

-- roll_back_limit, both limits, and wh
SELECT a.id, a.time, p.val AS back_3, q.val AS ahead_2, r.val AS without_b
FROM a
ROLLING MATCH b p ON p.id = a.id ROLL a.time BACK TO p.time WITHIN 3 KEEP FIRST
ROLLING MATCH b q ON q.id = a.id ROLL a.time NEAREST TO q.time WITHIN 0 BACK AND 2 FORWARD KEEP FIRST
ROLLING MATCH b r ON r.id = a.id AND r.val <> 'B' ROLL a.time BACK TO r.time KEEP FIRST
ORDER BY a.id, a.time;

-- dupwarn: without KEEP the first stored duplicate wins, and the statement warns.
SELECT a.id, a.time, b.val
FROM a ROLLING MATCH b USING (id) ROLL time BACK
WHERE a.time >= 10
ORDER BY a.id, a.time;
