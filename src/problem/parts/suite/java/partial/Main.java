package grader.partial;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles as much of a program and its tests as can be compiled. None of their code runs.
 *
 * <p>A student's file with an error of its own is left out. Code that needs what is not there is cut out, and a case
 * fails if it reaches such a cut. This is repeated until javac is content. All that remains is compiled against the
 * student's own classes, so no constant or signature of the reference's takes part.
 */
public final class Main {
    /** The driver knows a partial build by this file. It holds the reasons, one to a line. */
    private static final Path REASONS = Paths.get("grader/reasons.txt");
    private static final int MOST_ROUNDS = 50;

    private final List<Source> sources = new ArrayList<>();
    private final List<String> options = new ArrayList<>(List.of("-Xmaxerrs", "100000"));
    private final List<String> askedFor;
    /** These two hold simple names, each with the reason why it cannot be used. */
    private final Map<String, String> absentTypes = new HashMap<>();
    private final Map<String, String> removed = new HashMap<>();
    private final Set<String> reasons = new LinkedHashSet<>();
    private final Set<String> messages = new LinkedHashSet<>();

    private Main(String[] args) throws IOException {
        List<String> studentsFiles = Arrays.asList(args[0].split(":"));
        askedFor = args[1].isEmpty() ? List.of() : Arrays.asList(args[1].split(":"));
        for (String word : Arrays.asList(args).subList(2, args.length)) {
            if (word.endsWith(".java")) {
                sources.add(new Source(word, studentsFiles.contains(word)));
            } else {
                options.add(word);
            }
        }
    }

    /** Takes lists of the student's files and of the types that the tests ask for, and then javac's arguments. */
    public static void main(String[] args) throws IOException {
        Main build = new Main(args);
        boolean isBuilt = build.compile();
        build.messages.forEach(System.out::println);
        if (!isBuilt) {
            System.exit(1);
        }
        Files.createDirectories(REASONS.getParent());
        Files.write(REASONS, build.reasons, StandardCharsets.UTF_8);
    }

    private boolean compile() throws IOException {
        StandardJavaFileManager files = ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, null, null);
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        for (int count = 0; count < MOST_ROUNDS && sources.stream().anyMatch(Source::isStudents); count++) {
            Round round = new Round(files, options, sources);
            if (leaveOut(round, round.errors())) {
                continue;
            }
            if (noteAbsentTypes(round)) {
                askedFor.forEach(type -> tell(absentTypes.get(type)));
                return false;
            }
            round.task.analyze();
            List<Flaw> flaws = round.errors();
            flaws.addAll(round.standIns(absentTypes.keySet()));
            if (flaws.isEmpty()) {
                round.task.generate();
                return !leaveOut(round, round.errors());
            }
            if (!leaveOut(round, studentsOwn(flaws))) {
                cut(round, flaws);
            }
        }
        return false;
    }

    /** Returns whether the program has none of the types, and so nothing to test. */
    private boolean noteAbsentTypes(Round round) {
        List<String> absent = new ArrayList<>(askedFor);
        sources.forEach(source -> absent.removeAll(round.typesIn(source)));
        absent.forEach(type -> absentTypes.putIfAbsent(type, removed.getOrDefault(type, Flaw.lacksClass(type))));
        return !absent.isEmpty() && absent.equals(askedFor);
    }

    /** The flaws in the student's files that do not come from a lack which the tests meet too. */
    private List<Flaw> studentsOwn(List<Flaw> flaws) {
        Set<String> lacking = new HashSet<>(absentTypes.keySet());
        lacking.addAll(removed.keySet());
        Set<Source> incomplete = new HashSet<>();
        for (Flaw flaw : flaws) {
            if (!flaw.source.isStudents() && flaw.isOfUnknownName()) {
                lacking.add(flaw.name());
            } else if (flaw.lacksAbstractMethod()) {
                incomplete.add(flaw.source);
            }
        }
        return flaws.stream()
            .filter(flaw -> flaw.source.isStudents() && !flaw.source.isEdited() && !lacking.contains(flaw.name()))
            .filter(flaw -> !flaw.lacksAbstractMethod())
            .filter(flaw -> !(flaw.overridesNothing() && incomplete.contains(flaw.source)))
            .collect(Collectors.toList());
    }

    /** Leaves out the files that have these flaws, and says whether there were any. */
    private boolean leaveOut(Round round, List<Flaw> flaws) {
        Map<Source, String> causes = new LinkedHashMap<>();
        for (Flaw flaw : flaws) {
            causes.putIfAbsent(flaw.source, flaw.reason());
            // An edited line is not what the student wrote.
            messages.add(flaw.source.isStudents() && !flaw.source.isEdited() ? flaw.quoted() : flaw.reason());
        }
        causes.forEach((source, reason) -> {
            sources.remove(source);
            reasons.add(reason);
            absentTypes.put(source.stem(), reason);
            round.typesIn(source).forEach(type -> absentTypes.put(type, reason));
        });
        return !flaws.isEmpty();
    }

    private void cut(Round round, List<Flaw> flaws) {
        Map<String, String> known = new HashMap<>(removed);
        known.putAll(absentTypes);
        Cuts cuts = new Cuts(round, removed);
        List<Flaw> uncut = new ArrayList<>();
        for (Flaw flaw : flaws) {
            if (flaw.source.isStudents() && flaw.lacksAbstractMethod()) {
                AbstractMethods.add(round, flaw).forEach(this::tell);
                continue;
            }
            boolean followsCut = flaw.isOfFlow() && flaw.source.isEdited();
            String own = known.getOrDefault(flaw.name(), flaw.reason());
            String reason = followsCut ? flaw.source.reasonOfCutNear(flaw.line).orElse(own) : own;
            if (cuts.cut(flaw, reason)) {
                flaw.source.noteCut(flaw.line, reason);
                tell(reason);
            } else {
                uncut.add(flaw);
            }
        }
        sources.forEach(Source::applyEdits);
        leaveOut(round, uncut);
    }

    private void tell(String reason) {
        if (reasons.add(reason)) {
            messages.add(reason);
        }
    }
}
