-- Sensors report when they like, and not always every value. Put them on a grid of ten seconds.
-- Run: ./rolling-match sql-examples/resample.sql

CREATE TABLE readings (sensor VARCHAR, t TIMESTAMP, celsius DOUBLE PRECISION, state VARCHAR);
INSERT INTO readings VALUES
  ('inlet', '2024-05-01 12:00:00', 20, 'open'), ('inlet', '2024-05-01 12:00:16', 24, NULL),
  ('inlet', '2024-05-01 12:00:18', NULL, 'shut'), ('inlet', '2024-05-01 12:00:32', 32, NULL),
  ('outlet', '2024-05-01 12:00:05', 40, 'open'), ('outlet', '2024-05-01 12:00:25', 30, NULL);

-- INTERPOLATE draws a line between the readings on either side, and CLOSEST looking back gives the
-- last known value. Both pass over NULLs.
SELECT sensor, t, around.celsius, known.state
FROM (SELECT DISTINCT sensor FROM readings) s
CROSS JOIN TIME_GRID((SELECT MIN(t) FROM readings), (SELECT MAX(t) FROM readings), '10 seconds') g
ROLLING MATCH readings around USING (sensor) ROLL t NEAREST MEASURES (INTERPOLATE(celsius) AS celsius)
ROLLING MATCH readings known USING (sensor) ROLL t BACK MEASURES (CLOSEST(state) AS state)
ORDER BY sensor, t;
