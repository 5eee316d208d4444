use super::*;

/// The line of the first use, or 0. Further files follow `--- NAME` lines.
fn line_of(forbidden: &str, name: &str, text: &str) -> usize {
    let whole = format!("--- {name}\n{text}");
    let files = whole.split("--- ").skip(1).filter_map(|file| file.split_once('\n'));
    let code: Vec<_> = files
        .map(|(name, text)| Code { name, text, dialect: Dialect::of_file(name, false).unwrap() })
        .collect();
    let forbidden = [Forbidden::new(forbidden).unwrap()];
    let found = find(&forbidden, &code);
    assert_eq!(found.unreadable, [""; 0]);
    found.uses.first().map_or(0, |first| first.line)
}

#[track_caller]
fn check(name: &str, cases: &[(&str, usize, &str)]) {
    let wrong = cases.iter().filter(|(forbidden, line, text)| line_of(forbidden, name, text) != *line);
    assert_eq!(wrong.collect::<Vec<_>>(), Vec::<&(&str, usize, &str)>::new());
}

#[test]
fn in_c() {
    check(
        "a.c",
        &[
            ("goto", 2, "int main() {\nend: goto end; }"),
            (
                "goto",
                0,
                "// goto\n/* goto */ char *s = \"goto\"; int goto_end;\n#if 0\nvoid f() { goto x; }\n#endif",
            ),
            ("goto", 4, "void f() {\n#if 0\n#else\ngoto x;\n#endif\n}"),
            ("goto", 2, "#define FAIL \\\n  goto end\n"),
            ("goto", 0, "#define SAY puts(\"goto\") /* goto */\n#pragma goto\n"),
            ("qsort", 1, "#define S qsort\n"),
            ("qsort", 2, "void qsort();\nint main() { qsort(); }"),
            (
                "qsort",
                0,
                "void qsort(int *a);\nint main() { qsort(0); }\n--- b.c\nvoid qsort(int *a) { qsort(a); }",
            ),
            ("strlen", 0, "static int *strlen(char *s) { return 0; }\nint main() { strlen(0); }"),
            (
                "strlen",
                2,
                "int f(int strlen) { return strlen; } int h(int strlen);\nint g() { return strlen(\"\"); }",
            ),
            ("free", 0, "struct s { int free; };\nint f(struct s *p) { int n = p->free; return n; }"),
            ("free", 2, "struct s { int free; };\nvoid f(struct s *p) { free(p); }"),
            ("<string.h>", 2, "#include <stdio.h>\n#include <string.h>\n"),
            ("string", 0, "#include <string.h>\n"),
            ("float", 1, "float x;"),
        ],
    );
}

#[test]
fn in_cpp() {
    check(
        "a.cpp",
        &[
            ("std::sort", 2, "using namespace std;\nvoid f() { sort(a, b); }"),
            ("std::sort", 1, "using std::sort;"),
            ("std::sort", 2, "namespace s = std;\nvoid f() { s::sort(a, b); }"),
            ("sort", 2, "namespace std {}\nvoid sort(V &v) { std::sort(v.begin(), v.end()); }"),
            ("sort", 1, "void sort(L &list) { list.sort(); }"),
            ("std::sort", 0, "using namespace std; void sort(int *a) {} void f() { sort(0); }"),
            (
                "sort",
                0,
                "class L { void sort(); void f() { sort(); } }; void L::sort() {} void g(L l) { l.sort(); }",
            ),
            ("sort", 0, "namespace my { template <class T> void sort(T &t) {} } void f() { my::sort(1); }"),
            ("map", 0, "void f(int n) { std::vector<int> map(n); map[0] = 1; auto s = R\"(map)\"; }"),
            ("sort", 2, "struct L { void sort() {} };\nint main() { sort(a, a + 2); }"),
            ("sort", 0, "struct L { void sort(); void f(); };\nvoid L::f() { sort(); }"),
            ("std::sort", 2, "void sort(V &v) {\nsort(v.begin(), v.end()); }"),
            ("sort", 0, "void sort(V &v, int n = 0) { sort(v, /* half */ n / 2); sort(v); }"),
            (
                "max",
                0,
                "template <class... T> int max(T... all); int max(int n, ...) { return max(1, 2, 3); }",
            ),
            ("sort", 0, "void f() { auto sort = [](int a, int b) {}; sort(1, 2); }"),
            ("std::map", 1, "std::map<int, int> m;"),
            ("algorithm", 1, "#include <algorithm>\n"),
        ],
    );
}

