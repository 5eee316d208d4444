//! Whether a name is being defined, by the nodes above it. The kinds and fields are those of tree-sitter's grammars.
//!
//! `KIND.FIELD` stands for a child in that field of such a node, and `KIND.` for a child in no field.

use std::ops::Range;

use tree_sitter::Node;

use crate::source::syntax::Dialect;
use crate::text::is_among;

/// What is defined in one of these is known only there.
pub const FUNCTIONS: &str = "arrow_function closure_expression constructor_declaration dictionary_comprehension \
    func_literal function_declaration function_definition function_expression function_item generator_expression \
    generator_function generator_function_declaration lambda lambda_expression list_comprehension method_declaration \
    method_definition method_elem function_signature_item preproc_function_def set_comprehension";
/// What is defined in one of these is a member.
pub const CLASSES: &str = "class_body class_definition enum_body enum_variant_list field_declaration_list impl_item \
    interface_body trait_item";
/// The fields that tell a definition from a use.
const FIELDS: &str =
    "alternative attribute declarator key left name parameter parameters pattern property value";

/// These lie between a name and the node that defines it.
const WRAPPERS: &str = "array_declarator.declarator array_pattern. assignment_pattern.left \
    dictionary_splat_pattern. expression_list. field_pattern.name field_pattern.pattern function_declarator.declarator \
    init_declarator.declarator list_pattern. list_splat_pattern. literal_element. mut_pattern. \
    object_assignment_pattern.left object_pattern. pair_pattern.value parenthesized_declarator. pattern_list. \
    pointer_declarator.declarator ref_pattern. reference_declarator. reference_pattern. rest_pattern. slice_pattern. \
    struct_pattern. structured_binding_declarator. tuple_pattern. tuple_struct_pattern.";
/// So do these, and what is defined is then a member.
const MEMBER_WRAPPERS: &str = "attribute.attribute member_expression.property qualified_identifier.name";
/// The name of one of these is known outside it.
const NAMED: &str = "class_definition function_declaration function_definition function_item \
    function_signature_item generator_function_declaration method_declaration method_definition preproc_function_def";
const DEFINERS: &str = "alias_declaration.name annotation_type_declaration.name arrow_function.parameter \
    as_pattern_target. assignment.left catch_clause.parameter catch_formal_parameter.name class.name \
    class_declaration.name closure_parameters. const_item.name const_spec.name constructor_declaration.name \
    declaration.declarator default_parameter.name enhanced_for_statement.name enum_constant.name \
    enum_declaration.name enum_item.name enum_variant.name enumerator.name field_declaration.declarator \
    field_declaration.name field_definition.property for_expression.pattern for_in_clause.left \
    for_in_statement.left for_range_loop.declarator for_statement.left formal_parameter.name formal_parameters. \
    function_expression.name inferred_parameters. instanceof_expression.name interface_declaration.name \
    lambda_expression.parameters lambda_parameters. let_condition.pattern let_declaration.pattern \
    macro_definition.name match_pattern. mod_item.name named_expression.name namespace_definition.name \
    optional_parameter_declaration.declarator package_clause. parameter.pattern parameter_declaration.declarator \
    parameter_declaration.name parameters. preproc_def.name preproc_params. range_clause.left \
    record_declaration.name resource.name short_var_declaration.left static_item.name struct_item.name \
    trait_item.name type_alias.name type_definition.declarator type_item.name type_parameter_declaration. \
    type_spec.name typed_default_parameter.name typed_parameter. var_spec.name variable_declarator.name \
    variadic_parameter_declaration.name";
const MEMBER_DEFINERS: &str = "method_elem.name pair.key";
/// They define their name only where they have a body.
const TYPES: &str = "class_specifier enum_specifier struct_specifier union_specifier";
/// A Java variable does not hide a method of its name.
const JAVA_VARIABLES: &str = "catch_formal_parameter enhanced_for_statement formal_parameter inferred_parameters \
    instanceof_expression lambda_expression resource variable_declarator";
const PLAIN_VALUES: &str = "array dictionary false float integer list number string true";
/// Labels, and the names before the values in a call, an annotation or a struct, are neither defined nor used.
const LABELS: &str = "element_value_pair.key field_initializer.other goto_statement.other keyed_element.key \
    keyword_argument.name labeled_statement.other";

const ANY_NUMBER: Option<usize> = Some(usize::MAX);

/// A node on the way from the root, with the name of the field that it is in.
pub type Step<'t> = (Node<'t>, &'static str);

pub enum Binding {
    Defines {
        /// The name is known in the innermost function or class that lies above this depth.
        depth: usize,
        is_member: bool,
        not_yet: Range<usize>,
        whole: Range<usize>,
        most_arguments: Option<usize>,
    },
    /// It is neither defined nor used, as in a prototype.
    Mentions,
}

