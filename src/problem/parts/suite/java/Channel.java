package grader.suite;

import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** The line to the grader. It is no stream that a program prints to, so printing cannot forge a result. */
final class Channel {
    /** Standard input is a socket, and so can be written to. */
    private final FileOutputStream toGrader = new FileOutputStream(FileDescriptor.in);
    private final FileInputStream fromGrader = new FileInputStream(FileDescriptor.in);

    Channel() {
        System.setIn(new ByteArrayInputStream(new byte[0]));
    }

    /** Returns once the grader has taken the figures so far. A value is a text or a truth value. */
    synchronized void tell(String event, Map<String, Object> fields) {
        StringBuilder line = new StringBuilder("{\"event\":");
        quote(event, line);
        for (Map.Entry<String, Object> field : fields.entrySet()) {
            quote(field.getKey(), line.append(','));
            line.append(':');
            if (field.getValue() instanceof String) {
                quote((String) field.getValue(), line);
            } else {
                line.append(field.getValue());
            }
        }
        try {
            toGrader.write(line.append("}\n").toString().getBytes(StandardCharsets.UTF_8));
            fromGrader.read();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static void quote(String text, StringBuilder json) {
        json.append('"');
        for (char c : text.toCharArray()) {
            if (c < ' ' || c == '"' || c == '\\') {
                json.append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
            } else {
                json.append(c);
            }
        }
        json.append('"');
    }
}
