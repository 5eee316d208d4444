package grader.partial;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javax.tools.SimpleJavaFileObject;

/** A source file that is edited in memory. Every line keeps its number, so stack traces fit the file on disk. */
final class Source extends SimpleJavaFileObject {
    private final String name;
    private final boolean isStudents;
    private final List<Edit> pending = new ArrayList<>();
    private final Map<Long, String> reasonsByLine = new TreeMap<>();
    private String text;
    private boolean isEdited;

    private static final class Edit {
        private final int start;
        private final int end;
        private final String text;

        Edit(int start, int end, String text) {
            this.start = start;
            this.end = end;
            this.text = text;
        }
    }

    Source(String name, boolean isStudents) throws IOException {
        super(Paths.get(name).toUri(), Kind.SOURCE);
        this.name = name;
        this.isStudents = isStudents;
        text = new String(Files.readAllBytes(Paths.get(name)), StandardCharsets.UTF_8);
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public String getCharContent(boolean ignoresErrors) {
        return text;
    }

    @Override
    public boolean isNameCompatible(String type, Kind kind) {
        return kind == Kind.SOURCE && type.equals(stem());
    }

    String stem() {
        return name.substring(name.lastIndexOf('/') + 1, name.length() - Kind.SOURCE.extension.length());
    }

    boolean isStudents() {
        return isStudents;
    }

    boolean isEdited() {
        return isEdited;
    }

    boolean has(String part, int at) {
        return text.startsWith(part, at);
    }

    void noteCut(long line, String reason) {
        reasonsByLine.putIfAbsent(line, reason);
    }

    Optional<String> reasonOfCutNear(long line) {
        return reasonsByLine.keySet().stream()
            .min(Comparator.comparingLong(cut -> Math.abs(cut - line)))
            .map(reasonsByLine::get);
    }

    void replace(int start, int end, String replacement) {
        pending.add(new Edit(start, end, replacement));
    }

    /** Of edits that overlap, only the first and widest is made. */
    void applyEdits() {
        pending.sort(Comparator.<Edit>comparingInt(edit -> edit.start).thenComparingInt(edit -> -edit.end));
        StringBuilder edited = new StringBuilder();
        int done = 0;
        for (Edit edit : pending) {
            if (edit.start >= done) {
                edited.append(text, done, edit.start).append(edit.text);
                edited.append(text.substring(edit.start, edit.end).replaceAll("[^\r\n]", ""));
                done = edit.end;
                isEdited = true;
            }
        }
        text = edited.append(text, done, text.length()).toString();
        pending.clear();
    }
}
