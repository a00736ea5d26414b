-- The uses of the SAS macro %rolling_match, with its own options. The arguments are the left table,
-- the master, the keys and the roll column. Rows come in the left's order.
-- Run: ./rolling-match sql-examples/macro-by-function.sql

CREATE TABLE a (id INT, time INT);
INSERT INTO a VALUES (1, -1), (1, 2), (1, 5), (1, 10), (2, 2), (2, 5), (2, 10), (2, 16);

CREATE TABLE b (id INT, time INT, val VARCHAR(1));
INSERT INTO b VALUES
  (1, 4, 'B'), (1, 1, 'A'), (1, 6, 'C'), (1, 10, 'D'),
  (2, 2, 'E'), (2, 5, 'F'), (2, 10, 'G'), (2, 10, 'H');

-- BACK is the default. G and H share a time: the first stored wins, with a warning.
SELECT * FROM ROLLING_MATCH('A', 'B', 'ID', 'TIME');

SELECT * FROM ROLLING_MATCH('A', 'B', 'ID', 'TIME', 'rolltype=FORWARD', 'var=VAL', 'dupwarn=N');

SELECT * FROM ROLLING_MATCH('A', 'B', 'ID', 'TIME', 'rolltype=NEAREST', 'dupwarn=N');

SELECT * FROM ROLLING_MATCH('A', 'B', 'ID', 'TIME',
  'rolltype=NEAREST', 'nearest_tie_dir=FORWARD', 'dupwarn=N');

SELECT * FROM ROLLING_MATCH('A', 'B', 'ID', 'TIME', 'roll_back_limit=3', 'dupwarn=N');

SELECT * FROM ROLLING_MATCH('A', 'B', 'ID', 'TIME',
  'rolltype=NEAREST', 'roll_back_limit=0', 'roll_forward_limit=2', 'dupwarn=N');

SELECT * FROM ROLLING_MATCH('A', 'B', 'ID', 'TIME', 'wh=VAL <> ''B''', 'dupwarn=N');