#[test]
fn in_java() {
    check(
        "A.java",
        &[
            ("java.util.LinkedList", 1, "import java.util.LinkedList;\nclass A {}"),
            ("java.util.LinkedList", 2, "import java.util.*;\nclass A { Object l = new LinkedList<>(); }"),
            ("java.util.LinkedList", 1, "class A { java.util.LinkedList<A> l; }"),
            (
                "java.util.LinkedList",
                0,
                "import java.util.*;\nclass A { List<A> l; String s = \"LinkedList\"; }",
            ),
            (
                "java.util.LinkedList",
                0,
                "import java.util.*;\nclass A { LinkedList l; }\n--- LinkedList.java\nclass LinkedList { LinkedList() {} }",
            ),
            ("java.util.LinkedList", 2, "class LinkedList {\njava.util.LinkedList<A> inner; }"),
            (
                "LinkedList",
                0,
                "import my.LinkedList;\nclass A { LinkedList l; }\n--- my/LinkedList.java\npackage my; public class LinkedList {}",
            ),
            (
                "java.util.Arrays.sort",
                2,
                "import static java.util.Arrays.*;\nclass A { void f(int[] a) { sort(a); } }",
            ),
            (
                "Arrays.sort",
                2,
                "import java.util.Arrays;\nclass A { void sort(int[] a) { Arrays.sort(a); } }",
            ),
            ("sort", 2, "import java.util.*;\nclass A { void sort(int[] a) { Arrays.sort(a); } }"),
            ("sort", 0, "class A { static void sort(int[] a) { sort(a); A.sort(a); } }"),
            (
                "Math.max",
                2,
                "import static java.lang.Math.*;\nclass A { int f(int max) { return max(max, 1); } }",
            ),
            ("max", 0, "record Range(int min, int max) {} class A { int f(Range r) { return r.max(); } }"),
            ("max", 0, "class A { @Size(max = 3) int n; }"),
            ("java.lang.Math.max", 1, "class A { F f = a -> Math.max(a, 1); }"),
        ],
    );
}

#[test]
fn in_python() {
    check(
        "a.py",
        &[
            ("sorted", 2, "# sorted\nprint(sorted(a))"),
            ("sorted", 0, "'''sorted(a)'''\nprint(f'sorted {a}', is_sorted, f(sorted=1))"),
            ("sorted", 1, "print(f'{sorted(a)}')"),
            ("sorted", 0, "def f(): return sorted(a)\ndef sorted(a): return sorted(a[1:])"),
            ("sorted", 1, "sorted = sorted(a)"),
            ("sorted", 1, "b = sorted(a)\nsorted = True"),
            ("sum", 0, "sum = 0\nfor x in a: sum = sum + x\nprint(sum)"),
            ("sum", 4, "def f(a, sum=0):\n  return sum\ndef g(a):\n  return sum(a)"),
            ("sum", 3, "class A:\n  def sum(self):\n    return sum(self.a)"),
            ("sort", 2, "def sort(a):\n  a.sort()"),
            ("sorted", 0, "from b import sorted\nsorted(a)\n--- b.py\ndef sorted(a): pass"),
            ("sorted", 2, "import b\nsorted(b.sorted(a))\n--- b.py\ndef sorted(a): pass"),
            ("os.system", 2, "import os as o\no.system('')"),
            ("os.system", 2, "from os import *\nsystem('')"),
            ("os.system", 1, "from os import (path, system as s)"),
            ("os.system", 0, "import os, platform\nplatform.system()"),
            ("numpy", 1, "import sys, numpy.linalg as l"),
            ("heapq", 1, "from heapq import heappush"),
            ("max", 0, "def f():\n  global max\n  max = 0\ndef g():\n  return max"),
            ("sort", 0, "args = parse()\nif args.sort: pass"),
            ("sort", 4, "class A:\n  def f(self, a):\n    self.sort = True\n    a.sort()"),
            (
                "max",
                0,
                "class A:\n  @property\n  def max(self): pass\n  @max.setter\n  def max(self, n): pass",
            ),
            ("enum", 1, "from enum import Enum"),
            ("while", 1, "while True: pass"),
            ("import", 1, "import sys"),
        ],
    );
}

