//! [`ImportPath`]: what one import brings in, and under which name.

use tree_sitter::Node;

use crate::source::syntax::Dialect;
use crate::source::text::is_name;
use crate::text::is_among;

const KEYWORDS: &str = "crate extern from import namespace pub static use using";

#[derive(Clone, Debug, Default)]
pub struct ImportPath {
    pub path: Vec<String>,
    /// What the file calls it.
    pub name: Option<String>,
    /// All that it holds can be used without a qualifier.
    pub is_wildcard: bool,
    /// An `#include`, whose path is a file's and has no parts that mean anything.
    pub is_header: bool,
    /// It starts from the program's own files.
    pub is_relative: bool,
    pub offset: usize,
}

#[derive(Default)]
pub struct Found {
    pub keyword: &'static str,
    pub paths: Vec<ImportPath>,
    /// The module that the node stands for, if it is an expression.
    pub value: Vec<String>,
}

/// The parts of `java.util.List`, `std::sort`, `math/rand` or `node:fs`.
pub fn segments(path: &str) -> Vec<String> {
    let parts = path.trim_start_matches("node:").split(['.', ':', '/']);
    parts.filter(|part| !part.is_empty()).map(String::from).collect()
}

/// `None` if the node imports nothing.
pub fn of(node: Node, text: &str, dialect: Dialect) -> Option<Found> {
    let quoted = |field| Some(module_in(node.child_by_field_name(field)?, text));
    let (keyword, paths) = match (node.kind(), dialect) {
        ("preproc_include", _) => ("include", vec![ImportPath { is_header: true, ..quoted("path")? }]),
        ("import_spec", _) => {
            let module = quoted("path")?;
            let alias = node.child_by_field_name("name").map(|name| &text[name.byte_range()]);
            let name = alias.map(String::from).or(module.path.last().cloned());
            ("import", vec![ImportPath { name, is_wildcard: alias == Some("."), ..module }])
        }
        ("import_statement" | "export_statement", Dialect::JavaScript) => {
            let module = quoted("source")?;
            let clause = node.named_child(0).filter(|clause| clause.kind().ends_with("clause"));
            ("import", bound(&module, &clause.map(|clause| tokens(clause, text)).unwrap_or_default()))
        }
        ("call_expression", Dialect::JavaScript) => {
            let module = required(node, text)?;
            let value = if module.is_relative { vec!["this".into()] } else { module.path.clone() };
            return Some(Found { keyword: "require", paths: vec![module], value });
        }
        ("call", Dialect::Python) | ("method_invocation", Dialect::Java) => {
            let name = node.child_by_field_name("arguments")?.named_child(0)?;
            let is_literal =
                is_among(name.kind(), "string string_literal") && !text[name.byte_range()].contains('{');
            if !is_among(callee(node, text), "__import__ import_module forName") || !is_literal {
                return None;
            }
            let module = module_in(name, text);
            return Some(Found { keyword: "import", value: module.path.clone(), paths: vec![module] });
        }
        ("variable_declarator", Dialect::JavaScript) => {
            let name = node.child_by_field_name("name")?;
            let value = node.child_by_field_name("value")?;
            // `const { max } = Math` takes members out of an object, just as an import does.
            let is_unpacking = name.kind() == "object_pattern" && value.kind() == "identifier";
            let is_built_in = is_unpacking && text[value.byte_range()].starts_with(char::is_uppercase);
            let module = if is_built_in { module_in(value, text) } else { required(value, text)? };
            ("require", bound(&module, &tokens(name, text)))
        }
        ("import_statement" | "import_from_statement", _) | ("import_declaration", Dialect::Java) => {
            ("import", listed(&tokens(node, text)))
        }
        ("use_declaration" | "extern_crate_declaration", _) => ("use", listed(&tokens(node, text))),
        ("using_declaration" | "namespace_alias_definition", _) => ("using", listed(&tokens(node, text))),
        _ => return None,
    };
    Some(Found { keyword, paths, ..Found::default() })
}

