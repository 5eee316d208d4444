package grader.suite;

/** What a partial build throws in place of code that needs something which the program lacks. */
public final class Missing extends Error {
    private static final long serialVersionUID = 1;
    private static volatile Missing reached;

    Missing(String reason) {
        super(reason);
    }

    /** It is remembered too, since a test that expects some exception may catch it. */
    public static Missing error(String reason) {
        reached = new Missing(reason);
        return reached;
    }

    /** The last that was made since the last call, or null. */
    static Missing take() {
        Missing last = reached;
        reached = null;
        return last;
    }
}
