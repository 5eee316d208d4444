package grader.suite;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Runs a suite's cases under JUnit 4 and 5, and tells the grader of each. */
public final class Main {
    /** One version of JUnit. Only those that the tests use are compiled. */
    interface Framework {
        /** Runs the wanted cases, or else all that these classes have. */
        void run(Cases cases, List<Class<?>> classes) throws Exception;
    }

    private Main() {
    }

    /** Takes the folder of classes, and lists of the frameworks, the teacher's types and the student's files. */
    public static void main(String[] args) throws Exception {
        Cases cases = new Cases(new Program(args[0], args[2], args[3]));
        List<Framework> frameworks = new ArrayList<>();
        for (String name : args[1].split(":")) {
            Class<?> type = Class.forName("grader.suite.".concat(name));
            frameworks.add((Framework) type.getDeclaredConstructor().newInstance());
        }
        List<Class<?>> classes = new ArrayList<>();
        if (cases.wanted == null) {
            classes = testClasses(cases.program);
        }
        cases.ready();
        try {
            for (Framework framework : frameworks) {
                framework.run(cases, classes);
            }
        } catch (OutOfMemoryError error) {
            // JUnit 5 takes this for beyond repair. The grader starts anew for the other cases.
            System.err.println(error);
            Runtime.getRuntime().halt(1);
        }
        cases.done();
    }

    /** The teacher's classes that can be made by themselves, the static nested ones too. */
    private static List<Class<?>> testClasses(Program program) throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : program.teachersClasses) {
            Class<?> type = Program.load(name);
            boolean isInner = type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers());
            if (!isInner && !type.isAnonymousClass() && !Modifier.isAbstract(type.getModifiers())) {
                classes.add(type);
            }
        }
        return classes;
    }
}
