"""Where the test does not run a page as it is typed. A row that no page needs fails the test.

Rows start with a glob for pages and a pattern for the start of a command.
"""

ANY = "*"
PLUGIN_PROJECTS = "data/templates/*|docs/new-gpu.md|docs/plugins.md"

# Run by another file, which must have this text. Only their paths and flags are checked here.
ELSEWHERE = [
    ("docs/installing.md", r"(?!scripts/check-release|umber)", "scripts/check-release",
     'follow "{heading}"'),
    ("introspection/reference/*", "", "tests/introspection/test-installed.py",
     'write_tutorial("{page}"'),
    (ANY, r"gdbus call", "tests/server/test-bus.py", '"docs/{page}"'),
    (ANY, r"umber batch .*--slurm", "tests/batch/test-slurm.py", '"--slurm='),
    (ANY, r"scripts/(example|test)$", ".ci/run", "\n{words[0]}\n"),
    (ANY, r"scripts/lint", ".ci/run", " scripts/lint\n"),
    (PLUGIN_PROJECTS, r"meson (test|install)", "tests/templates/test-new-plugin.py",
     'MESON, "{words[1]}", "-C", build'),
    (ANY, r"meson install -C build$", "tests/command/test-installed.py", 'MESON, "install", "-C"'),
]

# Run by no test: these are the tests themselves, or need the network. Their paths are checked.
NOT_RUN = [
    (ANY, r"scripts/(check-release|fuzz)|bash \.ci/run"),
    ("docs/cpu.md", r"apt-get download"),
]

# Run only with --long. They need a sanitized build, root, and conda-forge's SPIRV-Tools.
LONG = [
    (ANY, r".*LD_PRELOAD"),
    (ANY, r"tests/batch/cluster.py"),
    (ANY, r"tests/benchmark/optimizer.py"),
]

# What the pattern matches is run with these arguments in place of the page's, and must print a line
# like the last, in which # is a number. No time is judged. shell.sh has the functions.
UMBER = "--umber build/tools/umber"
BENCHMARKS = [
    (ANY, r"tests/benchmark/benchmark.py", f"$(corpus) glslc {UMBER} --repetitions 1",
     "^a process each, CPU time +ms a shader +# +# +#$"),
    (ANY, r"tests/benchmark/optimizer.py", f"$(corpus) $(optimizer) {UMBER} --repetitions 1",
     "^CPU time, ms a module +# +# +#$"),
    (ANY, r"tests/benchmark/batch.py", f"{UMBER} --permutations 1 --repetitions 1 --no-scaling",
     "^1 cold, two threads +# +# +#$"),
    (ANY, r"tests/batch/cluster.py \S+ --slurm", f"{UMBER} --permutations 10 --repetitions 1",
     "^The same bytes .* on Slurm"),
    (ANY, r"tests/benchmark/glsl_corpus.py", "$(corpus) --targets glsl:460", " 2 HLSL accepted$"),
    (ANY, r"tests/benchmark/limits.py", "--only pragmas", "^the most( +#){6}$"),
    (ANY, r"tests/benchmark/aco/benchmark.py", "$(corpus) --only a.comp.hlsl --rounds 1",
     "^total of 1( +#){9}$"),
    (ANY, r"tests/benchmark/cpu/benchmark.py .*(?= --peer SwiftShader)",
     "--only histogram --rounds 1", "^histogram( +#){4}x$"),
    (ANY, r".* tests/benchmark/bindings.py",
     "--peer build/tests/benchmark/benchmark-library --compiles 500 || missed_a_bound",
     "^resident MB in 100 compiles as an editor.* growth -?#%$"),
    (ANY, r"\S+/benchmark-binary", "$(corpus) --repetitions 1", "# times as fast$"),
    (ANY, r"\S+/benchmark-server \S+", "--requests 100", r"^\| text \| yes( \| -?# ms){3}"),
    (ANY, r"\S+/benchmark-scaling", "--axis macros --route raw --runs 1 || missed_a_bound",
     "^# of [1-9][0-9]* cells are above"),
]