#[test]
fn in_javascript() {
    check(
        "a.js",
        &[
            ("sort", 2, "// sort\nconst sort = (a) => a.sort();"),
            (
                "sort",
                0,
                "function sort(a) { return sort(a); } const s = `sort`, r = /sort/; module.exports = { sort };",
            ),
            (
                "max",
                0,
                "function f({ max }) { return max; } function g(r) { const { max } = r; return max; }",
            ),
            ("sort", 2, "const options = { sort: true }, a = [];\nif (options.sort) a.sort();"),
            ("eval", 1, "console.log(`${eval(a)}`);"),
            ("fs", 1, "const fs = require('node:fs');"),
            ("fs.readFileSync", 2, "const f = require('fs');\nf.readFileSync(0);"),
            ("fs.readFileSync", 1, "require('fs').readFileSync(0);"),
            ("fs.readFileSync", 1, "import { readFileSync as r } from 'fs';"),
            ("fs.readFileSync", 2, "import * as f from 'fs';\nf.readFileSync(0);"),
            ("Math.max", 1, "const { max: m } = Math;"),
            ("sort", 0, "const { sort } = require('./sort'); sort(a);"),
        ],
    );
}

#[test]
fn in_go() {
    check(
        "a.go",
        &[
            ("sort", 2, "package main\nimport \"sort\""),
            ("sort.Ints", 3, "package main\nimport s \"sort\"\nfunc f() { s.Ints(a) }"),
            ("sort.Ints", 3, "package main\nimport . \"sort\"\nfunc f() { Ints(a) }"),
            ("container/list", 4, "package main\nimport (\n\"fmt\"\n\"container/list\"\n)"),
            ("sort", 0, "package main\nfunc sort(a []int) { s := `sort`; sort(a) }"),
            ("max", 0, "package main\nfunc f() int { n, max := 1, 2; return max + n }"),
            ("max", 0, "package main\ntype R struct { max int }\nvar r = R{max: 1}"),
            ("max", 3, "package main\nvar r = R{max:\nmax(1, 2)}"),
            ("goto", 2, "package main\nfunc f() { a: goto a }"),
        ],
    );
}

#[test]
fn in_rust() {
    check(
        "a.rs",
        &[
            ("unsafe", 2, "/// unsafe\nfn f() { unsafe { g() } }"),
            ("std::collections::HashMap", 1, "use std::{io, collections::{BTreeMap, HashMap as H}};"),
            ("std::collections::HashMap", 2, "use std::collections::*;\nfn f() { HashMap::new(); }"),
            (
                "std::collections::HashMap",
                2,
                "use std::collections::{self};\nfn f(m: collections::HashMap<u8, u8>) {}",
            ),
            ("HashMap", 0, "struct HashMap; impl HashMap { fn new() -> HashMap { HashMap } }"),
            ("sort", 1, "fn sort(a: &mut [u8]) { a.sort(); }"),
            ("max", 1, "fn f() { println!(\"{}\", a.max(b)); }"),
            ("max", 0, "fn f() { let (n, mut max) = (1, 2); println!(\"max {max} {}\", max); }"),
            (
                "sort",
                0,
                "#[cfg(test)]\nmod t { fn f() { a.sort(); } }\n#[test] #[ignore] fn g() { a.sort(); }",
            ),
            ("sort", 3, "#[test]\nfn f() {}\n#[inline] fn g() { a.sort(); }"),
            ("max", 0, "struct R { max: u8 } fn f() -> R { R { max: 1 } }"),
            ("max", 2, "fn f() -> R { R { max:\nmax(1, 2) } }"),
            ("vec!", 1, "fn f() { vec![1]; }"),
        ],
    );
}

