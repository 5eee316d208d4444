// expect: AC
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.*;
public class Main {
    public static void main(String[] args) throws Exception {
        Path first = Files.writeString(Files.createTempFile("a", null), "ok"), second = Path.of("b");
        Files.copy(first, second, StandardCopyOption.COPY_ATTRIBUTES);
        Files.setLastModifiedTime(second, FileTime.fromMillis(5000));
        if (!second.toFile().setExecutable(true) || second.toFile().lastModified() != 5000) return;
        try (FileChannel channel = FileChannel.open(second, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            channel.lock();
            channel.map(FileChannel.MapMode.READ_WRITE, 0, 2).force();
        }
        java.time.ZonedDateTime.now(java.time.ZoneId.of("Europe/Lisbon"));
        new java.security.SecureRandom().nextInt();
        if (new ProcessBuilder("true").start().waitFor() != 0 || System.getProperty("user.name").equals("?")) return;
        ExecutorService pool = Executors.newFixedThreadPool(2);
        System.out.println(pool.submit(() -> Files.readString(second)).get());
        pool.shutdown();
    }
}
