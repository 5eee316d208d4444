select island, sum(fare) / count(*) from crossings group by 1
