package stress.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The program's classes, as patched by stress/run/languages/java/hosting.py. */
final class Solver {
    private static final String INITIALIZER = "stress$initialize";
    private static final int LOADS_PER_COLLECTION = 1000;

    private final Map<String, byte[]> classes = new HashMap<>();
    private final List<Field> variables = new ArrayList<>();
    private final List<Object> zeros = new ArrayList<>();
    private final List<Method> initializers = new ArrayList<>();
    private final String mainName;
    private final Method reusedMain;
    private int loads;

    /** With no class to restart, each case loads them all anew. */
    Solver(String archive, String main, String restarted)
            throws IOException, ReflectiveOperationException {
        try (InputStream file = new FileInputStream(archive)) {
            ByteBuffer content = ByteBuffer.wrap(file.readAllBytes());
            content.order(ByteOrder.LITTLE_ENDIAN);
            while (content.hasRemaining()) {
                classes.put(new String(blob(content), UTF_8).replace('/', '.'), blob(content));
            }
        }
        mainName = main.replace('/', '.');
        ClassLoader loader = new Loader();
        reusedMain = restarted.isEmpty() ? null : findMain(loader);
        if (reusedMain != null) {
            for (String name : restarted.replace('/', '.').split(",")) {
                learnStatics(loader.loadClass(name));
            }
        }
    }

    /** Returns what the program threw, or null. */
    Throwable run(String[] arguments) throws ReflectiveOperationException {
        try {
            for (Method initializer : initializers) {
                initializer.invoke(null);
            }
        } catch (InvocationTargetException thrown) {
            Throwable cause = thrown.getCause();
            return cause instanceof Error ? cause : new ExceptionInInitializerError(cause);
        }
        try {
            Method main = reusedMain != null ? reusedMain : findMain(new Loader());
            main.invoke(null, (Object) arguments);
            return null;
        } catch (InvocationTargetException thrown) {
            return thrown.getCause();
        } catch (Error thrown) { // by a static initializer, or for want of memory
            return thrown;
        }
    }

    /** Allocates nothing, so it works when the heap is full. */
    void forget() {
        try {
            for (int index = 0; index < variables.size(); index++) {
                variables.get(index).set(null, zeros.get(index));
            }
        } catch (IllegalAccessException error) {
            throw new IllegalStateException(error);
        }
    }

    /** Only a full collection frees old classes, and the JVM would put one off for long. */
    void unloadNowAndThen() {
        if (reusedMain == null && ++loads % LOADS_PER_COLLECTION == 0) {
            System.gc();
        }
    }

    private Method findMain(ClassLoader loader) throws ReflectiveOperationException {
        Method main = loader.loadClass(mainName).getDeclaredMethod("main", String[].class);
        main.setAccessible(true);
        return main;
    }

    private void learnStatics(Class<?> type) {
        for (Field field : type.getDeclaredFields()) {
            int modifiers = field.getModifiers();
            if (Modifier.isStatic(modifiers) && !Modifier.isFinal(modifiers)) {
                field.setAccessible(true);
                variables.add(field);
                zeros.add(Array.get(Array.newInstance(field.getType(), 1), 0));
            }
        }
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(INITIALIZER)) {
                method.setAccessible(true);
                initializers.add(method);
            }
        }
        forget();
    }

    private static byte[] blob(ByteBuffer content) {
        byte[] bytes = new byte[content.getInt()];
        content.get(bytes);
        return bytes;
    }

    private final class Loader extends ClassLoader {
        /** Asks no parent for the program's own classes: a miss there costs an exception. */
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            byte[] content = classes.get(name);
            if (content == null) {
                return Class.forName(name, false, getParent());
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, content, 0, content.length);
        }
    }
}
