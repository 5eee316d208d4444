package grader.partial;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;

/** Cuts out the least code that holds a flaw. A statement then throws, and a declaration is gone. */
final class Cuts {
    private static final String THROW = "throw grader.suite.Missing.error(";

    private final Round round;
    /** The name of each declaration that is gone, with the reason. Its uses are flaws in the next round. */
    private final Map<String, String> removed;

    Cuts(Round round, Map<String, String> removed) {
        this.round = round;
        this.removed = removed;
    }

    /** The statement that stands for what is missing. */
    static String throwing(Round round, String reason) {
        return THROW + round.task.getElements().getConstantExpression(reason) + ");";
    }

    /** Returns false if nothing less than the whole file holds the flaw. */
    boolean cut(Flaw flaw, String reason) {
        String throwing = throwing(round, reason);
        for (TreePath path = flaw.path; path.getParentPath() != null; path = path.getParentPath()) {
            Tree tree = path.getLeaf();
            Tree parent = path.getParentPath().getLeaf();
            int start = round.start(path, tree);
            int end = round.end(path, tree);
            if (end < 0) {
                continue;
            }
            if (tree.getKind() == Tree.Kind.IMPORT || flaw.overridesNothing() && tree instanceof AnnotationTree) {
                flaw.source.replace(start, end, "");
            } else if (tree.getKind() == Tree.Kind.MEMBER_REFERENCE && flaw.lambdaParameters() != null) {
                // The method may never be called, as when a list is empty.
                flaw.source.replace(start, end, flaw.lambdaParameters() + " -> {" + throwing + "}");
            } else if (parent instanceof MethodTree && ((MethodTree) parent).getThrows().contains(tree)) {
                flaw.source.replace(start, end, "java.lang.Error");
            } else if (parent instanceof ClassTree && tree instanceof BlockTree) {
                flaw.source.replace(start, end, initializer(((BlockTree) tree).isStatic(), throwing));
            } else if (isDeclaration(tree, parent) && !isEnumConstant(path)) {
                remove(flaw.source, path, reason, throwing);
            } else if (flaw.source.has(THROW, start) || flaw.source.has("{" + THROW, start)) {
                continue;
            } else if (tree instanceof BlockTree) {
                flaw.source.replace(start, end, "{" + throwing + "}");
            } else if (parent instanceof BlockTree) {
                // What follows could not be reached, and may need a variable that this statement declares.
                flaw.source.replace(start, round.end(path, parent) - 1, throwing);
            } else if (tree instanceof StatementTree && isBranching(parent)) {
                flaw.source.replace(start, end, throwing);
            } else {
                continue;
            }
            return true;
        }
        return false;
    }

    private static boolean isBranching(Tree tree) {
        return tree.getKind() == Tree.Kind.IF || tree.getKind() == Tree.Kind.CASE;
    }

    private static boolean isDeclaration(Tree tree, Tree parent) {
        return parent instanceof ClassTree && ((ClassTree) parent).getMembers().contains(tree)
            || parent.getKind() == Tree.Kind.COMPILATION_UNIT && tree instanceof ClassTree;
    }

    /** Without one, a loop over the others would check too little. So the whole enum goes. */
    private boolean isEnumConstant(TreePath declaration) {
        Element element = round.trees.getElement(declaration);
        return element != null && element.getKind() == ElementKind.ENUM_CONSTANT;
    }

    /** javac wants an initializer to be able to end. */
    private static String initializer(boolean isStatic, String throwing) {
        return (isStatic ? "static " : "") + "{ if (true) " + throwing + " }";
    }

    private void remove(Source source, TreePath path, String reason, String throwing) {
        Tree tree = path.getLeaf();
        int start = round.start(path, tree);
        int end = round.end(path, tree);
        List<? extends AnnotationTree> annotations = List.of();
        if (tree instanceof ClassTree) {
            removed.putIfAbsent(((ClassTree) tree).getSimpleName().toString(), reason);
        } else if (tree instanceof MethodTree) {
            removed.putIfAbsent(((MethodTree) tree).getName().toString(), reason);
            annotations = ((MethodTree) tree).getModifiers().getAnnotations();
        } else {
            annotations = ((VariableTree) tree).getModifiers().getAnnotations();
            // The fields of `int a, b;` start at the same place.
            for (Tree member : ((ClassTree) path.getParentPath().getLeaf()).getMembers()) {
                if (member instanceof VariableTree && round.start(path, member) == start) {
                    removed.putIfAbsent(((VariableTree) member).getName().toString(), reason);
                    end = Math.max(end, round.end(path, member));
                }
            }
        }
        // Nothing names a set-up method or a rule, so its class's cases would run without it, and might pass.
        boolean isSetUp = annotations.stream().anyMatch(Cuts::marksSetUp);
        source.replace(start, end, isSetUp ? initializer(false, throwing) : "");
    }

    private static boolean marksSetUp(AnnotationTree annotation) {
        String name = annotation.getAnnotationType().toString().replaceFirst(".*\\.", "");
        return name.matches("(Before|After)(|Each|All|Class|Param)|(|Class)Rule|RegisterExtension|Override");
    }
}
