-- Two sensors sample on their own clocks. Put the temperature on the pressure's clock.
-- Run: ./rolling-match sql-examples/sensors.sql

CREATE TABLE pressure (time TIME, bar NUMERIC(3, 1));
INSERT INTO pressure VALUES
  (TIME '12:00:00', 2.0), (TIME '12:00:05', 2.1), (TIME '12:00:10', 2.4), (TIME '12:00:20', 2.2);

CREATE TABLE temperature (time TIME, celsius NUMERIC(3, 1));
INSERT INTO temperature VALUES (TIME '12:00:01', 20.0), (TIME '12:00:09', 24.0), (TIME '12:00:10', 25.0);

-- The nearest reading, if one is within two seconds. Without ON, all rows have one key.
SELECT p.time, p.bar, t.celsius
FROM pressure p
ROLLING MATCH temperature t ROLL time NEAREST WITHIN INTERVAL '2' SECOND
ORDER BY p.time;
