SELECT name FROM ferries WHERE seats > 100;