# Run in a shorter form: all that the pattern matches is replaced. shell.sh has the functions.
CUT_DOWN = [
    (PLUGIN_PROJECTS, r"meson setup build( && meson test -C build)?$", "build_plugin"),
    (ANY, r"(scripts/setup|meson setup \S+) (?=-)", "configure "),
    (ANY, r"scripts/test|meson test -C build", "list_tests"),
    ("docs/codegen.md", r"--count \d+", ""),  # it needs enough programs to see a spill
    (ANY, r"--count[ =]\d+", "--count=2"),
    (ANY, r"-p /vulkan1.3/O$", r"\g<0>/mul.hlsl"),
    (ANY, r"build/tests/\S+ .*-p /.*", r"\g<0> | grep ^ok"),
    (ANY, r"check-backend \S+", r"\g<0> for 'm*'"),
    (ANY, r"(umber run .*)--target ptx", r"\1--target interpreter"),  # that needs a GPU
    (ANY, r"umber serve --socket (\S+) &$", r"\g<0> wait_for_server \1"),
    (ANY, r"-m umber_playground$", r"\g<0> --help"),
    (ANY, r"\[--cache-dir DIR\]", "--cache-dir cache"),
    (ANY, r"(umber inspect) FEATURE", r"\1 spirv"),
    (ANY, r"(fuzz/replay) TARGET FILE\.\.\.", r"\1 hlsl blur.hlsl"),
    (ANY, r"(umber-playground) \[FILE\.\.\.\]", r"\1 --help"),
    (ANY, r"lvp_icd\.x86_64", "lvp_icd.$(uname -m)"),
]

# What a page takes for granted.
GIVEN = {
    "data/templates/backend/README.md": "umber new-plugin acme && cd acme",
    "data/templates/frontend/README.md": "umber new-plugin acme --kind frontend && cd acme",
    "data/templates/pass/README.md": "umber new-plugin acme --kind pass && cd acme",
    "docs/amdgpu.md": "cp sum.hlsl blur.hlsl",
    "docs/checking-backends.md": "export UMBER_PLUGIN_PATH=build/tests/templates",
    "docs/cpu.md": ": ${VK_DRIVER_FILES:=/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json}",
    "docs/glsl-backend.md": "umber compile blur.hlsl -T ps_6_0 -o blur.spv",
    "docs/library.md": 'ln -s "$SOURCE_ROOT/build-sanitized"',
    "docs/playground.md": "mkdir docs && export GIO_USE_VFS=local GSK_RENDERER=cairo",
    "docs/spirv-frontend.md": "umber compile blur.hlsl -T ps_6_0 -o in.spv",
}

# What is done with a sample, by page and language, once it is in the file "sample". The first row
# that fits counts.
SAMPLES = [
    ("docs/batch.md", "json", 'if grep -q output-dir sample; then cp sample shaders.json; '
     'else has_keys sample out/index.json; fi'),
    ("docs/checking-backends.md", "json", "umber stats --diff sample after.json"),
    ("docs/glsl-backend.md", "hlsl", "umber compile sample -T ps_6_0 --pipeline gl -o shown"),
    ("docs/glsl-backend.md", "glsl", "diff sample shown"),
    ("docs/playground.md", "hlsl", "cat sample blur.hlsl > a.frag && umber compile a.frag"),
    ("docs/plugins.md", "c", "cp sample acme.c"),
    ("docs/plugins.md", "json", "cp sample acme.json"),
    ("docs/shadertoy.md", "glsl", "cp sample waves.glsl"),
    ("tests/execute/README.md", "hlsl", "cp tests/execute/cases/put.hlsli . && cp sample a.hlsl && "
     "build/tests/execute/test-execute -p /interpreter/O a.hlsl | grep ^ok"),
    ("tests/fuzz/README.md", "hlsl", "build/tests/fuzz/replay hlsl sample"),
    (ANY, "c", "compile_c sample"),
    (ANY, "hlsl", "umber compile sample -T ps_6_0"),
    (ANY, "json", "umber compile blur.hlsl -T ps_6_0 --pipeline ./sample"),
    (ANY, "python", "python3 with-context.py sample"),
]
