"""Every version and stage, and what the old ones have that Vulkan has not."""

import struct
import unittest

from harness import GlslTest

OLD = """
#ifdef GL_ES
precision mediump float;
#endif
#if __VERSION__ != %d
#error
#endif
varying vec2 uv;
uniform sampler2D image;
void main() { gl_FragColor = texture2D(image, uv, 1.0); }
"""
NEW = OLD.replace("varying", "out vec4 color; in").replace("gl_FragColor", "color") \
    .replace("texture2D", "texture")
RAYS = "#version 460\n#extension GL_EXT_ray_tracing : require\n"
MESH = "#version 450\n#extension GL_EXT_mesh_shader : require\n"
MAIN = "\nvoid main() {}\n"


class Versions(GlslTest):
    def test_every_version(self):
        old = ["100", "110", "120", "130", "140", "150 compatibility", "330", "460 compatibility"]
        new = ["130", "150", "300 es", "310 es", "320 es", "400", "410", "420", "430", "440",
               "450 core", "460"]
        sources = {f"{kind}-{version}.frag": f"#version {version}" + text % int(version[:3])
                   for kind, versions, text in (("old", old, OLD), ("new", new, NEW))
                   for version in versions}
        self.compile_cleanly({**sources, "none.frag.glsl": OLD % 450})

    def test_every_stage(self):
        results = self.compile_cleanly({
            "a.task": MESH + "void main() { EmitMeshTasksEXT(1, 1, 1); }",
            "a.mesh": MESH + "layout(points, max_vertices = 1, max_primitives = 1) out;" + MAIN,
            "a.rchit": RAYS + "rayPayloadInEXT int id; void main() { id = gl_InstanceID; }",
            **{f"a.{stage}": RAYS + MAIN for stage in ("rgen", "rint", "rahit", "rmiss", "rcall")},
        })
        self.assertEqual([r.reflection["entry-points"][0]["stage"] for r in results.values()],
                         ["task", "mesh", "closest-hit", "ray-generation", "intersection",
                          "any-hit", "miss", "callable"])

    def test_old_words(self):
        es = "#version 100\nprecision mediump float;\n"
        self.compile_cleanly({
            "lookups.frag": """#version 120
                #extension GL_ARB_shader_texture_lod : require
                uniform sampler1D a; uniform sampler3D c; uniform samplerCube d;
                uniform sampler2D b; uniform sampler2DShadow e;
                void main() { vec4 p = gl_FragCoord;
                  gl_FragColor = texture1D(a, p.x) + texture1DProj(a, p) + texture3D(c, p.xyz)
                    + textureCube(d, p.xyz) + texture2DProjLod(b, p, 1.0) + shadow2DProj(e, p)
                    + texture2DGradARB(b, p.xy, p.xy, p.zw); }""",
            "depth.frag": es + """#extension GL_EXT_frag_depth : require
                #extension GL_EXT_draw_buffers : require
                uniform vec4 v[gl_MaxFragmentUniformVectors + gl_MaxVaryingVectors];
                void main() { gl_FragDepthEXT = gl_PointCoord.x;
                  for (int i = 0; i < gl_MaxDrawBuffers; i++) gl_FragData[i] = v[i]; }""",
            "names.frag": es + """struct sampler { float texture, shared; };
                uniform float a, VULKAN; uniform sampler s;
                float umber_disguised_case = 1.0, case = 2.0;
                void main() { gl_FragColor = vec4(s.texture + VULKAN + umber_disguised_case); }""",
            "own.frag": """#version 330
                uniform sampler2D sampler; out vec4 c;
                vec4 texture2D(sampler2D s, vec2 p) { return texture(s, p); }
                void main() { c = texture2D(sampler, c.xy); }""",
        })

    def test_what_only_opengl_has(self):
        old = "#version 120\n"
        self.assert_refusals([
            ("state.vert", old + "void main() { gl_Position = gl_Vertex; }",
             "2: error: 'gl_Vertex' needs OpenGL's built-in state"),
            ("transform.vert", old + "void main() { gl_Position = ftransform(); }",
             "2: error: 'ftransform' needs OpenGL's built-in state"),
            ("rectangle.frag", "#version 140\nuniform sampler2DRect r;" + MAIN,
             "2: error: 'sampler2DRect' is not supported"),
            ("both.frag", old + "void main() { gl_FragColor =\ngl_FragData[1] = vec4(1); }",
             "3: error: 'gl_FragData' cannot be used together with 'gl_FragColor'"),
            ("subroutine.frag", "#version 400\nsubroutine void f();" + MAIN,
             "2: error: 'subroutine'"),
        ])

    def test_strings_keep_their_escapes(self):
        result = self.compile_cleanly({"a.vert": r"""#version 450
            #extension GL_EXT_debug_printf : require
            void main() { debugPrintfEXT("a // \"b\"\t\\ %d\n", 1); }"""})["a.vert"]
        self.assertIn(b'a // "b"\t\\ %d\n\0', result.code)

    def test_the_target_decides_what_there_is(self):
        old = {"spirv.target-env": "vulkan1.0"}
        result = self.compile_cleanly({"a.frag": "#version 450" + MAIN}, set=old)["a.frag"]
        self.assertEqual(struct.unpack_from("<I", result.code, 4), (0x10000,))
        self.assert_refusals([
            ("a.rgen", RAYS + MAIN, "2: error: 'GL_EXT_ray_tracing': not supported"),
        ], set=old)


unittest.main()
