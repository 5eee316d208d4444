// expect: MLE
// manifest: memory_limit = 128
class Program {
    static void Main() {
        var kept = new System.Collections.Generic.List<string>();
        for (int i = 0; i < 200; i++) kept.Add(new string('x', 1 << 20));
        System.Console.WriteLine(kept.Count > 0 ? "ok" : "");
    }
}
