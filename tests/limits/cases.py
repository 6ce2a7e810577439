"""A row for each limit of docs/limits.md, and for places where limits multiply."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from .sources import Source, binary, chain, glsl, hlsl, ir, spirv

Wrap = Callable[..., Source]
MIB = 1 << 20


@dataclass(frozen=True)
class Limit:
    name: str
    make: Callable[[int], Source]
    inside: int   # a size that compiles
    past: int     # and one that is refused,
    message: str  # with this in its first error
    is_deep: bool = False  # the passes and the back ends have to recurse as deep


def includes(wrap: Wrap, depth: int, width: int = 1, last: str = "") -> Source:
    files = {f"{i}.h": f'#include "{i + 1}.h"\n' * width for i in range(depth - 1)}
    return wrap("", '#include "0.h"', {**files, f"{depth - 1}.h": last})


def large_input(wrap: Wrap, mib: int) -> Source:
    return wrap("", '#include "0.h"\n' * mib, {"0.h": "//" + " " * (MIB - 3) + "\n"})


def doubling_macros(wrap: Wrap, n: int, text: str) -> Source:
    return wrap(f"M{n}", f"#define M0 {text}\n" + chain("#define M<j> M<i> M<i>\n", n))


def nested_macros(wrap: Wrap, n: int) -> Source:
    return wrap(f"x = M{n};", "#define F(a) a\n#define M0 1\n" + chain("#define M<j> F(M<i>)\n", n))


def structs(wrap: Wrap, n: int, members: str = "a", leaf: str = "float a;") -> Source:
    return wrap(f"S{n} s, t; s = t;",
                f"struct S0 {{ {leaf} }};" + chain(f"struct S<j> {{ S<i> {members}; }};", n))


def calls(n: int, body: str) -> Source:
    return hlsl(f"x = f{n}(x);", "float f0(float x) { return sin(x); }"
                + chain(f"float f<j>(float x) {{ {body} }}", n))


def defaults(n: int, parameters: str) -> Source:
    return hlsl(f"x = f{n}();", "float f0(float a = 1) { return a; }"
                + chain(f"float f<j>({parameters}) {{ return a; }}", n))


def countdown(n: int, value: str) -> Source:
    return hlsl(f"x = A<{n}>::v;", f"template <int N> struct A {{ static const int v = {value}; }};"
                "template <> struct A<0> { static const int v = 1; };")


def branching_templates(depth: int, body: str = "") -> Source:
    return hlsl(f"x = f<{depth}, 1>(x);", f"""
        template <int N, int M> struct A {{
          static const int v = A<N - 1, 2 * M>::v + A<N - 1, 2 * M + 1>::v {body};
        }};
        template <int M> struct A<0, M> {{ static const int v = 1; }};
        template <int N, int M> float f(float x) {{ return A<N, M>::v; }}""")


def overloaded_templates(n: int) -> Source:
    """Past the limit, the innermost argument is wrong too, so that no instance is ever made."""
    return hlsl(f"x = {'f<sizeof(' * n}{'x' if n < 20 else '1'}{')>()' * n};",
                "template <int N> int f() { return N; }"
                "template <int N> int f(int a) { return N; }")


def function_copies(n: int) -> Source:
    """Each level calls the next with one more argument changed, and without."""
    parameters, same = chain("Texture2D a<i>[2]", n, ", "), chain("a<i>", n, ", ")
    changed = [", ".join("q" if k == i else f"a{k}" for k in range(n)) for i in range(n)]
    levels = [f"void f{i + 1}({parameters}) {{ f{i}({same}); f{i}({changed[i]}); }}"
              for i in range(n)]
    return hlsl(f"f{n}({chain('p', n, ', ')});",
                f"Texture2D p[2], q[2]; void f0({parameters}) {{}}" + "".join(levels))


def whole_copies(n: int) -> Source:
    return hlsl("float a[256], b[256]; a[0] = x; b[1] = x;" + "a = b; b = a;" * n + "x = a[1];")


def resource_choices(n: int) -> Source:
    leaves = ".a" * 15
    return replace(hlsl(f"S14 s, t; s{leaves} = o;" + chain("if (o[<i>] > 1) t = s; s = t;", n)
                        + f"x = t{leaves}[0];", "struct S0 { RWStructuredBuffer<float> a; };"
                        + chain("struct S<j> { S<i> a, b; };", 14)), settings={"optimize": False})


def group(n: int) -> Source:
    return Source({"shader.comp.hlsl": f"[numthreads({n}, 1, 1)] void main() {{}}"})


def patches(n_in: int, n_out: int) -> Source:
    return Source({"shader.hlsl": f"""
        struct V {{ float4 p : P; }};
        struct F {{ float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }};
        F factors(OutputPatch<V, {n_out}> made) {{ return (F) made[0].p.x; }}
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
        [outputcontrolpoints({n_out})] [patchconstantfunc("factors")]
        V main(InputPatch<V, {n_in}> given, uint i : SV_OutputControlPointID) {{ return given[i]; }}
    """}, profile="hs_6_0")


def doubled_spelling(n: int, operation: str) -> Source:
    return hlsl("", f"#define G(a) {operation}\n#define F(a) G(a)\n#define NOTHING(a)\n"
                    f"#define DROP(a) NOTHING(a)\nDROP({'F(' * n}x{')' * n})")


def preprocessed_text(mib: int) -> Source:
    return replace(hlsl("M " * mib, "#define M " + "x" * MIB),
                   settings={"frontend": {"name": "hlsl", "preprocess-only": True}})


def padded(source: Source, name: str, mib: int) -> Source:
    """The file ends in spaces. One that will not be read is only as long."""
    text = source.files[name]
    assert isinstance(text, str)
    return replace(source, files=source.files | {
        name: text.ljust(mib * MIB) if mib <= 256 else mib * MIB})


def moved_whole(length: int, n_moves: int, pipeline: str) -> Source:
    """No GLSL block has an array of float3 with a stride of 12."""
    return replace(hlsl(chain("b[i + <j>] = b[i * <j>];", n_moves),
                        f"struct S {{ float3 a[{length}]; }}; RWStructuredBuffer<S> b;"),
                   settings={"extends": pipeline, "frontend": {"name": "hlsl", "layout": "dx"}})


def pixel_inputs(n: int) -> Source:
    return Source({"shader.frag.hlsl": f"float4 main({chain('float a<i> : A<i>', n, ', ')})"
                                       " : SV_Target { return a0; }"})


def library(n: int) -> Source:
    """Each entry has its own copy of what it calls."""
    function = "float f(float x) {" + "x = sin(sin(sin(sin(x))));" * 2500 + "return x; }"
    entry = '[shader("compute")] [numthreads(1, 1, 1)] void e<i>() { o[0] = f(o[1]); }'
    return replace(hlsl("", function + chain(entry, n)), profile="lib_6_6")


def ir_structs(n: int, members: str, leaf: str = "a: f32") -> Source:
    return ir(f"%v: ptr<local, $S{n}> = variable\n%w = load %v",
              f"struct $S0 {{ {leaf}\n}}\n" + chain(f"struct $S<j> {{ {members}\n}}\n", n))


def ir_buffer(n: int) -> Source:
    types = chain("struct $S<j> { a: $S<i> [offset: 0]\n}\n", n)
    return ir("%v = deref_member @b, 0\n%w = deref_member @b, 1\n%l = load %v\nstore %w, %l",
              f"struct $S0 {{ a: f32 [offset: 0]\n}}\n{types}"
              f"block $C {{ a: $S{n} [offset: 0]\nb: $S{n} [offset: 16]\n}}\n"
              "@b: ptr<storage, $C> = variable [set: 0, binding: 1]")


def ir_far_exits(n: int) -> Source:
    """An if that is left from another one gets a scope around it."""
    return ir(chain("if ^a<i> %c {\n%l<i> = load.volatile %p\n%c<i> = flt %l<i>, 2.0\n"
                    "if %c<i> {\nexit ^a<i>\n}\n", n) + "store %p, 1.0\nexit if\n}\n" * n)


def ir_steps(n: int, n_functions: int = 1) -> Source:
    pointer = "ptr<device-address, f32>"
    casts = chain(f"%q<j>: {pointer} = deref_cast %q<i>, 4, 4\n", n)
    functions = [f"func @f{i + 1} (%q0: {pointer}) {{\n{casts}call @f{i}, %q{n}\nreturn\n}}\n"
                 for i in range(n_functions)]
    return ir(f"%q: {pointer} = deref_cast u64(64), 4, 4\ncall @f{n_functions}, %q",
              f"func @f0 (%q: {pointer}) {{\nstore %q, 1.0\nreturn\n}}\n" + "".join(functions))


def spirv_ifs(n: int) -> Source:
    merges = "".join(f"Branch %m{i}; Label %m{i};" for i in reversed(range(n)))
    return spirv(chain("SelectionMerge %m<i> 0; BranchConditional %c %b<i> %m<i>; Label %b<i>;", n)
                 + merges)


def spirv_groups(n: int) -> Source:
    return spirv(before="Decorate %group 24;" * n + "DecorationGroup %group;"
                 + "GroupDecorate %group %c;" * n)


def spirv_null(n: int) -> Source:
    return spirv("Variable %pointer %v 7; Store %v %null",
                 f"Constant %t0 %n {n}; TypeArray %array %t0 %n; ConstantNull %array %null;"
                 "TypePointer %pointer 7 %array")


def extensions(n: int) -> Source:
    files = {f"{i}.json": f'{{"extends": "{i + 1}.json"}}' for i in range(n - 2)}
    return Source({**hlsl("").files, **files, f"{n - 2}.json": '{"backend": "spirv"}'},
                  {"extends": "0.json"})


def groups(n: int) -> Source:
    passes: list[object] = ["dead-code"]
    for _ in range(n):
        passes = [{"when-optimizing": passes}]
    return replace(hlsl(""), settings={"passes": passes})


NESTS = "the code nests more than 400 levels"
HIGH = "more than 1024 operators deep"
REPEATED = "1000000 expressions, statements and declarations"
PARTS = "500000 parts of arrays and structs"
LOWERED = "moved whole have more than 500000 parts"
RELAID = "limit of 262144 parts"
TOO_LARGE = "larger than the limit of 256 MiB"

# These are passed with little work.
SHAPES = [
    Limit("macro parameters", lambda n: hlsl("", f"#define F({chain('a<i>', n, ', ')})"),
          255, 5000, "limit of 255 parameters"),
    Limit("macros in arguments", lambda n: nested_macros(hlsl, n), 250, 5000, "limit of 256"),
    Limit("nesting in #if", lambda n: hlsl("", f"#if {'(' * n}1{')' * n}\n#endif"),
          120, 50_000, "limit of 256"),
    Limit("depth of includes", lambda n: includes(hlsl, n), 200, 300, "limit of 200"),
    Limit("pragmas", lambda n: hlsl("", chain('#pragma dxc diagnostic ignored "-Wa<i>"\n', n)),
          1000, 5000, "limit of 1024"),

    Limit("calls in calls", lambda n: hlsl(f"x = {'sin(' * n}x{')' * n};"), 390, 50_000, NESTS),
    Limit("blocks", lambda n: hlsl("{" * n + "x++;" + "}" * n), 390, 50_000, NESTS),
    Limit("signs", lambda n: hlsl("x = " + "- " * n + "x;"), 390, 50_000, NESTS),
    Limit("namespaces", lambda n: hlsl("", "namespace a {" * n + "}" * n), 195, 50_000, NESTS),
    Limit("else if", lambda n: hlsl(chain("if (i == <i>) x = o[<i>]++;", n, " else ")),
          390, 5000, NESTS, is_deep=True),
    Limit("loops", lambda n: hlsl("do " * n + "x += o[1]++;" + "while (x < o[2]);" * n),
          390, 5000, NESTS, is_deep=True),
    Limit("sum in ifs", lambda n: hlsl("if (x > 1)" * 390 + "x = x" + " + x" * n + ";"),
          1020, 50_000, HIGH),
    Limit("overloaded sum in ifs",
          lambda n: hlsl("S s = { x };" + "if (x > 1)" * 390 + "s = s" + " + s" * n + "; x = s.a;",
                         "struct S { float a; S operator+(S b) { b.a += a; return b; } };"),
          1020, 50_000, HIGH),
    Limit("swizzles", lambda n: hlsl("x = x" + ".x" * n + ";"), 1020, 50_000, HIGH),
    Limit("depth of calls", lambda n: calls(n, "return f<i>(x) + 1;"),
          250, 5000, "calls nest more than 256"),
    Limit("ifs after inlining",
          lambda n: calls(n, "if (o[1]++ > 1)" * 20 + "x = f<i>(x); return x;"),
          25, 250, "more than 512 deep", is_deep=True),
    Limit("depth of a type", lambda n: structs(hlsl, n), 198, 5000, "nests more than 200"),
    Limit("depth of a buffer",
          lambda n: hlsl(f"S{n} s = b[i]; s{'.a[i]' * n}.m[0] += x; b[0] = s; r.Store(0, s);",
                         "struct S0 { float3x3 m; bool z; };"
                         + chain("struct S<j> { S<i> a[1]; };", n)
                         + f"RWStructuredBuffer<S{n}> b; RWByteAddressBuffer r;"),
          98, 300, "nests more than 200", is_deep=True),
    Limit("dimensions", lambda n: hlsl(f"float a{'[1]' * n}; a{'[i]' * n} = x; x = a{'[0]' * n};"),
          199, 300, "nests more than 200", is_deep=True),
    Limit("members", lambda n: structs(hlsl, n, "a, b"), 14, 100, "more than 65536 members"),
    Limit("empty members", lambda n: structs(hlsl, n, "a, b", ""),
          15, 100, "more than 65536 members"),
    Limit("scalars", lambda n: hlsl("", f"static float big[{n}][1024];"),
          4096, 4_000_000, "more than 4194304 components"),
    Limit("resources in a struct", lambda n: hlsl("", f"struct S {{ Texture2D t; }}; S s[{n}];"),
          2000, 2_000_000, "more than 4096"),
    Limit("inputs", pixel_inputs, 1024, 5000, "at most 1024 inputs"),
    Limit("threads in a group", group, 1024, 2_000_000_000, "1 to 1024 threads"),
    Limit("points into a patch", lambda n: patches(n, 3), 32, 500_000, "at most 32 points"),
    Limit("points out of a patch", lambda n: patches(3, n), 32, 500_000, "32 points"),
    Limit("depth of templates", lambda n: countdown(n, "A<N - 1>::v + 1"),
          95, 50_000, "100 instances within one another"),
    Limit("templates completed late",
          lambda n: hlsl(f"T{n} t;", "template <class A> struct P { A a; }; typedef int T0;"
                         + chain("typedef P<T<i> > T<j>;", n)),
          95, 1000, "100 instances within one another"),
    Limit("sums in templates", lambda n: countdown(n, "A<N - 1>::v" + " + 1" * 1000),
          1, 95, "1024 levels of code around an instance"),
    Limit("calls in templates", lambda n: countdown(n, "abs(" * 380 + "A<N - 1>::v" + ")" * 380),
          2, 95, "1024 levels of code around an instance"),
    Limit("defaults in defaults", lambda n: defaults(n, "float a = f<i>()"),
          60, 250, "more than 64 operators deep"),
    Limit("namespaces that use others",
          lambda n: hlsl(f"x = n{n}::a;", "namespace n0 { static float a; }"
                         + chain("namespace n<j> { using namespace n<i>; }", n)),
          1020, 3000, "more than 1024 namespaces"),
    Limit("namespaces that are used twice",
          lambda n: hlsl(f"using namespace n{n}; x = sin(x);", "namespace n0 {}" + chain(
              "namespace a<i> { using namespace n<i>; } namespace b<i> { using namespace n<i>; }"
              "namespace n<j> { using namespace a<i>; using namespace b<i>; }", n)),
          300, 1000, "more than 1024 namespaces"),

    Limit("IR: ifs", lambda n: ir("if %c {\nstore %p, %x\n" * n + "exit if\n}\n" * n),
          510, 50_000, "more than 512 deep", is_deep=True),
    Limit("IR: loops", lambda n: ir("loop {\nstore %p, %x\nif %c {\nexit loop\n}\n" * n
                                    + "continue\n} continuing {\nrepeat\n}\n" * n),
          510, 5000, "more than 512 deep", is_deep=True),
    Limit("IR: ifs after lowering exits", ir_far_exits, 250, 500, "once its exits are lowered",
          is_deep=True),
    Limit("IR: depth of a type", lambda n: ir_structs(n, "a: $S<i>"),
          250, 5000, "more than 512 deep"),
    Limit("IR: depth of a buffer", ir_buffer, 250, 5000, "more than 512 deep", is_deep=True),
    Limit("IR: depth of calls",
          lambda n: ir(f"call @f{n}", "func @f0 () {\nreturn\n}\n"
                       + chain("func @f<j> () {\ncall @f<i>\nreturn\n}\n", n)),
          510, 5000, "calls nest more than 512 deep"),
    Limit("IR: members", lambda n: ir_structs(n, "a: $S<i>\nb: $S<i>"),
          16, 100, "more than 262144 members"),
    Limit("IR: empty structs", lambda n: ir_structs(n, "a: array<$S<i>, 2048>", ""),
          2, 100, "more than 4194304 empty structs"),
    Limit("IR: derefs", ir_steps, 1020, 5000, "more than 1024 derefs"),
    Limit("IR: derefs after inlining", lambda n: ir_steps(500, n), 2, 10, "more than 1024 derefs"),

    Limit("binary: scopes", lambda n: binary("83/2 0/0 " * n + "6/2 0/0 " * n),
          510, 50_000, "more than 512 deep", is_deep=True),
    Limit("binary: depth of a type",
          lambda n: binary(before=f"1/2 0 1/1 {'001 0/1 ' * n} 1 0/0 00 {'1 1/3 0 ' * n} 0"),
          510, 50_000, "more than 512 deep"),

    Limit("SPIR-V: ifs", spirv_ifs, 500, 5000, "more than 500 deep", is_deep=True),
    Limit("SPIR-V: depth of a type", lambda n: spirv(before=chain("TypeStruct %t<j> %t<i>;", n)),
          255, 5000, "more than 255 deep"),
    Limit("SPIR-V: members", lambda n: spirv(before=chain("TypeStruct %t<j> %t<i> %t<i>;", n)),
          16, 100, "more than 262144 members"),
    Limit("SPIR-V: nulls", spirv_null, 1_000_000, 2_000_000_000, "limit of 1048576 operands"),
    Limit("SPIR-V: groups", spirv_groups, 300, 20_000, "limit of 1048576 operands"),
    Limit("SPIR-V: ids", lambda n: spirv(bound=n), 4_194_303, 4_000_000_000, "limit of 4194303"),

    Limit("pipelines that extend others", extensions, 16, 100, "limit of 16"),
    Limit("nesting of JSON", groups, 30, 200, "limit of 64"),
]

# Passing these takes a good part of a second, or glslang.
AMOUNTS = [
    Limit("input", lambda n: large_input(hlsl, n), 63, 5000, "limit of 64 MiB"),
    Limit("inclusions", lambda n: includes(hlsl, n, 2), 16, 100, "limit of 65536 inclusions"),
    Limit("expansion", lambda n: doubling_macros(hlsl, n, ""), 21, 100, "limit of 16777216 tokens"),
    Limit("copied arguments", lambda n: hlsl(f"x = {'F(' * n}1{')' * n};", "#define F(a) a"),
          250, 50_000, "limit of 16777216 tokens"),
    Limit("pasting", lambda n: doubled_spelling(n, "a ## a"), 21, 100, "limit of 16777216 tokens"),
    Limit("quoting", lambda n: doubled_spelling(n, "#a"), 21, 100, "limit of 16777216 tokens"),
    Limit("tokens", lambda n: doubling_macros(hlsl, n, "x = sin(x);" * 64),
          12, 100, "limit of 2097152 tokens"),

    Limit("instances", branching_templates, 12, 90, "limit of 10000 instances"),
    Limit("large instances", lambda n: branching_templates(n, " + (1" + " + 1" * 500 + ")"),
          9, 12, REPEATED),
    Limit("arguments read for each overload", overloaded_templates, 15, 50, REPEATED),
    Limit("uses of defaults", lambda n: defaults(n, "float a = f<i>(), float b = f<i>()"),
          15, 60, "limit of 1000000 expressions"),
    Limit("copies of a function", function_copies, 9, 30, "1024 copies of a function"),
    Limit("instructions", library, 135, 5000, "limit of 2097152 instructions"),
    Limit("converted in a buffer",
          lambda n: hlsl("S s = b[0]; x = s.a[0];",
                         f"struct S {{ bool a[{n}]; }}; StructuredBuffer<S> b;"),
          240_000, 4_000_000, PARTS),
    Limit("loaded from bytes",
          lambda n: hlsl("x = b.Load<S>(0).a[0];",
                         f"struct S {{ float a[{n}]; }}; ByteAddressBuffer b;"),
          240_000, 4_000_000, PARTS),
    Limit("cast", lambda n: hlsl(f"x = ((int[{n}]) a)[0];", f"groupshared float a[{n}];"),
          490_000, 4_000_000, PARTS),
    Limit("copied resources",
          lambda n: hlsl(f"Texture2D l[{n}] = t; l[0] = t[1];", f"Texture2D t[{n}];"),
          100_000, 4_000_000, PARTS),
    Limit("ray queries", lambda n: hlsl(f"RayQuery<0> q[{n}];"), 100_000, 4_000_000, PARTS),
    Limit("zeros",
          lambda n: hlsl(chain("a<i>[i] = x;", n), chain("static float a<i>[4000000];", n)),
          4, 1000, "16777216 parts of arrays and structs"),
    Limit("inlining", lambda n: calls(n, "return f<i>(f<i>(x));"),
          16, 100, "500000 instructions"),
    Limit("choices of resources", resource_choices, 10, 1000, "limit of 2500000 values"),
    Limit("parts before SPIR-V 1.4",
          lambda n: replace(hlsl(chain("s = b[i + <i>]; s.a[i] = x; b[<i>] = s;", n),
                                 "struct S { float a[60000]; }; static S s;"
                                 "RWStructuredBuffer<S> b;"),
                            settings={"backend": {"target-env": "vulkan1.0"}}),
          8, 500, "limit of 1000000 parts"),
    Limit("parts in lowerings", lambda n: moved_whole(n, 1, "ptx"), 60_000, 1_300_000, LOWERED),
    Limit("moves in lowerings", lambda n: moved_whole(6000, n, "ptx"), 10, 5000, LOWERED),
    Limit("parts in another layout", lambda n: moved_whole(n, 1, "gl"), 32_000, 1_300_000, RELAID),
    Limit("moves in another layout", lambda n: moved_whole(3200, n, "gl"), 10, 5000, RELAID),
    Limit("flattened resources",
          lambda n: replace(hlsl("x = t[i][0];", f"Buffer<float> t[{n}];"),
                            settings={"passes": ["flatten-resource-arrays"]}),
          16_000, 4_000_000, "limit of 65536 elements"),
    Limit("constants as text",
          lambda n: replace(hlsl("a[i][i] = x;", f"static float a[{n}][1024];"),
                            settings={"extends": None, "backend": "text"}),
          1000, 4000, "limit of 1048576 parts"),
]

# These write or read hundreds of megabytes, and are left to the benchmark.
SIZES = [
    Limit("size of stored IR", lambda n: padded(ir(""), "shader.uir", n), 256, 5000, TOO_LARGE),
    Limit("size of a pipeline", lambda n: padded(extensions(2), "0.json", n), 256, 5000, TOO_LARGE),
    Limit("size of an include", lambda n: padded(includes(hlsl, 1), "0.h", n), 63, 5000, TOO_LARGE),
    Limit("size of HLSL", lambda n: padded(hlsl(""), "shader.comp.hlsl", n), 63, 256, "64 MiB"),
    Limit("size of GLSL", lambda n: padded(glsl(""), "shader.comp", n), 63, 256, "64 MiB"),
    Limit("size of preprocessed text", preprocessed_text, 250, 5000, "limit of 256 MiB"),
]

GLSL = [
    Limit("GLSL: input", lambda n: large_input(glsl, n), 63, 5000, "limit of 64 MiB"),
    Limit("GLSL: inclusions", lambda n: includes(glsl, n, 2), 16, 100, "100000 inclusions"),
    Limit("GLSL: depth of includes", lambda n: includes(glsl, n), 200, 300, "limit of 200"),
    Limit("GLSL: expansion", lambda n: doubling_macros(glsl, n, ""), 18, 100, "2097152 tokens"),
    Limit("GLSL: doubling arguments", lambda n: glsl(f"{'F(' * n};{')' * n}",
                                                     "#define F(a) a a"),
          16, 100, "2097152 tokens"),
    Limit("GLSL: pasted names",
          lambda n: glsl(f"P(M, {n})", "#define P(a, b) a ## b\n#define M0\n"
                         + chain("#define M<j> Q<i>(M, <i>) Q<i>(M, <i>)\n"
                                 "#define Q<i>(a, b) a ## b\n", n)),
          10, 100, "2097152 tokens"),
    Limit("GLSL: redefined macros",
          lambda n: glsl("", ("#if 2 > 1\n" + chain("#undef M<i>\n#define M<i> M<j> M<j>\n", n)
                              + f"#undef M{n}\n#define M{n}\nM0\n#endif\n") * 50),
          12, 100, "2097152 tokens"),
    Limit("GLSL: macros in arguments", lambda n: nested_macros(glsl, n), 250, 5000, "limit of 256"),
    Limit("GLSL: parentheses", lambda n: glsl(f"x = {'sin(' * n}x{')' * n};"),
          250, 50_000, "limit of 256"),
    Limit("GLSL: condition",
          lambda n: glsl("", "#define M0 !\n" + chain("#define M<j> M<i> M<i>\n", n)
                         + f"#if M{n} 1\n#endif"),
          13, 18, "limit of 16384 tokens"),
    Limit("GLSL: branches", lambda n: glsl("", "#if 0\n" + "#elif 0\n" * n + "#endif"),
          4090, 50_000, "limit of 4096 branches"),
    Limit("GLSL: sum in blocks",
          lambda n: glsl("{" * 4000 + "x = x" + " + x" * n + ";" + "}" * 4000),
          4090, 50_000, "limit of 4096 operators"),
    Limit("GLSL: blocks", lambda n: glsl("{" * n + "x++;" + "}" * n), 4000, 50_000, "10000"),
    Limit("GLSL: ifs", lambda n: glsl("if (x > 1)" * n + "x++;"), 490, 1500, "more than 500 deep"),
    Limit("GLSL: depth of a type", lambda n: structs(glsl, n), 198, 5000, "limit of 200 structs"),
    Limit("GLSL: members", lambda n: structs(glsl, n, "a, b"), 14, 100, "limit of 65536 members"),
    Limit("GLSL: specialization",
          lambda n: glsl(f"x = c{n};", "layout(constant_id = 0) const int c0 = 1;"
                         + chain("const int c<j> = c<i> * 3;", n)),
          8000, 50_000, "limit of 8192 operators"),
    Limit("GLSL: constants",
          lambda n: glsl("", "const float c0[2] = { 1, 2 };" + "".join(
              f"const float c{i + 1}{'[2]' * (i + 2)} = {{ c{i}, c{i} }};" for i in range(n))),
          18, 100, "limit of 1048576 parts"),
]

# Past its budget, an optimization is left out. These compile.
BUDGETS = {
    "unrolling": hlsl(chain("[unroll] for (int j<i> = 0; j<i> < 2; j<i>++)", 60) + "x += o[j0];"),
    "trips": hlsl("[unroll] for (int j = 0; j < 2000000000; j++) x += o[j];"),
    "a long loop": hlsl("[unroll] for (int j = 0; j < 1000; j++) {" + "x += o[j]++;" * 2000 + "}"),
    "splitting": whole_copies(20_000),
    "reflection": hlsl("", "struct S0 { float a; };" + chain("struct S<j> { S<i> a, b; };", 14)
                       + chain("ConstantBuffer<S14> s<i>;", 1000)),
}
