package grader.suite;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;

/**
 * Finds a student's class whose objects equal anything, since those pass every comparison.
 * It tries copies of the classes without their static initializers, so that the cases find the real ones untouched.
 */
final class EqualsProbe extends ClassLoader {
    private final Program program;

    private EqualsProbe(Program program) {
        super(ClassLoader.getSystemClassLoader());
        this.program = program;
    }

    /** The name of such a class, or null. */
    static String find(Program program) {
        EqualsProbe probe = new EqualsProbe(program);
        for (String name : program.studentsClasses) {
            if (probe.equalsAnything(name)) {
                return name;
            }
        }
        return null;
    }

    private boolean equalsAnything(String name) {
        try {
            Class<?> type = Program.load(name);
            Class<?> declaring = type.getMethod("equals", Object.class).getDeclaringClass();
            if (Modifier.isAbstract(type.getModifiers()) || !program.studentsClasses.contains(declaring.getName())) {
                return false;
            }
            return withoutConstructor(loadClass(name)).equals(new Object());
        } catch (ReflectiveOperationException | RuntimeException | LinkageError | AssertionError | StackOverflowError
                | Missing refusal) {
            Missing.take();
            return false;
        }
    }

    private static Object withoutConstructor(Class<?> type) throws ReflectiveOperationException {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        return unsafe.getMethod("allocateInstance", Class.class).invoke(instance.get(null), type);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
        if (!program.studentsClasses.contains(name) && !program.isTeachers(name)) {
            return super.loadClass(name, resolves);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded == null ? findClass(name) : loaded;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            byte[] bytes = Files.readAllBytes(program.folder.resolve(name.replace('.', '/').concat(".class")));
            // The name in the constant pool keeps its length, so the rest of the file stays valid.
            String renamed = new String(bytes, StandardCharsets.ISO_8859_1).replace("<clinit>", "$clinit$");
            return defineClass(name, renamed.getBytes(StandardCharsets.ISO_8859_1), 0, bytes.length);
        } catch (IOException error) {
            throw new ClassNotFoundException(name, error);
        }
    }
}
