UPDATE crossings SET fare = fare + 2;
