package grader.suite;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a case failed: the statements of the tests, from the outermost in, and then the student's own lines. */
final class Traceback {
    private static final int MOST_FRAMES = 8;
    private static final int MOST_STATEMENTS = 4;
    private static final int LONGEST_STATEMENT = 800;
    /** A comment, a literal, or any other character but a blank. */
    private static final Pattern TOKEN = Pattern.compile("(?s)(//[^\n]*+|/\\*.*?\\*/)"
        + "|\"\"\"(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+\"\"\"|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|\\S");

    private Traceback() {
    }

    static String of(Throwable error, Program program) {
        List<String> frames = studentsFrames(error, program);
        // An assertion such as assertDoesNotThrow wraps the student's exception.
        if (frames.isEmpty() && error.getCause() != null) {
            frames = studentsFrames(error.getCause(), program);
        }
        return String.join("", statements(error, program)).concat(String.join("", frames));
    }

    private static List<String> studentsFrames(Throwable error, Program program) {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            if (frames.size() < MOST_FRAMES && program.isStudents(frame)) {
                frames.add("  at " + frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName()
                    + ":" + frame.getLineNumber() + ")\n");
            }
        }
        return frames;
    }

    private static Set<String> statements(Throwable error, Program program) {
        Set<String> statements = new LinkedHashSet<>();
        Set<StackTraceElement> seen = new LinkedHashSet<>();
        StackTraceElement[] frames = error.getStackTrace();
        for (int depth = frames.length - 1; depth >= 0 && statements.size() < MOST_STATEMENTS; depth--) {
            StackTraceElement frame = frames[depth];
            if (frame.getLineNumber() > 0 && program.isTeachers(frame.getClassName()) && seen.add(frame)) {
                statements.add(quote(frame, program));
            }
        }
        return statements;
    }

    private static String quote(StackTraceElement frame, Program program) {
        String text;
        try {
            byte[] bytes = Files.readAllBytes(program.folder.resolve(Program.sourceOf(frame)));
            text = new String(bytes, StandardCharsets.UTF_8);
        } catch (IOException unreadable) {
            return "";
        }
        int lineStart = 0;
        for (int line = 1; line < frame.getLineNumber(); line++) {
            lineStart = text.indexOf('\n', lineStart) + 1;
        }
        int lineEnd = text.concat("\n").indexOf('\n', lineStart);
        String statement = statementsAround(text, lineStart, lineEnd);
        String shown = statement.substring(0, Math.min(statement.length(), LONGEST_STATEMENT));
        return "  " + frame.getFileName() + ":\n    " + shown.replaceAll("\r?\n\\s*", "\n        ") + "\n";
    }

    /** A statement may take several lines, and a stack frame names just one of them. */
    private static String statementsAround(String text, int lineStart, int lineEnd) {
        int start = -1;
        int end = -1;
        int depth = 0;
        boolean isOpen = false;
        Matcher token = TOKEN.matcher(text);
        while (token.find() && (isOpen || token.start() < lineEnd)) {
            if (token.group(1) != null) {
                continue;
            }
            if (!isOpen && end <= lineStart) {
                start = token.start();
            }
            end = token.end();
            char first = text.charAt(token.start());
            if (first == '(') {
                depth++;
            } else if (first == ')') {
                depth--;
            }
            isOpen = depth > 0 || ";{}".indexOf(first) < 0;
        }
        return start < 0 ? "" : text.substring(start, end);
    }
}
