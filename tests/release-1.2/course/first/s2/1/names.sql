SELECT name FROM pets WHERE age > 2 ORDER BY name;
