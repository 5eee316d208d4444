SELECT name FROM pets ORDER BY age, name;