pub fn field_of(name: Option<&str>) -> &'static str {
    name.map_or("", |name| FIELDS.split(' ').find(|known| *known == name).unwrap_or("other"))
}

/// `None` if the name at the end of the path is used.
pub fn of(path: &[Step], text: &str, dialect: Dialect) -> Option<Binding> {
    let place = |depth: usize| format!("{}.{}", path[depth - 1].0.kind(), path[depth].1);
    let mut depth = path.len() - 1;
    let mut is_member = false;
    let is_outermost = |kind: &str| is_among(kind, "package_declaration global_statement");
    if path.iter().rev().take(8).any(|(node, _)| is_outermost(node.kind())) {
        return Some(Binding::Defines {
            depth: 0,
            is_member,
            not_yet: 0..0,
            whole: 0..0,
            most_arguments: ANY_NUMBER,
        });
    }
    while depth > 1 && (is_among(&place(depth), WRAPPERS) || is_among(&place(depth), MEMBER_WRAPPERS)) {
        is_member |= is_among(&place(depth), MEMBER_WRAPPERS);
        depth -= 1;
    }
    let (parent, _) = *path.get(depth.checked_sub(1)?)?;
    let (_, field) = path[depth];
    let kind = parent.kind();
    let place = place(depth);
    let is_function = path[path.len() - 2].0.kind() == "function_declarator";
    // Within a C++ function, `Stack s(size);` reads as a prototype.
    let may_be_object =
        dialect == Dialect::Cpp && depth > 1 && path[depth - 2].0.kind() == "compound_statement";
    let is_prototype = kind == "declaration" && is_function && !may_be_object;
    let is_prototypes_parameter = matches!(dialect, Dialect::C | Dialect::Cpp)
        && kind.ends_with("parameter_declaration")
        && path[..depth]
            .iter()
            .rev()
            .map(|(node, _)| node.kind())
            .find(|kind| !is_part_of_header(kind))
            .is_some_and(|owner| !is_among(owner, "function_definition lambda_expression catch_clause"));
    if is_among(&place, LABELS) || (is_prototype || is_prototypes_parameter) && field == "declarator" {
        return Some(Binding::Mentions);
    }
    let is_own_name = is_among(kind, NAMED) && matches!(field, "name" | "declarator");
    let is_type = is_among(kind, TYPES) && field == "name" && parent.child_by_field_name("body").is_some();
    let is_property = is_member && place == "assignment_expression.left" && dialect == Dialect::JavaScript;
    // A record has a method for each of its components.
    let is_component =
        depth > 2 && path[depth - 3].0.kind() == "record_declaration" && kind == "formal_parameter";
    is_member |= is_among(&place, MEMBER_DEFINERS) || kind == "method_declaration" || is_component;
    let defines = is_own_name
        || is_type
        || is_property
        || is_among(&place, DEFINERS)
        || is_among(&place, MEMBER_DEFINERS);
    // A program may add to the library's namespace, which does not make that its own.
    if !defines || kind == "namespace_definition" && &text[path[depth].0.byte_range()] == "std" {
        return None;
    }
    let value = parent.child_by_field_name("right").or_else(|| parent.child_by_field_name("value"));
    let not_yet = value.filter(|value| kind == "assignment" && value.kind() != "lambda");
    let not_yet = not_yet.map_or(0..0, |value| value.byte_range());
    let most_arguments = match dialect {
        Dialect::Cpp if is_own_name && is_function => parameters_of(path[path.len() - 2].0, text),
        Dialect::Java if is_among(kind, JAVA_VARIABLES) && !is_component => None,
        _ if is_member && value.is_some_and(|value| is_among(value.kind(), PLAIN_VALUES)) => None,
        _ => ANY_NUMBER,
    };
    let depth = if is_own_name { depth - 1 } else { depth };
    Some(Binding::Defines { depth, is_member, not_yet, whole: parent.byte_range(), most_arguments })
}

fn parameters_of(declarator: Node, text: &str) -> Option<usize> {
    let fixed =
        declarator.child_by_field_name("parameters").filter(|list| !text[list.byte_range()].contains("..."));
    fixed.map_or(ANY_NUMBER, |list| Some(list.named_child_count()))
}

/// How many arguments a C++ call gives to the name at the end of the path, or 0 if that is not known.
pub fn arguments_to(path: &[Step]) -> usize {
    let [.., (call, _), _] = path else { return 0 };
    let list = call.child_by_field_name("arguments").filter(|list| !list.has_error());
    list.map_or(0, |list| list.named_children(&mut list.walk()).filter(|node| !node.is_extra()).count())
}

fn is_part_of_header(kind: &str) -> bool {
    kind.ends_with("_declarator") || kind.ends_with("parameter_declaration") || kind == "parameter_list"
}
