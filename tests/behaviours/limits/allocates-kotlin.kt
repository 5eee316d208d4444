// expect: MLE
// manifest: memory_limit = 128
fun main() = println(if (List(400) { ByteArray(1 shl 20) }.isEmpty()) "" else "ok")
