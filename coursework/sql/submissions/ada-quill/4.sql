update crossings set fare = 2 + fare where minutes >= 61;
select * from crossings;
