UPDATE crossings
SET fare = fare + 2
WHERE minutes > 60;
