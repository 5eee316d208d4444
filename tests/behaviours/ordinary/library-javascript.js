// expect: AC
const fs = require("fs"), os = require("os"), { execSync } = require("child_process");
const { Worker } = require("worker_threads");
fs.mkdirSync("d");
fs.writeFileSync("d/a", "ok");
fs.copyFileSync("d/a", "b");
fs.cpSync("d", fs.mkdtempSync(os.tmpdir() + "/copy"), { recursive: true, preserveTimestamps: true });
fs.chmodSync("b", 0o600);
fs.utimesSync("b", 5, 5);
os.userInfo(), os.cpus(), require("crypto").randomBytes(8), new Date().toLocaleString("pt-PT");
new Worker("require('worker_threads').parentPort.postMessage(0)", { eval: true })
  .on("message", async () => console.log(String(execSync("cat b")) && (await fs.promises.readFile("b", "utf8"))));
