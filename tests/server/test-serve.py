"""umber serve on a socket, and umber compile --server."""

import os
import signal
import subprocess
import unittest

from serving import UMBER, ServerTest, children_of, has_ended, is_listening, wait_until
from harness import BROKEN_SHADER


class Compile(ServerTest):
    def assert_same(self, *words, status=0):
        """Gives the messages."""
        outcomes = []
        for route in ([], [self.server_flag]):
            done = self.umber("compile", "-Tps_6_0", *words, *route, status=status)
            outcomes.append((done.stdout, done.stderr, self.files()))
            for path in self.folder.glob("out.*"):
                path.unlink()
        self.assertEqual(*outcomes)
        return done.stderr

    def test_every_flag_gives_the_same_files(self):
        self.serve()
        self.write("p/base.json", {"extends": "vulkan", "set": {"hlsl.default-set": 3}})
        self.write("p/mine.json", {"extends": "base.json", "passes": ["strip"]})
        self.write("k.hlsl", "[[vk::constant_id(4)]] const float k = 1;\n"
                             "float4 main() : SV_Target { float unset; return k + unset; }")
        for words in (
            ["a.hlsl", "-O0", "-DGAIN=5", "-Eother"],
            ["a.hlsl", "-o", "out.uir", "--set", "hlsl.globals-binding=7"],
            ["a.hlsl", "-o", "out.spv", "--strip", "--reflect", "out.json"],
            ["a.hlsl", "-o", "out.spv", "--pipeline", "p/mine.json", "--depfile", "out.d"],
            ["k.hlsl", "--specialize", "k=2.5", "--zero-initialize", "--target", "text"],
        ):
            with self.subTest(words):
                self.assert_same(*words)

    def test_includes_are_found_as_in_process(self):
        self.serve()
        self.write("inc/Once.h", "#pragma once\nfloat once;\n")
        self.write(os.fsdecode(b"caf\xe9/b.hlsl"), '#include "once.h"\n#include "link.h"\n'
                                                   '#include "../a.hlsl"\n')
        (self.folder / "inc/link.h").symlink_to("Once.h")
        messages = self.assert_same(b"caf\xe9/b.hlsl", "-Iinc", "-o", "out.spv", "--depfile=out.d")
        self.assertIn("letter case differs", messages)

    def test_failures_read_the_same(self):
        self.serve()
        self.write("bad.hlsl", BROKEN_SHADER)
        self.write("bad.json", {"extends": "vulkan", "passes": ["inlin"]})
        for words, message in (
            (["bad.hlsl"], "bad.hlsl:3:9: error"),
            (["bad.hlsl", "--diagnostics", "json"], '"line"'),
            (["absent.hlsl"], "cannot read 'absent.hlsl'"),
            (["a.hlsl", "--pipeline", "bad.json"], "bad.json: $.passes[0]: unknown pass"),
            (["a.hlsl", "--target", "spriv"], "unknown target"),
        ):
            with self.subTest(words):
                self.assertIn(message, self.assert_same(*words, status=1))

    def test_no_server(self):
        self.assert_refused(["compile", "a.hlsl", "--server=absent"], "reach a server at 'absent'")
        self.assert_refused(["compile", "a.hlsl", "--server"], "cannot reach the session bus")
        self.assert_refused(["compile", "a.hlsl", "--server", "s"], "--server=SOCKET", status=2)


