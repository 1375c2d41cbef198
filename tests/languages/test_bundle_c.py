"""A bundle must mean to the preprocessor exactly what its sources do."""

import random
import subprocess

import pytest

from popzero.languages.bundling import BundlePlan
from popzero.languages.c.inline import inline_headers
from popzero.languages.table import BUILT_IN
from support import needs

CPP = next(language for language in BUILT_IN if language.name == "cpp")


def preprocessed(path, *flags):
    argv = ["g++", "-std=gnu++20", "-E", "-P", "-w", *flags, path]
    return subprocess.run(argv, capture_output=True, check=True).stdout.split()


@needs("g++")
def test_headers_are_found_where_the_compiler_finds_them(project, tmp_path):
    extra = project.root / "extra"
    settings = f"""
        [tool.popzero]
        libraries = ["lib"]
        languages.cpp.compile = ["g++", "{{includes}}", "-I", '{extra}', "{{source}}"]
    """
    source = """
        #include <limits.h>
        // #include "never.h"
        /*
        #include "never.h"
        */
        auto text = R"x(
        #include "never.h"
        )x"; int n = 1'000; auto opens = "/*"; // goes on \\
        #include "never.h"
        /* first */ # include "both.h" /* and
        after */
        #include <both.h>
        #include \\
          "ds/tree.h"
        #include "ds/../ds/tree.h"
        #include "list.h"
        #include "list.h"
        #include <flag.h>
        #if __has_include("list.h") && !__has_include(<absent.h>)
        int found;
        #endif
        #undef FLAG_H
        #include <flag.h>
    """
    headers = {
        "never.h": "NEVER",
        "both.h": b"\xef\xbb\xbfint beside; // with no newline",
        "list.h": "item,",
        "lib/both.h": b"#pragma once\r\nint library;\r\n",
        "lib/ds/tree.h": '#pragma once\n#include "node.h"\nint tree;',
        "lib/ds/node.h": '#ifndef NODE\n#define NODE\n#include "tree.h"\nint node;\n#endif',
        "extra/flag.h": "#if !defined(FLAG_H)\n#define FLAG_H\nint flag;\n#endif\n",
    }
    project.write(headers | {"pyproject.toml": settings, "a.cpp": source})
    whole = tmp_path / "whole.cpp"
    assert project.popzero("bundle", "a.cpp", "-o", whole).status == 0
    folders = f"-I{project.root / 'lib'}", f"-I{extra}"
    assert preprocessed(whole) == preprocessed(project.root / "a.cpp", *folders)
    text = whole.read_text()
    assert "NEVER" not in text and "#include <limits.h>" in text and text.count("int tree") == 1


@needs("g++")
@pytest.mark.parametrize("seed", range(25))
def test_random_headers_with_cycles_and_conditions(project, tmp_path, seed):
    chance = random.Random(seed)

    def body(name):
        def include():
            return f'#include "h{chance.randrange(5)}.h"\n'

        branches = f"#ifdef LOCAL\n{include()}#else\n{include()}#endif\n"
        parts = [f"int {name};\n", include(), include(), chance.choice(["", branches])]
        return "".join(chance.sample(parts, len(parts)))

    for index in range(5):
        macro = f"G{chance.choice([index, index, 0])}"  # two headers may share a guard
        guard = f"#ifndef {macro}\n#define {macro}\n{{}}#endif\n"
        wrapping = chance.choice(["#pragma once\n{}", guard])
        project.write({f"h{index}.h": wrapping.format(body(f"h{index}"))})
    source, whole = project.write({"a.cpp": body("a")}).root / "a.cpp", tmp_path / "whole.cpp"
    whole.write_bytes(inline_headers(source, CPP, (), BundlePlan()).content)
    for flag in ("-DLOCAL", "-ULOCAL"):
        assert preprocessed(whole, flag) == preprocessed(source, flag)


def test_no_local_header_means_byte_for_byte(project):
    source = b'\xef\xbb\xbf#pragma once\r\n#include "stdio.h"\r\n// \xff'
    path = project.write({"a.c": source}).root / "a.c"
    assert inline_headers(path, CPP, (), BundlePlan()).content == source


def test_an_unguarded_cycle_is_refused(project):
    project.write({"a.c": '#include "b.h"', "b.h": '#include "b.h"'})
    assert project.popzero("bundle", "a.c").refused("b.h includes itself", "#pragma once")


def test_other_languages_pass_unless_they_need_local_files(project):
    alone = "// require('./util')\nconsole.log(1)\n"
    project.write({"a.js": alone, "b.js": "require('./util')", "util.js": ""})
    assert project.popzero("bundle", "a.js").out == alone
    assert project.popzero("bundle", "b.js").refused("b.js needs util.js")
