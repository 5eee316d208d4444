import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import javax.tools.ToolProvider;

/** Runs javac anew with the arguments on each line of a list, and marks those that draw no error or warning. */
public final class CompileAll {
    private CompileAll() {
    }

    public static void main(String[] args) throws IOException {
        List<String> lines = Files.readAllLines(Paths.get(args[0]));
        for (int number = 0; number < lines.size(); number++) {
            ByteArrayOutputStream said = new ByteArrayOutputStream();
            int status = ToolProvider.getSystemJavaCompiler().run(null, said, said, lines.get(number).split("\t"));
            if (status == 0 && said.size() == 0) {
                Files.createFile(Paths.get(args[1], String.valueOf(number)));
            }
        }
    }
}
