CREATE TABLE ferries (id INTEGER PRIMARY KEY, name TEXT NOT NULL, seats INTEGER NOT NULL);
CREATE TABLE crossings (
    id INTEGER PRIMARY KEY,
    ferry_id INTEGER NOT NULL REFERENCES ferries,
    island TEXT NOT NULL,
    minutes INTEGER NOT NULL,
    fare REAL NOT NULL
);

INSERT INTO ferries VALUES (1, 'Puffin', 80), (2, 'Marigold', 240), (3, 'Old Kettle', 120), (4, 'Minnow', 12);
INSERT INTO crossings VALUES
    (1, 1, 'Gull Rock', 25, 4.10),
    (2, 2, 'Farhaven', 95, 18.50),
    (3, 2, 'Gull Rock', 20, 5.20),
    (4, 3, 'Farhaven', 130, 14.00),
    (5, 1, 'Thimble', 40, 6.30),
    (6, 2, 'Thimble', 35, 7.70),
    (7, 3, 'Gull Rock', 30, 3.30);
