package grader.suite;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which cases to run, and what both versions of JUnit do before and after each. */
final class Cases {
    private static final Path WANTED = Paths.get(".grader/cases");
    private static final int LONGEST_TEXT = 2000;

    /** Null while the reference is run to make the list. */
    final List<String> wanted;
    final Program program;
    final Unrun unrun = new Unrun();

    private final Channel channel = new Channel();
    /** The student's class whose objects equal anything, if there is one. */
    private String alwaysEqual;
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

    Cases(Program program) throws IOException {
        this.program = program;
        wanted = Files.exists(WANTED) ? Files.readAllLines(WANTED, StandardCharsets.UTF_8) : null;
        System.setOut(new Unclosable(System.out));
        System.setErr(new Unclosable(System.err));
    }

    static String oneLine(String id) {
        byte[] bytes = id.replace("\n", "\\n").replace("\r", "\\r").getBytes(StandardCharsets.UTF_8);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    void ready() {
        channel.tell("ready", Collections.<String, Object>emptyMap());
        if (wanted != null) {
            alwaysEqual = EqualsProbe.find(program);
        }
    }

    void done() throws ClassNotFoundException {
        String fault = wanted == null ? unrun.fault(program) : null;
        if (fault != null) {
            channel.tell("unusable", Collections.<String, Object>singletonMap("message", fault));
        }
        channel.tell("done", Collections.<String, Object>emptyMap());
    }

    /** For a case whose method or class a partial build has cut out. */
    void failAsMissing(String id) {
        fail(id, new Missing(program.lack), "syntax");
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

    /** Outside a case, it fails those whose ids start with the prefix, or else the last of them that ran. */
    void fail(String prefix, Throwable error, String outcome) {
        Missing missing = Missing.take();
        Map<String, Object> fields = missing == null ? describe(error, outcome) : describe(missing, "syntax");
        if (!isRunning) {
            fields.put("prefix", oneLine(prefix));
            channel.tell("broken", fields);
        } else if (failure == null) {
            failure = fields;
        }
    }

    void end() {
        if (isRunning) {
            isRunning = false;
            Missing caught = Missing.take();
            if (failure == null && caught != null) {
                failure = describe(caught, "syntax");
            }
            Map<String, Object> fields = failure == null ? passed() : failure;
            fields.put("leaves_threads", Thread.activeCount() > threads);
            channel.tell("end", fields);
        }
    }

    /** Nothing shows which cases call `equals`, so no pass of such a program is sure. */
    private Map<String, Object> passed() {
        Map<String, Object> fields = new HashMap<>();
        fields.put("outcome", alwaysEqual == null ? "passed" : "unsure");
        if (alwaysEqual != null) {
            fields.put("message", "an object of the student's class `" + alwaysEqual + "` says that it is equal to "
                + "anything, so a pass proves nothing; read the code, and pass --confirm-marks or enter a `score`");
        }
        return fields;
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
        if (error instanceof Missing) {
            return "syntax";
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
        fields.put("traceback", Traceback.of(error, program));
        return fields;
    }
}
