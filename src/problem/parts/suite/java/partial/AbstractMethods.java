package grader.partial;

import com.sun.source.tree.ClassTree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Completes a student's class that implements only part of an interface. */
final class AbstractMethods {
    /** An interface may declare these again, but every class has them. */
    private static final Set<String> OF_OBJECT = Set.of("equals(java.lang.Object)", "hashCode()", "toString()");

    private AbstractMethods() {
    }

    /** Gives the flaw's class each abstract method that it lacks, as one that throws. Returns the reasons. */
    static List<String> add(Round round, Flaw flaw) {
        TreePath path = flaw.path;
        while (!(path.getLeaf() instanceof ClassTree)) {
            path = path.getParentPath();
        }
        Elements elements = round.task.getElements();
        TypeElement type = (TypeElement) round.trees.getElement(path);
        List<ExecutableElement> methods = ElementFilter.methodsIn(elements.getAllMembers(type));
        List<String> reasons = new ArrayList<>();
        Set<String> added = new HashSet<>();
        for (ExecutableElement method : methods) {
            boolean isThere = !isAbstract(method) || OF_OBJECT.contains(method.toString())
                || methods.stream().anyMatch(other -> !isAbstract(other) && elements.overrides(other, method, type));
            if (isThere || !added.add(header(round, method, type))) {
                continue;
            }
            String reason = Flaw.lacks("the method `" + method + "` in `" + type.getSimpleName() + "`");
            int brace = round.end(path, path.getLeaf()) - 1;
            String body = "{" + Cuts.throwing(round, reason) + "}";
            flaw.source.replace(brace, brace, "; public " + header(round, method, type) + body);
            reasons.add(reason);
        }
        return reasons;
    }

    private static boolean isAbstract(ExecutableElement method) {
        return method.getModifiers().contains(Modifier.ABSTRACT);
    }

    /** An erased signature overrides any generic one. */
    private static String header(Round round, ExecutableElement method, TypeElement owner) {
        Types types = round.task.getTypes();
        ExecutableType member = (ExecutableType) types.asMemberOf((DeclaredType) owner.asType(), method);
        ExecutableType type = member.getTypeVariables().isEmpty() ? member : (ExecutableType) types.erasure(member);
        StringJoiner header = new StringJoiner(", ", type.getReturnType() + " " + method.getSimpleName() + "(", ")");
        int count = 0;
        for (TypeMirror parameter : type.getParameterTypes()) {
            header.add(parameter + " parameter" + count++);
        }
        return header.toString();
    }
}
