use regex_lite::Regex;

use super::*;

fn read<T>(file: &str, text: &str, ask: impl FnOnce(&Source) -> T) -> T {
    ask(&Source::new(&Parser::default(), file, text.into(), file.ends_with(".rb")))
}

#[test]
fn only_live_code_includes_a_file() {
    let text = "/*\n#include \"a.c\"\n*/\n// #include \"b.c\"\n#ifdef LOCAL\n#include \"c.c\"\n#else\n\
                #include \"d.c\" /* kept */\n#endif\nint t[] = {\n  #include \"e.c\"\n};\nchar *s = \"/*\";\n#include \"f.c\"\n/**/";
    for file in ["x.c", "x.cpp", "x.h"] {
        assert_eq!(read(file, text, |source| source.includes().collect::<Vec<_>>().join(" ")), "d.c e.c f.c");
    }
}

#[test]
fn an_entry_point_is_in_no_comment_literal_or_dead_block() {
    let entry = Regex::new(r"\bmain\s*\(").unwrap();
    for (file, text, starts) in [
        ("a.c", "void f() { puts(\"in main()\"); }", false),
        ("a.c", "char q = '\"'; // main()\n#if 0\nint main() {}\n#endif\n", false),
        ("a.cpp", "auto s = R\"(\nint main() {}\n)\";", false),
        ("a.rs", "/* /* nested */ fn main() {} */", false),
        ("a.go", "package p\nvar s = `\nfunc main() {}`\n", false),
        ("a.kt", "// fun main() {}\n", false),
        ("a.rs", "fn f<'a>(x: &'a str) {} fn main() {}", true),
        ("a.c", "int f( { ;;; not C at all\nint main /* none */ () {", true),
    ] {
        assert_eq!(read(file, text, |source| source.has_entry_point(&entry)), starts, "{text}");
    }
}

#[test]
fn an_import_is_in_no_comment_or_literal() {
    for (file, text) in [
        ("a.py", "\"\"\"\nimport old\n\"\"\"\nx = 1  # import older\nfrom util import go\n"),
        ("a.js", "/*\nrequire('old')\n*/\nconst go = require('./util');\n"),
        ("a.rb", "# require 'old'\nrequire_relative 'util'\n"),
    ] {
        let paths = read(file, text, |source| source.imported_paths());
        assert!(paths[0] == "util" && paths.iter().all(|path| path.starts_with("util")), "{paths:?}");
    }
}

#[test]
fn only_the_top_level_public_type_names_the_file() {
    let source =
        "// public class Old {\nclass A { public class Inner {} char c = '{'; }\npublic final class 火<T> {}";
    assert_eq!(read("A.java", source, |source| source.public_type()).as_deref(), Some("火"));
    assert_eq!(read("A.java", "class A { public static class B {} }", |source| source.public_type()), None);
}

#[test]
fn nesting_deeper_than_the_stack_is_read() {
    let text = format!("int x = {}1{}; // hidden\nint shown;", "(".repeat(50_000), ")".repeat(50_000));
    assert_eq!(
        read("a.c", &text, |source| ["hidden", "shown"].map(|name| source.has_identifier(name))),
        [false, true]
    );
}

#[test]
fn a_python_source_may_state_its_own_encoding() {
    let bytes = encoding_rs::GBK.encode("# coding: gbk\r\nprint('是')\r\n").0;
    let decoded = plain_text(&bytes, "big5".parse().ok());
    assert_eq!((&*decoded.text, decoded.guess), ("# coding: utf-8\nprint('是')\n", None));
}
