"""Shaders just inside each stated limit compile, and those past it are refused by its name."""

import unittest

from compiler import compile_text


def pixel_shader(body, before=""):
    return f"{before}\nfloat4 main(float4 x : X) : SV_Target {{\n{body}\nreturn x;\n}}\n"


def parentheses(n):
    return pixel_shader("x = " + "(" * n + "x" + ")" * n + ";")


def blocks(n):
    return pixel_shader("{" * n + "x++;" + "}" * n)


def else_ifs(n):
    return pixel_shader(" else ".join(f"if (x.x == {i}) x.y = sin(x.z + {i});" for i in range(n)))


def signs(n):
    return pixel_shader("x = " + "- " * n + "x;")


def long_sum(n):
    return pixel_shader("x = " + " + ".join(["x"] * n) + ";")


def swizzles(n):
    return pixel_shader("x = x" + ".wzyx" * n + ";")


def calls(n):
    functions = [f"float4 f{i + 1}(float4 x) {{ return f{i}(x) + 1; }}" for i in range(n)]
    return pixel_shader(f"x = f{n}(x);", "float4 f0(float4 x) { return x; }" + "".join(functions))


def structs(n):
    types = [f"struct S{i + 1} {{ S{i} a; }};" for i in range(n)]
    return pixel_shader(f"x = (float4) (S{n}) x.x;", "struct S0 { float4 a; };" + "".join(types))


def doubling_structs(n):
    types = [f"struct S{i + 1} {{ S{i} a, b; }};" for i in range(n)]
    return pixel_shader(f"S{n} s = (S{n}) 0;", "struct S0 { float a; };" + "".join(types))


def doubling_empty_structs(n):
    types = [f"struct S{i + 1} {{ S{i} a, b; }};" for i in range(n)]
    return pixel_shader(f"S{n} s = (S{n}) 0;", "struct S0 { };" + "".join(types))


def array(n):
    return pixel_shader("", f"static float big[{n}][1024];")


def doubling_calls(n):
    functions = [f"float4 f{i + 1}(float4 x) {{ return f{i}(f{i}(x)); }}" for i in range(n)]
    return pixel_shader(f"x = f{n}(x);",
                        "float4 f0(float4 x) { return sin(x); }" + "".join(functions))


LIMITS = [
    (parentheses, 350, 100_000, "nests more than 400"),
    (blocks, 350, 100_000, "nests more than 400"),
    (else_ifs, 350, 5_000, "nests more than 400"),
    (signs, 350, 100_000, "nests more than 400"),
    (long_sum, 1_400, 100_000, "more than 1500 operators"),
    (swizzles, 1_400, 100_000, "more than 1500 operators"),
    (calls, 250, 5_000, "calls nest more than 256"),
    (structs, 190, 5_000, "nests more than 200"),
    (doubling_structs, 10, 100, "more than 4194304 components"),
    (doubling_empty_structs, 10, 100, "more than 4194304 components"),
    (array, 4_000, 5_000, "more than 4194304 components"),
    (doubling_calls, 10, 100, "inlining"),
]


class Limits(unittest.TestCase):
    def test_each(self):
        for make, inside, past, name in LIMITS:
            with self.subTest(make.__name__):
                self.assertEqual(compile_text(make(inside), "ps_6_0").diagnostics, [])
                _, severity, message = compile_text(make(past), "ps_6_0").diagnostics[0]
                self.assertEqual(severity, "error")
                self.assertIn(name, message)


if __name__ == "__main__":
    unittest.main()
