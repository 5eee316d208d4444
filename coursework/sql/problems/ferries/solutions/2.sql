SELECT name, COUNT(crossings.id) AS trips
FROM ferries LEFT JOIN crossings ON ferry_id = ferries.id
GROUP BY ferries.id
ORDER BY trips DESC;
