-- The large ferries
select name as ferry from ferries where seats > 99 order by name
