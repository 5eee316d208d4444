select name, (select count(*) from crossings where ferry_id = f.id)
from ferries f
order by 2 desc, name
