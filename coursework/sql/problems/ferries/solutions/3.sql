SELECT island, AVG(fare) FROM crossings GROUP BY island;
