package scriptbot;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One of the bot's classes, with its calls of System.exit turned to the host. */
final class ClassFile {
    /** The parts of the library whose state the host can put back, but for HAZARDS. */
    private static final String[] SHAREABLE = {
        "java/lang/", "java/util/", "java/io/", "java/nio/", "java/math/", "java/text/", "java/time/", "java/awt/Point",
        "java/awt/Rectangle", "java/awt/Dimension", "java/awt/geom/", "java/security/SecureRandom",
        "java/security/MessageDigest", "java/security/NoSuchAlgorithmException", "java/security/CodeSource",
        "java/security/ProtectionDomain", "java/net/UR",
    };
    private static final String[] HAZARDS = {
        "java/lang/management/", "java/lang/Process", "java/lang/System.load", "java/lang/System.setSecurityManager",
        "java/lang/Runtime.addShutdownHook", "java/lang/Runtime.exec", "java/lang/Runtime.load",
        "java/lang/ClassLoader.getSystemClassLoader", "java/lang/Thread.setDefault", "java/lang/Thread.setUncaught",
        "java/net/URL.set", "java/lang/ThreadGroup", "java/util/logging/", "java/util/prefs/", "java/util/Locale.setDefault",
        "java/util/TimeZone.setDefault", "java/io/File.deleteOnExit", "java/nio/channels/FileLock",
        "java/nio/channels/FileChannel.lock", "java/nio/channels/FileChannel.tryLock", "java/nio/channels/FileChannel.map",
    };
    private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10, INTERFACE_METHOD = 11;
    /** The bytes of each kind of constant after its tag. A text has its own length. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    final byte[] bytes;
    /** What it uses that the host cannot put back, or null. */
    String hazard;
    /** For each method, the ranges of its code in which an Error would be caught. */
    private final Map<String, List<int[]>> guarded = new HashMap<>();
    private final ByteBuffer in;
    private final int[] offsets;

    ClassFile(byte[] original) {
        in = ByteBuffer.wrap(original);
        in.position(8);
        offsets = new int[next()];
        for (int index = 1; index < offsets.length; index++) {
            offsets[index] = in.position();
            int tag = in.get();
            skip(tag == TEXT ? next() : SIZES[tag]);
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        int poolEnd = in.position();
        for (int offset : offsets) {
            int tag = offset == 0 ? 0 : in.get(offset);
            if (tag == FIELD || tag == METHOD || tag == INTERFACE_METHOD) {
                note(offset);
            }
        }
        skip(6);
        skip(2 * next());
        readMembers();
        readMembers();
        // Two constants are added, which name the host's class.
        byte[] host = Host.class.getName().replace('.', '/').getBytes(StandardCharsets.UTF_8);
        ByteBuffer out = ByteBuffer.allocate(original.length + host.length + 6);
        out.put(original, 0, poolEnd).put((byte) TEXT).putShort((short) host.length).put(host);
        out.put((byte) CLASS).putShort((short) offsets.length).put(original, poolEnd, original.length - poolEnd);
        bytes = out.putShort(8, (short) (offsets.length + 2)).array();
    }

    boolean catchesErrorsAt(String method, int at) {
        for (int[] range : guarded.getOrDefault(method, List.of())) {
            if (range[0] <= at && at < range[1]) {
                return true;
            }
        }
        return false;
    }

    private void note(int reference) {
        String member = nameOf(at(reference + 1)) + "." + nameOf(at(reference + 3));
        boolean isLibrary = startsWithAny(member, new String[] {"java/", "javax/", "jdk/", "sun/", "com/sun/"});
        if (member.equals("java/lang/System.exit")) {
            in.putShort(reference + 1, (short) (offsets.length + 1));
        } else if (isLibrary && (!startsWithAny(member, SHAREABLE) || startsWithAny(member, HAZARDS))) {
            hazard = member.replace('/', '.').replace(".<init>", "");
        }
    }

    private void readMembers() {
        for (int members = next(); members > 0; members--) {
            skip(2);
            String member = text(next()) + text(next());
            for (int attributes = next(); attributes > 0; attributes--) {
                boolean isCode = text(next()).equals("Code");
                int end = in.getInt() + in.position();
                if (isCode) {
                    guarded.put(member, readHandlers());
                }
                in.position(end);
            }
        }
    }

    private List<int[]> readHandlers() {
        skip(4);
        skip(in.getInt());
        List<int[]> ranges = new ArrayList<>();
        for (int handlers = next(); handlers > 0; handlers--) {
            int[] range = {next(), next()};
            skip(2);
            int type = next();
            if (type == 0 || nameOf(type).equals("java/lang/Throwable") || nameOf(type).equals("java/lang/Error")) {
                ranges.add(range);
            }
        }
        return ranges;
    }

    private static boolean startsWithAny(String text, String[] beginnings) {
        for (String beginning : beginnings) {
            if (text.startsWith(beginning)) {
                return true;
            }
        }
        return false;
    }

    /** The name in a constant that is a class, or a name and a type. */
    private String nameOf(int index) {
        return text(at(offsets[index] + 1));
    }

    private String text(int index) {
        return new String(in.array(), offsets[index] + 3, at(offsets[index] + 1), StandardCharsets.UTF_8);
    }

    private int at(int offset) {
        return in.getChar(offset);
    }

    private int next() {
        return in.getChar();
    }

    private void skip(int count) {
        in.position(in.position() + count);
    }
}
