package grader.suite;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the test methods that JUnit passes over in silence. */
final class Unrun {
    private static final int MOST_NAMED = 5;

    /** A class and a method that JUnit found in it, with a `#` between them. */
    private final Set<String> found = new HashSet<>();

    /** The class may have inherited the method. */
    void found(Class<?> type, String method) {
        if (type != null && found.add(type.getName() + "#" + method)) {
            found(type.getSuperclass(), method);
            for (Class<?> implemented : type.getInterfaces()) {
                found(implemented, method);
            }
        }
    }

    /** What the teacher must mend, or null. */
    String fault(Program program) throws ClassNotFoundException {
        List<String> unrun = new ArrayList<>();
        for (String name : program.teachersClasses) {
            for (Method method : Program.load(name).getDeclaredMethods()) {
                String why = method.isSynthetic() || !isTest(method) ? null : whyNotRun(method);
                if (why != null) {
                    unrun.add("`" + name.replace('$', '.') + "." + method.getName() + "` (" + why + ")");
                }
            }
        }
        if (unrun.isEmpty()) {
            return null;
        }
        Collections.sort(unrun);
        String named = String.join(", ", unrun.subList(0, Math.min(unrun.size(), MOST_NAMED)));
        String more = unrun.size() > MOST_NAMED ? " and " + (unrun.size() - MOST_NAMED) + " more" : "";
        return "JUnit never runs " + named + more + "; mend or remove each";
    }

    private static boolean isTest(Method method) {
        return marksTest(method.getAnnotations(), new HashSet<>());
    }

    /** JUnit 5's annotations for tests are themselves annotated, at some depth, with `Testable`. */
    private static boolean marksTest(Annotation[] annotations, Set<Class<?>> seen) {
        for (Annotation annotation : annotations) {
            Class<?> type = annotation.annotationType();
            boolean isMark = type.getSimpleName().equals("Test") || type.getSimpleName().equals("Testable");
            if (isMark || seen.add(type) && marksTest(type.getAnnotations(), seen)) {
                return true;
            }
        }
        return false;
    }

    private String whyNotRun(Method method) {
        Class<?> type = method.getDeclaringClass();
        if (Modifier.isPrivate(method.getModifiers())) {
            return "it is private";
        }
        if (Modifier.isStatic(method.getModifiers())) {
            return "it is static";
        }
        if (found.contains(type.getName() + "#" + method.getName())) {
            return null;
        }
        if (Modifier.isPrivate(type.getModifiers())) {
            return "its class is private";
        }
        if (Modifier.isAbstract(type.getModifiers())) {
            return "no test class inherits it";
        }
        if (type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers())) {
            return "an inner class needs JUnit 5's @Nested, or must be static";
        }
        if (method.getReturnType() != void.class) {
            return "it returns a value";
        }
        return "it needs @Test imported from org.junit or org.junit.jupiter.api, in a class with one constructor";
    }
}
