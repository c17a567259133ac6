package scriptbot;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.CodeSource;
import java.security.SecureClassLoader;
import java.security.cert.Certificate;
import java.util.HashMap;
import java.util.Map;

/** Defines the classes of the class path anew for one call, so that their statics are fresh. */
final class BotLoader extends SecureClassLoader {
    /** What was found on the class path under each name. Null for the library's classes. */
    private static final Map<String, Found> FOUND = new HashMap<>();

    private static final class Found {
        ClassFile file;
        CodeSource source;
        /** The class file or the jar. */
        File holder;
        long modified;
    }

    BotLoader() {
        super(getSystemClassLoader());
    }

    static ClassFile fileOf(Class<?> type) {
        synchronized (FOUND) {
            Found found = type.getClassLoader() instanceof BotLoader ? FOUND.get(type.getName()) : null;
            return found == null ? null : found.file;
        }
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("java.") || name.equals(Host.class.getName())) {
            return getParent().loadClass(name);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        Found found = find(name);
        if (found == null) {
            return getParent().loadClass(name);
        }
        if (found.file.hazard != null) {
            Host.goCold("it uses " + found.file.hazard);
        }
        return defineClass(name, found.file.bytes, 0, found.file.bytes.length, found.source);
    }

    private static Found find(String name) {
        synchronized (FOUND) {
            Found found = FOUND.get(name);
            if (found == null || found.holder.lastModified() != found.modified) {
                try {
                    found = read(name.replace('.', '/') + ".class");
                } catch (IOException | URISyntaxException | RuntimeException problem) {
                    Host.goCold("its class " + name + " cannot be read");
                    found = null;
                }
                FOUND.put(name, found);
            }
            return found;
        }
    }

    private static Found read(String path) throws IOException, URISyntaxException {
        URL url = getSystemResource(path);
        if (url == null || url.getProtocol().equals("jrt")) {
            return null;
        }
        Found found = new Found();
        boolean isInJar = url.getProtocol().equals("jar");
        found.holder = new File((isInJar ? ((JarURLConnection) url.openConnection()).getJarFileURL() : url).toURI());
        found.modified = found.holder.lastModified();
        File root = found.holder;
        for (int depth = isInJar ? 0 : path.split("/").length; depth > 0; depth--) {
            root = root.getParentFile();
        }
        found.source = new CodeSource(root.toURI().toURL(), (Certificate[]) null);
        try (InputStream stream = url.openStream()) {
            found.file = new ClassFile(stream.readAllBytes());
        }
        return found;
    }
}
