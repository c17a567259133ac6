import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** A bot that reads the map, and strikes north or south. */
public class Bot {
    public static void main(String[] args) throws Exception {
        List<String> rows = Files.readAllLines(Path.of("map"));
        System.out.println("ATTACK " + (new Random().nextInt(rows.size()) % 2 == 0 ? "N" : "S"));
    }
}
