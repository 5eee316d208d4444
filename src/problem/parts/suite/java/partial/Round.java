package grader.partial;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeKind;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** One attempt to compile the sources as they are now. */
final class Round {
    final JavacTask task;
    final Trees trees;
    final Map<Source, CompilationUnitTree> units = new LinkedHashMap<>();
    private final DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();

    /** Parses the sources. */
    Round(JavaFileManager files, List<String> options, List<Source> sources) throws IOException {
        task = (JavacTask) ToolProvider.getSystemJavaCompiler()
            .getTask(new StringWriter(), files, said, options, null, sources);
        trees = Trees.instance(task);
        for (CompilationUnitTree unit : task.parse()) {
            units.put(sources.get(units.size()), unit);
        }
    }

    /** The simple names of those at its top level. */
    List<String> typesIn(Source source) {
        List<String> names = new ArrayList<>();
        for (Tree type : units.get(source).getTypeDecls()) {
            if (type instanceof ClassTree) {
                names.add(((ClassTree) type).getSimpleName().toString());
            }
        }
        return names;
    }

    /** Those that javac has found so far. */
    List<Flaw> errors() {
        List<Flaw> flaws = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> error : said.getDiagnostics()) {
            if (error.getKind() != Diagnostic.Kind.ERROR) {
                continue;
            }
            if (!(error.getSource() instanceof Source)) {
                throw new IllegalStateException(error.toString());
            }
            Source source = (Source) error.getSource();
            TreePath path = innermost(units.get(source), error.getPosition());
            flaws.add(new Flaw(source, error.getLineNumber(), path, error));
        }
        return flaws;
    }

    /** With `import java.util.*`, tests of a `Stack` that is not there would compile, and test the library's. */
    List<Flaw> standIns(Set<String> absentTypes) {
        List<Flaw> flaws = new ArrayList<>();
        units.forEach((source, unit) -> new TreePathScanner<Void, Void>() {
            @Override
            public Void visitIdentifier(IdentifierTree name, Void none) {
                boolean isAbsent = absentTypes.contains(name.getName().toString());
                if (isAbsent && !source.isStudents() && isLibraryType(getCurrentPath())) {
                    long line = unit.getLineMap().getLineNumber(start(getCurrentPath(), name));
                    flaws.add(new Flaw(source, line, getCurrentPath(), null));
                }
                return null;
            }
        }.scan(unit, null));
        return flaws;
    }

    private boolean isLibraryType(TreePath name) {
        Element element = trees.getElement(name);
        boolean isType = element != null && (element.getKind().isClass() || element.getKind().isInterface());
        boolean isWritten = end(name, name.getLeaf()) >= 0;
        return isType && isWritten && element.asType().getKind() == TypeKind.DECLARED && trees.getTree(element) == null;
    }

    int start(TreePath within, Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(within.getCompilationUnit(), tree);
    }

    /** It is below 0 for a tree that javac made up, such as a default constructor. */
    int end(TreePath within, Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(within.getCompilationUnit(), tree);
    }

    private TreePath innermost(CompilationUnitTree unit, long position) {
        TreePath root = new TreePath(unit);
        List<TreePath> around = new ArrayList<>(List.of(root));
        new TreePathScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void none) {
                int end = tree == null ? -1 : end(root, tree);
                if (end >= 0 && (position < start(root, tree) || position >= end)) {
                    return null;
                }
                if (end >= 0) {
                    around.add(new TreePath(getCurrentPath(), tree));
                }
                return super.scan(tree, none);
            }
        }.scan(root, null);
        return around.get(around.size() - 1);
    }
}
