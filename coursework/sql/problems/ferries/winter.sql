CREATE TABLE ferries (id INTEGER PRIMARY KEY, name TEXT NOT NULL, seats INTEGER NOT NULL);
CREATE TABLE crossings (
    id INTEGER PRIMARY KEY,
    ferry_id INTEGER NOT NULL REFERENCES ferries,
    island TEXT NOT NULL,
    minutes INTEGER NOT NULL,
    fare REAL NOT NULL
);

-- One ferry has exactly 100 seats, two share a name, and one crossing takes exactly an hour.
INSERT INTO ferries VALUES (1, 'Icicle', 100), (2, 'Walrus', 300), (3, 'Walrus', 99);
INSERT INTO crossings VALUES
    (1, 1, 'Farhaven', 60, 12.00),
    (2, 2, 'Farhaven', 61, 21.40),
    (3, 2, 'Northstack', 180, 33.10),
    (4, 3, 'Northstack', 200, 29.90);