class Workers(ServerTest):
    def test_a_plugin_that_dies_costs_one_request(self):
        self.serve()
        for name, message in ("crash", "signal 11"), ("leave", "status 3"), ("babble", "signal 9"):
            self.assert_refused(self.with_pass(name), message)
            self.assert_serves()

    def test_a_plugin_that_hangs_meets_the_time_limit(self):
        server = self.serve("--time-limit", "0.25")
        worker, = children_of(server)
        self.assert_refused(self.with_pass("hang"), "longer than the server's limit of 250 ms")
        wait_until(lambda: has_ended(worker))
        # On a busy machine an honest compile may meet so short a limit too.
        words = [UMBER, *self.with_pass("strip")]
        wait_until(lambda: subprocess.run(words, cwd=self.folder, capture_output=True).stdout)

    @unittest.skipIf(os.environ["SANITIZER"] != "none", "a sanitized worker has no memory limit")
    def test_memory_limit(self):
        server = self.serve("--memory-limit", "256")
        self.assert_refused(self.with_pass("hog"), "more memory than the server's limit of 256 MiB")
        self.assert_serves()
        self.stop(server)
        self.serve()
        self.umber(*self.with_pass("hog"))

    def test_a_worker_stays_warm_and_is_replaced_when_killed(self):
        server = self.serve()
        worker, = children_of(server)
        self.assert_serves()
        self.assert_serves()
        self.assertEqual(children_of(server), [worker])
        os.kill(worker, signal.SIGKILL)
        wait_until(lambda: has_ended(worker))
        self.assert_serves()

    def test_more_clients_connect_at_once_than_the_socket_holds(self):
        server = self.serve()
        server.send_signal(signal.SIGSTOP)
        self.addCleanup(server.send_signal, signal.SIGCONT)
        while is_listening(self.socket):
            pass
        client = self.start(UMBER, *self.with_pass("strip"), "-o", "a.spv")
        self.assertRaises(subprocess.TimeoutExpired, client.wait, 0.3)
        server.send_signal(signal.SIGCONT)
        self.assertEqual(client.wait(120), 0)

    def test_a_full_queue_says_so(self):
        self.serve("--queue-limit", "0")
        self.start(UMBER, *self.with_pass("hang"))
        wait_until(lambda: self.count("Running") == 1)
        self.assertIn("org.umber.Compiler1.Error.Busy: the server's queue is full",
                      self.call("{'name': <'a.vert'>, 'source': <''>}", status=1))

    def test_a_client_that_vanishes_frees_its_worker(self):
        self.serve("--time-limit", "1000")
        self.assert_outlives_a_vanishing_client()

    def test_a_killed_server_leaves_no_worker_and_no_client_waiting(self):
        server = self.serve()
        self.assert_serves()
        worker, = children_of(server)
        client = self.start(UMBER, *self.with_pass("hang"), stderr=subprocess.PIPE)
        wait_until(lambda: self.count("Running") == 1)
        server.kill()
        server.wait()
        self.assertIn("the server does not answer", client.communicate(timeout=120)[1])
        wait_until(lambda: has_ended(worker))

        self.assertTrue(self.socket.is_socket())
        self.serve()
        self.assert_serves()


class Usage(ServerTest):
    def test_a_socket_in_use_or_a_file_is_left_alone(self):
        server = self.serve()
        for path in (self.socket, "a.hlsl"):
            self.assert_refused(["serve", "-j1", "--socket", path], "already in use")
        self.assert_serves()
        self.stop(server)
        self.assertFalse(self.socket.exists())

    def test_it_exits_when_idle(self):
        self.umber("serve", "-j1", "--socket", "socket", "--idle-timeout", "0.05")

    def test_bad_words(self):
        for words, message, status in (
            (["--jobs", "1.5"], "--jobs takes a whole number from 0 to 1024, not '1.5'", 2),
            (["--time-limit", "0"], "--time-limit takes a number from 0.001 to", 2),
            (["--memory-limit", "1G"], "not '1G'", 2),
            (["socket"], "a socket is named by --socket", 2),
            (["-I", "a.hlsl"], "cannot open the folder 'a.hlsl': Not a directory", 1),
            (["-j1", "--socket", "s" * 108], "from 1 to 107 bytes", 1),
            (["-j1"], "cannot reach the session bus", 1),
        ):
            with self.subTest(words):
                self.assert_refused(["serve", *words], message, status=status)

    def test_bad_calls(self):
        self.serve()
        named = "{'name': <'a.vert'>, 'source': <'void main() {}'>"
        for request, options, message in (
            ("{}", "{}", "InvalidRequest: the request has no 'name'"),
            (named + ", 'profil': <''>}", "{}", "unknown request key 'profil'; did you mean"),
            (named + ", 'defines': <'A'>}", "{}", "'defines' has the type s, but takes: as aay"),
            (named + ", 'stage': <'vertx'>}", "{}", "unknown stage 'vertx'"),
            (named + ", 'warnings': <{'': 'no'}>}", "{}", "unknown policy for warnings 'no'"),
            (named + ", 'profile': <'xs'>}", "{}", "InvalidRequest"),
            (named + "}", "{'pipeline': <'vulcan'>}", "InvalidPipeline: unknown stock pipeline"),
            (named + "}", "{'pipeline': <'{'>}", "InvalidPipeline"),
            (named + "}", """{'layers': <[('', '{"set": {"hlsl.layout": []}}')]>}""", "expected"),
        ):
            with self.subTest(request=request, options=options):
                self.assertIn(message, self.call(request, options, status=1))


unittest.main()
