SELECT name FROM ferries WHERE NOT seats < 100;
