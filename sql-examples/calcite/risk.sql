-- The H2 source of model.json. It runs for each connection.
CREATE TABLE IF NOT EXISTS price_caps (symbol VARCHAR(4), since TIMESTAMP(3), cap DECIMAL(6, 2)) AS
VALUES ('ACME', '2024-03-04 09:00:00.000', 50.10),
       ('ACME', '2024-03-04 09:30:00.500', 50.00),
       ('BOLT', '2024-03-04 09:30:05.000', 12.50);
