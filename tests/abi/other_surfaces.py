"""What is promised beyond C, a line for each thing."""

import json
import os
import re
import xml.etree.ElementTree as ElementTree

from c_surface import output_of
from json_surfaces import accepted_keys, written_keys


def umber(*arguments):
    return output_of(os.environ["UMBER"], *arguments)


def flags():
    for command in re.findall(r"(?m)^  ([a-z-]+)  ", umber("--help")):
        yield f"command {command}"
        # DXC's flags are not ours to promise, and the help lists those that are refused too.
        if command != "dxc":
            for flag in re.findall(r"(?<=[\s\[])--?[A-Za-z][\w-]*", umber(command, "--help")):
                yield f"flag {command} {flag}"


def features():
    listed = json.loads(umber("inspect", "--json"))
    yield from (f"pipeline {each['name']}" for each in listed["pipelines"])
    for name in {each["name"] for each in listed["features"]}:
        for feature in json.loads(umber("inspect", name, "--json"))["features"]:
            title = f"{feature['kind']} {name}"
            yield title
            for option in feature["options"]:
                yield f"{title} {option['name']}: {option['type']}"
                yield from (f"{title} {option['name']}={each}" for each in option.get("values", []))


def schema_keys(schema, path):
    if isinstance(schema, list):
        for each in schema:
            yield from schema_keys(each, path)
    elif isinstance(schema, dict):
        yield from (f"key {path}.{key}" for key in schema.get("properties", {}))
        for keyword, part in schema.items():
            if keyword in ("properties", "definitions"):
                for name, each in part.items():
                    yield from schema_keys(each, f"{path}.{name}")
            else:
                yield from schema_keys(part, path)


def dbus_members(path):
    for interface in ElementTree.parse(path).iterfind("interface"):
        for member in interface:
            signature = member.get("type") or ", ".join(
                f"{each.get('direction')} {each.get('type')}" for each in member.iterfind("arg"))
            yield f"dbus {interface.get('name')}.{member.get('name')}: {signature}"


def properties(gir):
    for owner in ElementTree.parse(gir).iterfind(".//{*}class"):
        for each in owner.iterfind("{*}property"):
            type_name = each.find(".//{*}type").get("name")
            yield f"gobject {owner.get('name')}:{each.get('name')}: {type_name}"
        for each in owner.iterfind("{*}signal"):
            yield f"gobject {owner.get('name')}::{each.get('name')}"


def read(files):
    """Asks the command, and reads those of the installed files that list something."""
    lines = {*flags(), *features(), *accepted_keys(), *written_keys()}
    for path in files:
        if path.name.endswith(".schema.json"):
            lines.update(schema_keys(json.loads(path.read_text()), path.name.partition(".")[0]))
        elif path.match("org.umber.*.xml"):
            lines.update(dbus_members(path))
        elif path.suffix == ".gir":
            lines.update(properties(path))
    return lines
