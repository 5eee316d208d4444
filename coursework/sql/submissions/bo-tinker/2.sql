SELECT name, COUNT(*)
FROM ferries JOIN crossings ON ferry_id = ferries.id
GROUP BY ferries.id
ORDER BY COUNT(*) DESC;
