"""What a folder of headers promises, a line for each thing, as abidw reads it.

The library itself may have no debug information, and would show its private types if it had. So
abidw reads a probe instead: a small object with a pointer to each type of the headers. Signatures
come from the headers' text, since abidw takes two for one if only their typedefs' names differ.
"""

import re
import subprocess
import xml.etree.ElementTree as ElementTree

INCLUDES = "".join(f"#include <umber{part}.h>\n" for part in ("", "-plugin", "-codegen"))

# Their headers say that they may gain fields at their ends, so their sizes are no promise.
GROWING = {"UmberLaunch", "UmberLookup", "UmberMachineBlock", "UmberMachineInstruction",
           "UmberMachineUsage", "UmberOpInfo", "UmberTexelInfo", "UmberTypeInfo"}


def output_of(*command, text_in=None):
    return subprocess.run(command, input=text_in, check=True, stdout=subprocess.PIPE,
                          text=True).stdout


def tighten(type_name):
    return re.sub(r"\b(extern|static|inline) | (?=\*)", "", type_name).strip()


def describe_functions(code):
    for declaration in re.split(r"[;{}]", " ".join(code.split())):
        bare = re.sub(r"__attribute__ ?\(\(([^()]|\([^()]*\))*\)\)", "", declaration)
        if match := re.fullmatch(r"([\w *]+?)\b(umber_\w+) ?\((.*)\) *", bare):
            result, name, parameters = match.groups()
            nameless = re.sub(r"(?<=[\w*]) ?\b\w+(?=[,)\[]|$)", "", parameters)
            if result.strip() not in ("", "return"):
                kind = "inline" if "static inline" in result else "function"
                yield f"{kind} {name}: {tighten(result)} ({tighten(nameless)})"


def write_probe(types, macros):
    numbers = {name: name for name, body in macros.items()
               if re.match(r" (\d|G_MAX|UMBER_SCALAR)", body)
               and not re.fullmatch(r"UMBER_M[A-Z]+_VERSION", name)}
    # Plugins work out the handles of numeric types for themselves.
    numbers["UMBER_NUMERIC_F32_2_3"] = "UMBER_NUMERIC (UMBER_BASE_F32, 2, 3)"
    return "\n".join([
        INCLUDES,
        *(f"{name} *type_{name};" for name in types),
        "enum {", *(f"value_of_{name} = {value}," for name, value in numbers.items()), "} numbers;",
    ])


class Corpus:
    """abidw's XML of the probe."""

    def __init__(self, xml):
        self.root = ElementTree.fromstring(xml)
        self.nodes = {node.get("id"): node for node in self.root.iterfind(".//*[@id]")}

    def type_of(self, node):
        return self.nodes[node.get("type-id")]

    def spell(self, node):
        """By the names of typedefs, which are the same on every machine."""
        match node.tag:
            case "pointer-type-def":
                pointee = self.spell(self.type_of(node))
                return "va_list" if "__va_list_tag" in pointee else pointee + "*"
            case "qualified-type-def":
                return self.spell(self.type_of(node)) + " const" * (node.get("const") == "yes")
            case "array-type-def":
                return self.spell(self.type_of(node)) + "".join(
                    f"[{each.get('length')}]" for each in node.iterfind("subrange"))
            case "function-type":
                parameters = ", ".join(
                    "..." if each.get("is-variadic") else self.spell(self.type_of(each))
                    for each in node.iterfind("parameter"))
                return f"{self.spell(self.type_of(node.find('return')))} ({parameters})"
        return node.get("name")

    def members(self, struct, start=0):
        """Each with its offset in bytes, and those of nameless parts among them."""
        for member in struct.iterfind("data-member"):
            offset = start + int(member.get("layout-offset-in-bits", 0)) // 8
            variable = member.find("var-decl")
            if not variable.get("name"):
                yield from self.members(self.type_of(variable), offset)
            elif variable.get("name") != "padding":
                yield variable.get("name"), self.spell(self.type_of(variable)), offset

    def describe_type(self, name, node):
        if node.tag == "enum-decl":
            for each in node.iterfind("enumerator"):
                yield f"enumerator {name}.{each.get('name')}: {each.get('value')}"
        elif node.tag not in ("class-decl", "union-decl"):
            yield f"typedef {name}: {self.spell(node)}"
        elif node.get("is-declaration-only"):
            yield f"opaque {name}"
        # The class of a final type holds only its parent's, and is of no use outside.
        elif not name.endswith("Class") or len(node) > 1:
            for member, spelling, offset in self.members(node):
                yield f"member {name}.{member}: {spelling} at {offset}"
            if name not in GROWING:
                yield f"size {name}: {int(node.get('size-in-bits')) // 8}"

    def describe(self):
        for variable in self.root.iterfind("abi-instr/var-decl"):
            kind, _, name = variable.get("name").partition("_")
            node = self.type_of(variable)
            if kind == "type":
                yield from self.describe_type(name, self.type_of(self.type_of(node)))
            else:
                for each in node.iterfind("enumerator"):
                    name = each.get("name").removeprefix("value_of_")
                    yield f"constant {name}: {each.get('value')}"


def read(compiler, folder):
    command = [*compiler, f"-I{folder}", *output_of("pkg-config", "--cflags", "gio-2.0").split()]
    text = output_of(*command, "-E", "-dD", "-P", "-xc", "-", text_in=INCLUDES)
    macros = dict(re.findall(r"^#define (UMBER_\w+|umber_\w+)(.*)", text, re.M))
    code = re.sub(r"(?m)^#.*", "", text)
    types = set(re.findall(r"\bUmber[A-Za-z0-9]+\b", code))

    probe = folder / "probe.so"
    output_of(*command, "-g", "-shared", "-nostdlib", "-o", probe, "-xc", "-",
              text_in=write_probe(sorted(types), macros))
    return {*Corpus(output_of("abidw", probe)).describe(), *describe_functions(code),
            *(f"macro {name}" for name in macros)}