#[test]
fn a_method_of_the_programs_own_is_a_doubt_and_a_vast_file_is_not_passed() {
    let forbidden = [Forbidden::new("sort").unwrap()];
    let file = |text| [Code { name: "a.py", text, dialect: Dialect::Python }];
    let found = find(&forbidden, &file("class A:\n  def sort(self): self.items.sort()"));
    assert!(found.uses.is_empty() && found.doubts.contains("sort"));
    let text = "using namespace std; void sort(int *a, int n) { sort(a, a + n); }";
    let found = find(&forbidden, &[Code { name: "a.cpp", text, dialect: Dialect::Cpp }]);
    assert!(found.uses.is_empty() && found.doubts.contains("sort"));
    let vast = "\n".repeat(PARSED_BYTES) + "a.sort()";
    assert_eq!(find(&forbidden, &file(&vast)).unreadable, ["a.py"]);
    assert!(["", "a b", "**", "x[0]", "++"].iter().all(|written| Forbidden::new(written).is_err()));
}

#[test]
fn a_header_counts_under_each_of_its_names() {
    check(
        "a.cpp",
        &[
            ("string.h", 1, "#include <cstring>\n"),
            ("<cmath>", 1, "#include <math.h>\n"),
            ("string.h", 0, "#include <string>\n"),
            ("algorithm", 1, "#include <bits/stdc++.h>\n"),
            ("<vector>", 1, "#include <bits/stdc++.h>\n"),
            ("vector", 0, "#include <bits/stdc++.h>\n// no vector\n"),
        ],
    );
}

#[test]
fn a_module_counts_when_it_is_imported_by_a_literal() {
    check(
        "a.py",
        &[
            ("heapq", 1, "h = __import__('heapq')"),
            ("heapq", 2, "import importlib\nh = importlib.import_module(\"heapq\")"),
            ("heapq.merge", 1, "__import__('heapq').merge([], [])"),
            ("heapq", 0, "print('heapq')"),
        ],
    );
    check(
        "A.java",
        &[(
            "java.util.TreeSet",
            1,
            "class A { Object f() { return Class.forName(\"java.util.TreeSet\"); } }",
        )],
    );
}

#[test]
fn a_variable_hides_a_built_in_only_once_it_is_set() {
    check(
        "a.py",
        &[
            ("max", 1, "def top(a): return max(a)\nmax = top([1])"),
            ("max", 1, "def top(a): return max(a)\nif True:\n  n = top([1])\n  max = n"),
            ("max", 0, "def top(a): return max(a)\nmax = own\ntop([1])"),
            ("max", 0, "def top(max): return max([1])\nmax = top(own)"),
        ],
    );
}

#[test]
fn what_only_types_or_a_run_could_settle_is_a_doubt() {
    for (forbidden, name, text, is_doubt) in [
        ("ArrayList.sort", "A.java", "class A { void f(ArrayList<Long> a) { a.sort(null); } }", true),
        (
            "Arrays.sort",
            "A.java",
            "class A { void f(List<Long> a) { Arrays.asList(); a.sort(null); } }",
            false,
        ),
        ("sorted", "a.py", "print(eval('sorted([2, 1])'))", true),
        ("sort", "a.py", "getattr(items, 'sort')()", true),
        ("sorted", "a.py", "print('sorted')", false),
        ("max", "a.py", "def top(a): return max(a)\ndef main(): return top([1])\nmax = main()", true),
    ] {
        let forbidden = [Forbidden::new(forbidden).unwrap()];
        let found = find(&forbidden, &[Code { name, text, dialect: Dialect::of_file(name, false).unwrap() }]);
        assert_eq!((found.uses.len(), !found.doubts.is_empty()), (0, is_doubt), "{text}");
    }
}

#[test]
fn an_entry_that_could_never_match_is_refused() {
    for written in ["list.sort", "str.split()", "Array.prototype.sort"] {
        assert!(Forbidden::new(written).unwrap_err().0.contains("never match"), "{written}");
    }
    assert!(
        ["dict.fromkeys", "float.h", "list.New", "Arrays.sort"]
            .iter()
            .all(|written| Forbidden::new(written).is_ok())
    );
}
