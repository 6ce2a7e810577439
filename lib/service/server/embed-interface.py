"""Prints a D-Bus interface as a C string, without its comments: embed-interface.py XML"""

import json
import sys
from xml.etree import ElementTree

text = ElementTree.canonicalize(from_file=sys.argv[1], strip_text=True)
print(f"static const char umber_interface_xml[] = {json.dumps(text)};")
