"""compile-shader.py FILE > OUT.spv"""

import sys

import gi  # type: ignore

gi.require_version("Umber", "1.0")
from gi.repository import Umber  # type: ignore  # noqa: E402

result = Umber.Pipeline.new("vulkan").compile(Umber.Request.new_for_path(sys.argv[1]), None)
if not result.props.succeeded:
    sys.exit("The shader has errors")
sys.stdout.buffer.write(result.get_code().get_data())
