package grader.suite;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which cases to run, and what both versions of JUnit do before and after each. */
final class Cases {
    private static final Path WANTED = Paths.get(".grader/cases");
    private static final int LONGEST_TEXT = 2000;
    private static final int MOST_FRAMES = 8;

    /** Null while the reference is run to make the list. */
    final List<String> wanted;

    private final Channel channel = new Channel();
    private final List<String> ownFiles;
    private boolean isRunning;
    private Map<String, Object> failure;
    private int threads;

    /** A case that closes System.out must not silence the next. */
    private static final class Unclosable extends PrintStream {
        Unclosable(PrintStream stream) {
            super(stream, true);
        }

        @Override
        public void close() {
            flush();
        }
    }

    Cases(List<String> ownFiles) throws IOException {
        this.ownFiles = ownFiles;
        wanted = Files.exists(WANTED) ? Files.readAllLines(WANTED, StandardCharsets.UTF_8) : null;
        System.setOut(new Unclosable(System.out));
        System.setErr(new Unclosable(System.err));
    }

    static String oneLine(String id) {
        byte[] bytes = id.replace("\n", "\\n").replace("\r", "\\r").getBytes(StandardCharsets.UTF_8);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    void tell(String event) {
        channel.tell(event, Collections.<String, Object>emptyMap());
    }

    void begin(String id, String className, String name) {
        int dot = className.lastIndexOf('.');
        Map<String, Object> fields = new HashMap<>();
        fields.put("id", oneLine(id));
        fields.put("file", className.substring(0, Math.max(dot, 0)));
        fields.put("name", className.substring(dot + 1).replace('$', '.').concat(".").concat(name));
        isRunning = true;
        failure = null;
        threads = Thread.activeCount();
        channel.tell("begin", fields);
    }

    /** Outside a case, it fails those whose ids start with the prefix. */
    void fail(String prefix, Throwable error, String outcome) {
        if (!isRunning) {
            Map<String, Object> fields = describe(error, outcome);
            fields.put("prefix", oneLine(prefix));
            channel.tell("broken", fields);
        } else if (failure == null) {
            failure = describe(error, outcome);
        }
    }

    void end() {
        if (isRunning) {
            isRunning = false;
            Map<String, Object> fields = failure == null ? new HashMap<>() : failure;
            fields.putIfAbsent("outcome", "passed");
            fields.put("leaves_threads", Thread.activeCount() > threads);
            channel.tell("end", fields);
        }
    }

    static String outcomeOf(Throwable error) {
        String kind = error.getClass().getName();
        String message = String.valueOf(error.getMessage());
        boolean isTimeout = kind.equals("org.junit.runners.model.TestTimedOutException")
            || kind.equals("java.util.concurrent.TimeoutException") && message.contains(" timed out after ")
            || error instanceof AssertionError && message.contains("execution timed out after ")
            || error instanceof AssertionError && message.contains("execution exceeded timeout of ");
        if (isTimeout) {
            return "timeout";
        }
        if (error instanceof OutOfMemoryError) {
            return "memory";
        }
        return error instanceof AssertionError ? "failed" : "error";
    }

    private Map<String, Object> describe(Throwable thrown, String outcome) {
        boolean isWrapper = thrown instanceof ExceptionInInitializerError && thrown.getCause() != null;
        Throwable error = isWrapper ? thrown.getCause() : thrown;
        boolean isNamed = outcome.equals("error") || outcome.equals("memory") || error.getMessage() == null;
        String message = isNamed ? error.toString() : error.getMessage();
        Map<String, Object> fields = new HashMap<>();
        fields.put("outcome", outcome);
        fields.put("message", message.substring(0, Math.min(message.length(), LONGEST_TEXT)));
        List<String> frames = ownFrames(error);
        // An assertion such as assertDoesNotThrow wraps the student's exception.
        if (frames.isEmpty() && error.getCause() != null) {
            frames = ownFrames(error.getCause());
        }
        fields.put("traceback", String.join("", frames));
        return fields;
    }

    private List<String> ownFrames(Throwable error) {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            String type = frame.getClassName();
            String folder = type.substring(0, type.lastIndexOf('.') + 1).replace('.', '/');
            if (frames.size() < MOST_FRAMES && ownFiles.contains(folder.concat(String.valueOf(frame.getFileName())))) {
                frames.add("  at " + type + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                    + frame.getLineNumber() + ")\n");
            }
        }
        return frames;
    }
}
