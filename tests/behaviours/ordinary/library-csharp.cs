// expect: AC
using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
class Program {
    static int Depth(int n) { return n == 0 ? 0 : 1 + Depth(n - 1); }
    static void Main() {
        string first = Path.GetTempFileName();
        File.WriteAllText(first, "ok");
        File.Copy(first, "b");
        File.SetLastWriteTime("b", DateTime.Now);
        Console.ReadLine();
        var large = System.Numerics.BigInteger.Pow(2, 100);
        if (Depth(300000) > 0 && large > Enumerable.Range(0, 9).Sum()) Console.WriteLine(Task.Run(() => File.ReadAllText("b")).Result);
    }
}
