// expect: MLE
// manifest: memory_limit = 128
const kept = [];
for (let i = 0; i < 1000; i++) kept.push(new Array(100000).fill(i + 0.5));
