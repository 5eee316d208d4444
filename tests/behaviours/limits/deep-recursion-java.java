// expect: AC
public class Main {
    static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }
    public static void main(String[] args) { System.out.println(depth(1000000) > 0 ? "ok" : "no"); }
}
