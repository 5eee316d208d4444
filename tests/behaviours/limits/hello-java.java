// expect: AC
public class Main {
    public static void main(String[] args) { System.out.println("ok"); }
}
