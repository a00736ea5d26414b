-- Which price cap was in force at each trade? The trades are a CSV file and the caps an H2 table.
-- The model calcite/model.json names both sources, and Calcite runs the statement.
-- Run: ./rolling-match --url jdbc:rollingmatch:calcite:model=sql-examples/calcite/model.json sql-examples/two-sources.sql

-- Calcite reads an unquoted name in upper case, so the file's lower-case names are quoted.
SELECT t."id", t."symbol", t."price", c.cap, t."price" > c.cap AS breach
FROM market."trades" t
ROLLING MATCH risk.price_caps c ON t."symbol" = c.symbol
  ROLL t."time" TO c.since
ORDER BY t."id";
