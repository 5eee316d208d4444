// expect: AC
import java.io.File
import kotlin.concurrent.thread
fun depth(n: Int): Int = if (n == 0) 0 else 1 + depth(n - 1)
fun main() {
    val first = File.createTempFile("own", null).apply { writeText("ok") }
    thread { first.copyTo(File("b")).setLastModified(5000) }.join()
    if (depth(300000) > 0 && readLine() != null) println(File("b").readText())
}
