// expect: MLE
// manifest: memory_limit = 128
public class Hog {
    public static void main(String[] args) {
        long[][] kept = new long[1000][];
        for (int i = 0; i < kept.length; i++) kept[i] = new long[1 << 17];
    }
}
