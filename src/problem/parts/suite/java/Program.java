package grader.suite;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The folder with the sources and classes of the tests and of the student. */
final class Program {
    final Path folder;
    final List<String> teachersClasses = new ArrayList<>();
    final List<String> studentsClasses = new ArrayList<>();
    /** Why code was cut out of the tests, or null if the build is whole. */
    final String lack;
    private final List<String> teachersTypes;
    private final List<String> studentsFiles;

    Program(String folder, String teachersTypes, String studentsFiles) throws IOException {
        this.folder = Paths.get(folder);
        this.teachersTypes = Arrays.asList(teachersTypes.split(":"));
        this.studentsFiles = Arrays.asList(studentsFiles.split(":"));
        addClasses(this.folder.toFile(), "");
        Path reasons = this.folder.resolve("grader/reasons.txt");
        lack = Files.exists(reasons) ? String.join("\n", Files.readAllLines(reasons, StandardCharsets.UTF_8)) : null;
    }

    private void addClasses(File parent, String prefix) {
        File[] files = parent.listFiles();
        Arrays.sort(files);
        for (File file : files) {
            String name = prefix.concat(file.getName());
            if (file.isDirectory()) {
                addClasses(file, name.concat("."));
            } else if (name.endsWith(".class")) {
                String type = name.substring(0, name.lastIndexOf('.'));
                (isTeachers(type) ? teachersClasses : studentsClasses).add(type);
            }
        }
    }

    /** No static initializer runs. */
    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, Program.class.getClassLoader());
    }

    boolean isTeachers(String type) {
        int dollar = type.indexOf('$');
        return teachersTypes.contains(dollar < 0 ? type : type.substring(0, dollar));
    }

    boolean isStudents(StackTraceElement frame) {
        return studentsFiles.contains(sourceOf(frame));
    }

    /** Its path in the folder. */
    static String sourceOf(StackTraceElement frame) {
        String type = frame.getClassName();
        String parent = type.substring(0, type.lastIndexOf('.') + 1).replace('.', '/');
        return parent.concat(String.valueOf(frame.getFileName()));
    }
}
