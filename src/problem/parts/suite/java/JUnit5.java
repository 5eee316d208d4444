package grader.suite;

import java.util.List;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the cases under JUnit 5. A case's id is the platform's own unique id. */
final class JUnit5 implements Main.Framework, TestExecutionListener {
    private final LauncherConfig config;
    private Cases cases;
    private TestPlan plan;

    /** Other engines and listeners on the class path would take time, or run a case twice. */
    JUnit5() {
        config = LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false)
            .addTestEngines(new org.junit.jupiter.engine.JupiterTestEngine())
            .build();
    }

    @Override
    public void run(Cases given, List<Class<?>> classes) {
        cases = given;
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        for (Class<?> type : classes) {
            request.selectors(DiscoverySelectors.selectClass(type));
        }
        if (cases.wanted != null) {
            for (String id : cases.wanted) {
                if (!id.startsWith("[")) {
                    continue;
                }
                if (cases.program.lack != null && isCutOut(id)) {
                    cases.failAsMissing(id);
                } else {
                    request.selectors(DiscoverySelectors.selectUniqueId(id));
                }
            }
        }
        LauncherFactory.create(config).execute(request.build(), this);
    }

    /** JUnit runs nothing at all if it is asked for one case that is not there. */
    private static boolean isCutOut(String id) {
        Class<?> type = Object.class;
        for (UniqueId.Segment segment : UniqueId.parse(id).getSegments()) {
            String value = segment.getValue();
            if (segment.getType().startsWith("class")) {
                type = ReflectionSupport.tryToLoadClass(value).toOptional().orElse(null);
            } else if (segment.getType().startsWith("nested-class")) {
                type = ReflectionSupport.findNestedClasses(type, nested -> nested.getSimpleName().equals(value))
                    .stream().findFirst().orElse(null);
            } else if (value.endsWith(")")) {
                return !hasMethod(type, value);
            }
            if (type == null) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasMethod(Class<?> type, String signature) {
        int open = signature.indexOf('(');
        String parameters = signature.substring(open + 1, signature.length() - 1);
        try {
            return ReflectionSupport.findMethod(type, signature.substring(0, open), parameters).isPresent();
        } catch (JUnitException unknownParameterType) {
            return false;
        }
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
        if (cases.wanted == null) {
            plan.getRoots().forEach(this::noteMethods);
        }
    }

    private void noteMethods(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        if (source instanceof MethodSource) {
            MethodSource method = (MethodSource) source;
            Class<?> type = ReflectionSupport.tryToLoadClass(classOf(test)).toOptional().orElse(null);
            cases.unrun.found(type, method.getMethodName());
        }
        plan.getChildren(test).forEach(this::noteMethods);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.isTest()) {
            cases.begin(test.getUniqueId(), classOf(test), nameOf(test));
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        executionStarted(test);
        cases.fail(test.getUniqueId(), new Exception(reason), "skipped");
        cases.end();
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            Throwable error = result.getThrowable().orElse(new Exception("it failed"));
            boolean isSkipped = result.getStatus() == TestExecutionResult.Status.ABORTED;
            cases.fail(test.getUniqueId(), error, isSkipped ? "skipped" : Cases.outcomeOf(error));
        }
        cases.end();
    }

    /** The class that is run, which may have inherited the method. */
    private String classOf(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        if (source instanceof ClassSource && test.isContainer()) {
            return ((ClassSource) source).getClassName();
        }
        TestIdentifier parent = plan.getParent(test).orElse(null);
        return parent == null ? "" : classOf(parent);
    }

    /** The method, and the number of each repetition or set of arguments. */
    private static String nameOf(TestIdentifier test) {
        StringBuilder name = new StringBuilder();
        for (UniqueId.Segment segment : UniqueId.parse(test.getUniqueId()).getSegments()) {
            String value = segment.getValue();
            if (value.startsWith("#")) {
                name.append('[').append(value, 1, value.length()).append(']');
            } else if (value.endsWith(")")) {
                name.append(value, 0, value.indexOf('('));
            }
        }
        return name.toString();
    }
}
