"""Locations, bindings and the block of loose uniforms, as reflection gives them."""

import unittest

from harness import GlslTest, bindings, places

V450 = "#version 450\n"
MAIN = "\nvoid main() {}\n"


class Interface(GlslTest):
    def test_varyings_link_in_any_order(self):
        varyings = ["vec2 uv", "mat3 basis", "float weights[2]", "vec3 normal", "vec4 unused"]
        results = self.compile_cleanly({
            "a.vert": "#version 120\n" + "".join(f"varying {v};" for v in varyings)
                      + "void main() { uv = vec2(1); normal = vec3(1); }",
            "a.frag": "#version 330\n" + "".join(f"in {v};" for v in reversed(varyings))
                      + "out vec3 c; void main() { c = normal; }",
        })
        expected = {"basis": 0, "normal": 3, "unused": 4, "uv": 5, "weights": 6}
        self.assertEqual(places(results["a.vert"], "outputs"), expected)
        self.assertEqual(places(results["a.frag"], "inputs"), expected)

    def test_what_faces_the_host_goes_by_declaration(self):
        results = self.compile_cleanly({
            "a.vert": V450 + "in vec3 z; in mat2 y; layout(location = 1) in int x; in dvec3 w;"
            "in int v; void main() { gl_Position = vec4(v, y[0], z.x); }",
            "a.frag": V450 + "out vec4 z, a; void main() { a = z = vec4(1); }",
        })
        self.assertEqual(places(results["a.vert"], "inputs"),
                         {"z": 0, "x": 1, "y": 2, "w": 4, "v": 6})
        self.assertEqual(places(results["a.frag"], "outputs"), {"z": 0, "a": 1})
        inputs = results["a.vert"].reflection["entry-points"][0]["inputs"]
        self.assertEqual([port for port in inputs if "builtin" in port], [])

    def test_vertices_share_locations(self):
        results = self.compile_cleanly({
            "a.tesc": V450 + "layout(vertices = 3) out; in vec4 a[], b[]; out vec4 c[], e[];"
            "patch out float d[2];" + MAIN,
            "a.tese": V450 + "layout(triangles) in; in vec4 c[], e[]; patch in float d[2];"
            "out float f[2], g;" + MAIN,
            "a.geom": V450 + "layout(triangles) in; layout(points, max_vertices = 1) out;"
            "in float f[][2], g[];" + MAIN,
        })
        self.assertEqual(places(results["a.tesc"], "inputs"), {"a": 0, "b": 1})
        self.assertEqual(places(results["a.tesc"], "outputs"), {"c": 0, "d": 1, "e": 3})
        self.assertEqual(places(results["a.tese"], "inputs"), {"c": 0, "d": 1, "e": 3})
        self.assertEqual(places(results["a.tese"], "outputs"), {"f": 0, "g": 2})
        self.assertEqual(places(results["a.geom"], "inputs"), {"f": 0, "g": 2})

    def test_blocks_go_by_their_own_names(self):
        results = self.compile_cleanly({
            "a.vert": V450 + "out B { vec4 p, q; } z; out float C;"
            "out D { layout(location = 2) vec4 r; } y;" + MAIN,
            "a.frag": V450 + "in B { vec4 p, q; } a; in float C;"
            "in D { layout(location = 2) vec4 r; };" + MAIN,
        })
        self.assertEqual(places(results["a.vert"], "outputs")["C"], 3)
        self.assertEqual(places(results["a.frag"], "inputs")["C"], 3)

    def test_the_option_gives_locations(self):
        results = self.compile_cleanly({
            "a.vert": V450 + "in vec2 position; out vec3 normal; out vec2 uv;" + MAIN,
            "a.frag": V450 + "in vec2 uv;" + MAIN,
        }, set={"glsl.locations": ["uv:0", "position:5"]})
        self.assertEqual(places(results["a.vert"], "inputs"), {"position": 5})
        self.assertEqual(places(results["a.vert"], "outputs"), {"uv": 0, "normal": 1})
        self.assertEqual(places(results["a.frag"], "inputs"), {"uv": 0})

        self.assert_refusals([("b.frag", V450 + "in mat2 a;\nin vec2 b;" + MAIN,
                               "3: error: 'b' does not fit at the location")],
                             set={"glsl.locations": ["a:0", "b:1"]})
        done = self.umber("compile", "a.frag", "--set", "glsl.locations=uv")
        self.assertIn("'uv' is not a name and a location", done.stderr)

    def test_bindings(self):
        source = V450 + """
            uniform sampler2D unused;
            layout(binding = 0) uniform sampler2D zero;
            layout(std140) uniform Block { float binding; } block;
            uniform float loose;
            layout(std430, binding = 2) buffer Nameless { float f; };
            uniform sampler2D many[4];
            layout(set = 1) uniform sampler2D apart;
            layout(push_constant) uniform Push { float p; };
            void main() { f = texture(many[1], vec2(loose, block.binding)).x + p; }"""
        stated = {"zero": (0, 0), "Nameless": (0, 2)}
        self.assertEqual(bindings(self.compile_cleanly({"a.frag": source})["a.frag"]), {
            **stated, "gl_DefaultUniformBlock": (0, 1), "unused": (0, 3), "block": (0, 4),
            "many": (0, 5), "apart": (1, 0)})
        shifted = self.compile_cleanly({"a.frag": source}, set={"glsl.first-binding": 8})
        self.assertEqual(bindings(shifted["a.frag"]), {
            **stated, "gl_DefaultUniformBlock": (0, 8), "unused": (0, 9), "block": (0, 10),
            "many": (0, 11), "apart": (1, 8)})

    def test_loose_uniforms_lie_by_std140(self):
        result = self.compile_cleanly({"a.frag": """#version 100
            precision mediump float;
            struct Light { vec3 position; float power; };
            uniform float time, buffer;
            uniform vec3 tint;
            uniform bool on;
            uniform Light lights[2];
            uniform mat3 turn;
            void main() { gl_FragColor = vec4(turn * lights[1].position, on); }"""})["a.frag"]
        block, = result.reflection["resources"]
        self.assertEqual({m["name"]: m["offset"] for m in block["type"]["members"]},
                         {"time": 0, "buffer": 4, "tint": 16, "on": 28, "lights": 32, "turn": 64})
        self.assertEqual(places(result, "outputs"), {"gl_FragColor": 0})

    def test_all_outputs_can_be_invariant(self):
        body = "varying float v; void main() { v = 1.0; gl_Position = vec4(1); }"
        results = self.compile_cleanly({
            "all.vert": "#version 100\n#pragma STDGL invariant(all)\n" + body,
            "none.vert": "#version 100\n" + body,
        })
        self.assertEqual([[port.get("invariant", False)
                           for port in result.reflection["entry-points"][0]["outputs"]]
                          for result in results.values()], [[True, True], [False, False]])

    def test_a_uniform_whose_name_is_taken(self):
        earlier = ["uniform int x;", "in vec2 a, x;", "const int[1] x = {1};",
                   "struct x { int a; };", "uniform B { int x[2]; };", "uniform x { int a; } b;",
                   "struct { int a; } x;"]
        self.assert_refusals([
            *((f"{i}.frag", f"{V450}{text}\nuniform float y, x;{MAIN}", "3: error: 'x' is declared")
              for i, text in enumerate(earlier)),
            ("gl.frag", V450 + "uniform float gl_FragCoord;", "2: error: 'gl_FragCoord' cannot be"),
        ])
        self.compile_cleanly({"apart.frag": V450 + """
            struct S { int x; }; uniform B { int x; } b; void f(int x) { int y; }
            S g() { return S(1); } precision highp float; layout(std140) uniform;
            in B { float z; } c; uniform S x, y; uniform S[2] w; uniform highp float v;""" + MAIN})

    def test_refusals(self):
        struct = V450 + "struct Map { sampler2D image; %s };\nuniform Map map;" + MAIN
        self.assert_refusals([
            ("mixed.frag", struct % "float scale;", "2: error: 'Map' has a sampler in a uniform"),
            ("opaque.frag", struct % "", "3: error: 'map' has a sampler in a uniform"),
            ("initial.frag", V450 + "uniform float gain = 2.0;" + MAIN,
             "2: error: 'gain' cannot have an initializer"),
            ("huge.frag", V450 + "in float many[5000];" + MAIN, "2: error: 'many' finds no room"),
        ])


unittest.main()
