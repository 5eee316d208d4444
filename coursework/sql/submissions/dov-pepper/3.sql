SELECT island, fare FROM crossings;
