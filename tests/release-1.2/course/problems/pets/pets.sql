CREATE TABLE pets (name TEXT, age INTEGER);
INSERT INTO pets VALUES ('Rex', 5), ('Mog', 2), ('Pip', 5);
