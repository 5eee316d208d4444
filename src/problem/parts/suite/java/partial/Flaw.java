package grader.partial;

import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;

/** A place in a source that does not compile. */
final class Flaw {
    private static final Pattern UNKNOWN =
        Pattern.compile("symbol: +(\\w+) (.+)(?:\\n +location: (?:variable \\S+ of type|\\w+) (.+))?");

    final Source source;
    final long line;
    /** The innermost tree at that place. */
    final TreePath path;
    /** Null where javac took another type for one that the program lacks. */
    private final Diagnostic<?> error;

    Flaw(Source source, long line, TreePath path, Diagnostic<?> error) {
        this.source = source;
        this.line = line;
        this.path = path;
        this.error = error;
    }

    static String lacks(String what) {
        return "it lacks what the tests use: " + what;
    }

    static String lacksClass(String name) {
        return lacks("the class `" + name + "`");
    }

    /** The type, method or variable that is named there, if any. */
    String name() {
        return nameIn(named());
    }

    /** javac points at the start of `stack::push`, and not at the method. */
    private Tree named() {
        for (Tree around : path) {
            if (isOfMethodReference() && around instanceof MemberReferenceTree) {
                return around;
            }
        }
        return path.getLeaf();
    }

    /** The parameters of a lambda that can stand for a reference to a missing method, or null for any other flaw. */
    String lambdaParameters() {
        Matcher unknown = UNKNOWN.matcher(isOfMethodReference() ? error.getMessage(Locale.ROOT) : "");
        if (!unknown.find()) {
            return null;
        }
        StringJoiner parameters = new StringJoiner(", ", "(", ")");
        String types = unknown.group(2).replaceFirst(".*?\\(", "");
        int depth = 0;
        for (int at = 0; at < types.length(); at++) {
            char next = types.charAt(at);
            if (next == '<') {
                depth++;
            } else if (next == '>') {
                depth--;
            } else if (at > 0 && depth == 0 && (next == ',' || next == ')')) {
                parameters.add("$" + at);
            }
        }
        return parameters.toString();
    }

    private boolean isOfMethodReference() {
        return hasCode("compiler.err.invalid.mref");
    }

    private static String nameIn(Tree tree) {
        switch (tree.getKind()) {
            case IDENTIFIER:
                return ((IdentifierTree) tree).getName().toString();
            case MEMBER_SELECT:
                return ((MemberSelectTree) tree).getIdentifier().toString();
            case MEMBER_REFERENCE:
                return ((MemberReferenceTree) tree).getName().toString();
            case METHOD_INVOCATION:
                return nameIn(((MethodInvocationTree) tree).getMethodSelect());
            case NEW_CLASS:
                return nameIn(((NewClassTree) tree).getIdentifier());
            case PARAMETERIZED_TYPE:
                return nameIn(((ParameterizedTypeTree) tree).getType());
            default:
                return "";
        }
    }

    /** Whether nothing has the name, or nothing of that name takes the arguments. */
    boolean isOfUnknownName() {
        boolean isUnknown = hasCode("compiler.err.cant.resolve") || hasCode("compiler.err.cant.apply");
        return !name().isEmpty() && (isUnknown || isOfMethodReference());
    }

    /** Whether a cut can cause it, since a statement that throws changes what is reached and thrown. */
    boolean isOfFlow() {
        return hasCode("compiler.err.unreachable.stmt") || hasCode("compiler.err.except.never.thrown.in.try")
            || hasCode("compiler.err.initializer.must.be.able.to.complete.normally");
    }

    boolean lacksAbstractMethod() {
        return hasCode("compiler.err.does.not.override.abstract");
    }

    boolean overridesNothing() {
        return hasCode("compiler.err.method.does.not.override.superclass");
    }

    private boolean hasCode(String code) {
        return error != null && error.getCode().startsWith(code);
    }

    /** What the student is told. It quotes no line, since the tests may be hidden. */
    String reason() {
        if (error == null) {
            return lacksClass(name());
        }
        String message = error.getMessage(Locale.ROOT).replaceAll("\\bjava\\.(lang|util)\\.(?=[A-Z])", "");
        Matcher unknown = UNKNOWN.matcher(message);
        if (!unknown.find() || source.isStudents()) {
            String words = message.replaceAll("\n\\s*", "; ").replaceAll("\\s+", " ");
            return source.getName() + ":" + line + ": error: " + words;
        }
        boolean isMember = named().getKind() != Tree.Kind.IDENTIFIER;
        // To javac, an unknown class before a dot is a variable.
        String kind = !isMember && unknown.group(1).equals("variable") ? "class" : unknown.group(1);
        String place = isMember && unknown.group(3) != null ? " in `" + unknown.group(3) + "`" : "";
        return lacks("the " + kind + " `" + unknown.group(2) + "`" + place);
    }

    /** As javac would print it. */
    String quoted() {
        return error == null ? reason() : error.toString();
    }
}
