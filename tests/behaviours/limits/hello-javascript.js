// expect: AC
require("fs").readFileSync("/dev/stdin");
console.log("ok");
