"""For each language, a tree-sitter query whose captures are named for the kind of thing that they define."""

from collections.abc import Callable
from typing import NamedTuple

import tree_sitter_go
import tree_sitter_java
import tree_sitter_python
import tree_sitter_typescript


class Grammar(NamedTuple):
    load: Callable[[], object]
    query: str


_PYTHON = """
(function_definition) @function
(class_definition) @class
((call function: (identifier) @_callee) @call (#any-of? @_callee "path" "re_path"))
"""
_JAVA = """
[(method_declaration) (constructor_declaration)] @function
[(class_declaration) (record_declaration)] @class
[(interface_declaration) (annotation_type_declaration)] @interface
(enum_declaration) @enum
"""
_TYPESCRIPT = """
[(function_declaration) (generator_function_declaration) (function_signature)] @function
[(method_definition) (method_signature) (abstract_method_signature)] @function
(variable_declarator name: (identifier) value: [(arrow_function) (function_expression)]) @function
(public_field_definition value: (arrow_function)) @function
[(class_declaration) (abstract_class_declaration)] @class
(interface_declaration) @interface
(type_alias_declaration) @type
(enum_declaration) @enum
(call_expression function: (member_expression) arguments: (arguments . [(string) (template_string)] (_))) @call
"""
_GO = """
[(function_declaration) (method_declaration) (method_elem)] @function
[(type_spec) (type_alias)] @type
(call_expression function: (selector_expression) arguments: (argument_list . (interpreted_string_literal) (_))) @call
"""

LANGUAGES = {
    suffix: grammar
    for suffixes, grammar in (
        ((".py", ".pyi"), Grammar(tree_sitter_python.language, _PYTHON)),
        ((".java",), Grammar(tree_sitter_java.language, _JAVA)),
        ((".ts", ".mts", ".cts"), Grammar(tree_sitter_typescript.language_typescript, _TYPESCRIPT)),
        ((".tsx", ".js", ".jsx", ".mjs", ".cjs"), Grammar(tree_sitter_typescript.language_tsx, _TYPESCRIPT)),
        ((".go",), Grammar(tree_sitter_go.language, _GO)),
    )
    for suffix in suffixes
}
