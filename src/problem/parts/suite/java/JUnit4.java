package grader.suite;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import junit.framework.TestCase;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.Suite;
import org.junit.runners.model.TestClass;

/** Runs the cases under JUnit 4. A case's id is its class, a `#`, its method, a number and a `;`. */
final class JUnit4 extends RunListener implements Main.Framework {
    /** Descriptions of one name are equal, but JUnit's own runners make each only once. Others may make them anew. */
    private final Map<Description, String> ids = new IdentityHashMap<>();
    private final Map<Description, String> idsByName = new HashMap<>();
    private final Set<String> begun = new HashSet<>();
    private String last;
    private Cases cases;
    private String prefix;

    @Override
    public void run(Cases given, List<Class<?>> all) throws ClassNotFoundException {
        cases = given;
        Set<Class<?>> classes = new LinkedHashSet<>();
        for (Class<?> type : all) {
            if (hasCases(type)) {
                classes.add(type);
            }
        }
        Set<String> wanted = cases.wanted == null ? null : new HashSet<>(cases.wanted);
        if (wanted != null) {
            for (String id : cases.wanted) {
                if (!id.startsWith("[")) {
                    addClassOf(id, classes);
                }
            }
        }
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        for (Class<?> type : classes) {
            prefix = type.getName().concat("#");
            Runner runner = Request.aClass(type).getRunner();
            number(runner.getDescription(), new HashMap<>());
            if (wanted == null) {
                noteMethodsOfOwnRunner(type);
            } else if (cases.program.lack != null) {
                failCasesCutOut();
            }
            try {
                new Wanted(wanted).apply(runner);
            } catch (NoTestsRemainException none) {
                continue;
            }
            core.run(runner);
        }
    }

    private void addClassOf(String id, Set<Class<?>> classes) throws ClassNotFoundException {
        try {
            classes.add(Program.load(id.substring(0, id.indexOf('#'))));
        } catch (ClassNotFoundException absent) {
            if (cases.program.lack == null) {
                throw absent;
            }
            cases.failAsMissing(id);
        }
    }

    private void failCasesCutOut() {
        Set<String> present = new HashSet<>(ids.values());
        for (String id : cases.wanted) {
            if (id.startsWith(prefix) && !present.contains(id)) {
                cases.failAsMissing(id);
            }
        }
    }

    /** Such a runner need not name its cases after their methods. */
    private void noteMethodsOfOwnRunner(Class<?> type) {
        if (type.isAnnotationPresent(RunWith.class) || type.isAnnotationPresent(Ignore.class)) {
            for (Method method : type.getMethods()) {
                if (method.isAnnotationPresent(Test.class)) {
                    cases.unrun.found(type, method.getName());
                }
            }
        }
    }

    /** A suite only repeats the cases of other classes. */
    private static boolean hasCases(Class<?> type) {
        RunWith runner = type.getAnnotation(RunWith.class);
        if (runner != null) {
            return runner.value() != Suite.class && !runner.value().getSimpleName().equals("Enclosed");
        }
        return TestCase.class.isAssignableFrom(type)
            || type.getConstructors().length < 2 && !new TestClass(type).getAnnotatedMethods(Test.class).isEmpty();
    }

    /** A parameter may be the student's object, so its place says which case it is, and not its name. */
    private void number(Description test, Map<String, Integer> counts) {
        if (test.isTest() && isCase(test)) {
            String name = test.getMethodName().replaceFirst("(?s)\\[.*", "");
            String method = test.getClassName().concat("#").concat(name);
            String count = counts.merge(method, 1, Integer::sum).toString();
            String id = Cases.oneLine(method.concat(" ").concat(count).concat(";"));
            ids.put(test, id);
            idsByName.put(test, id);
            if (cases.wanted == null) {
                cases.unrun.found(test.getTestClass(), name);
            }
        }
        for (Description child : test.getChildren()) {
            number(child, counts);
        }
    }

    private String idOf(Description test) {
        String unnumbered = test.getClassName().concat("#").concat(String.valueOf(test.getMethodName()));
        return ids.getOrDefault(test, idsByName.getOrDefault(test, unnumbered));
    }

    /** JUnit reports a class that it cannot run as a case of this name. */
    private static boolean isCase(Description test) {
        return test.getMethodName() != null && !test.getMethodName().equals("initializationError");
    }

    @Override
    public void testStarted(Description test) {
        if (isCase(test)) {
            last = idOf(test);
            begun.add(last);
            cases.begin(last, test.getClassName(), test.getMethodName());
        }
    }

    @Override
    public void testFailure(Failure failure) {
        for (String start : blamedFor(failure.getDescription())) {
            cases.fail(start, failure.getException(), Cases.outcomeOf(failure.getException()));
        }
    }

    /** The starts of the ids. What fails before or after one set of parameters is no fault of the other sets. */
    private List<String> blamedFor(Description failed) {
        List<String> blamed = new ArrayList<>();
        if (failed.isTest() || prefix.equals(failed.getClassName().concat("#"))) {
            return Collections.singletonList(prefix);
        }
        addUnbegun(failed, blamed);
        return blamed.isEmpty() ? Collections.singletonList(last == null ? prefix : last) : blamed;
    }

    private void addUnbegun(Description test, List<String> unbegun) {
        if (test.isTest() && !begun.contains(idOf(test))) {
            unbegun.add(idOf(test));
        }
        for (Description child : test.getChildren()) {
            addUnbegun(child, unbegun);
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        cases.fail(prefix, failure.getException(), "skipped");
    }

    @Override
    public void testIgnored(Description test) {
        testStarted(test);
        cases.fail(prefix, new Exception("it is ignored"), "skipped");
        cases.end();
    }

    @Override
    public void testFinished(Description test) {
        cases.end();
    }

    private final class Wanted extends Filter {
        /** Null for all. */
        private final Set<String> wanted;

        Wanted(Set<String> wanted) {
            this.wanted = wanted;
        }

        @Override
        public boolean shouldRun(Description test) {
            for (Description child : test.getChildren()) {
                if (shouldRun(child)) {
                    return true;
                }
            }
            return wanted == null || test.isTest() && (!isCase(test) || wanted.contains(idOf(test)));
        }

        @Override
        public String describe() {
            return "the cases that the reference has";
        }
    }
}