/// The last name of the function that a node calls. It is empty for any other node.
pub fn callee<'a>(call: Node, text: &'a str) -> &'a str {
    let function = call.child_by_field_name("function").or_else(|| call.child_by_field_name("name"));
    function.and_then(|function| text[function.byte_range()].rsplit('.').next()).unwrap_or_default()
}

fn module_in(node: Node, text: &str) -> ImportPath {
    let written = text[node.byte_range()].trim_matches(['"', '\'', '`', '<', '>']);
    ImportPath { path: segments(written), is_relative: written.starts_with('.'), ..ImportPath::default() }
}

/// The module of `require("m")`, `import("m")` or `await import("m")`.
fn required(node: Node, text: &str) -> Option<ImportPath> {
    let call = if node.kind() == "await_expression" { node.named_child(0)? } else { node };
    let function = &text[call.child_by_field_name("function")?.byte_range()];
    let argument = call.child_by_field_name("arguments")?.named_child(0)?;
    (matches!(function, "require" | "import") && argument.kind().ends_with("string"))
        .then(|| module_in(argument, text))
}

fn tokens<'a>(node: Node, text: &'a str) -> Vec<&'a str> {
    let mut pending = vec![node];
    let mut tokens = Vec::new();
    while let Some(node) = pending.pop() {
        if node.child_count() == 0 && !node.kind().ends_with("comment") {
            tokens.push(&text[node.byte_range()]);
        } else if !node.kind().ends_with("comment") {
            pending.extend(node.children(&mut node.walk()).collect::<Vec<_>>().into_iter().rev());
        }
    }
    tokens
}

/// JavaScript's names for a module and its members: `fs`, `* as fs`, `{ a, b as c }` or `{ a, b: c }`.
fn bound(module: &ImportPath, tokens: &[&str]) -> Vec<ImportPath> {
    let mut paths = vec![module.clone()];
    let mut is_member = false;
    let mut previous = "";
    for &token in tokens {
        is_member = token == "{" || is_member && token != "}";
        match paths.last_mut() {
            _ if !is_name(token) || token == "as" => {}
            Some(last) if is_member && matches!(previous, "as" | ":") => last.name = Some(token.into()),
            _ => {
                let path = module.path.iter().cloned().chain(is_member.then(|| token.into())).collect();
                paths.push(ImportPath { path, name: Some(token.into()), ..module.clone() });
            }
        }
        previous = token;
    }
    paths
}

/// The statements of Python, Java, C++ and Rust, which all list paths with `as`, `*` and groups.
fn listed(tokens: &[&str]) -> Vec<ImportPath> {
    const DEEPEST: usize = 32;
    let mut paths = Vec::new();
    let mut groups = vec![ImportPath::default()];
    let mut current = ImportPath::default();
    let mut is_open = false;
    let mut previous = "";
    for &token in tokens.iter().chain(&[";"]) {
        match token {
            "," | "}" | ";" => {
                let name = current.name.take().or(current.path.last().cloned());
                paths.extend(is_open.then_some(ImportPath { name, ..current }));
                groups.truncate((groups.len() - usize::from(token == "}")).max(1));
                current = groups[groups.len() - 1].clone();
                is_open = false;
            }
            "{" | "import" if groups.len() < DEEPEST => groups.push(current.clone()),
            "use" => current = ImportPath::default(),
            // Elsewhere it can be a name, as Python's module is.
            "enum" if previous == "using" => {}
            "*" => {
                current.is_wildcard = true;
                is_open = true;
            }
            "namespace" => current.is_wildcard = previous == "using",
            "=" => current.name = current.path.pop(),
            "." if previous == "from" => current.is_relative = true,
            "crate" | "self" | "super" if current.path.is_empty() && previous != "extern" => {
                current.is_relative = true
            }
            "self" => is_open = true,
            _ if previous == "as" => current.name = Some(token.into()),
            _ if is_name(token)
                && token != "as"
                && !is_among(token, KEYWORDS)
                && current.path.len() < DEEPEST =>
            {
                current.path.push(token.into());
                is_open = true;
            }
            _ => {}
        }
        previous = token;
    }
    paths
}
