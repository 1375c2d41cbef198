"""The languages, as data. `[tool.popzero.languages]` adds rows and changes them."""

import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from popzero.errors import UserError, suggest

PLACEHOLDERS = {
    "source": "the file with the entry point",
    "sources": "every source file, as separate words",
    "binary": "where the compiler should put the executable",
    "build": "a folder for whatever else the compiler makes",
    "main": "the class with the entry point, for Java",
    "includes": "-I and a folder, for each library folder",
    "folders": "the source's folder and the library folders, joined as in PATH",
    "memory": "the memory limit in MiB",
    "heap": "the memory limit in MiB, less what a virtual machine needs for itself",
    "python": "the chosen Python interpreter",
    "guest": "the folder of popzero's own launch scripts",
}
Values = dict[str, str | list[str]]  # for the placeholders
LAUNCHER = "{guest}/launch.py"
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...] = ()
    compile: tuple[str, ...] = ()
    run: tuple[str, ...] = ("{binary}",)
    debug: tuple[str, ...] = ()  # added to `compile` by --debug
    install: str = ""  # what to install when the toolchain is missing
    version: tuple[str, ...] = ()  # for a compiler whose file stays the same when it is upgraded
    imports: str = ""  # a pattern that captures the names of local files
    variables: str = r"\w*(PATH|FLAGS|OPTS|OPTIONS|_HOME|ROOT|LIB)"  # those that steer its tools
    crash: str = ""  # a pattern for stderr: tells a crashed checker from one that says WA
    out_of_memory: str = ""  # a pattern for stderr: an allocation was refused
    self_test: str = ""  # a program that prints the sum of two numbers


def _python(name: str, interpreter: str, suffixes: tuple[str, ...], install: str) -> Language:
    return Language(
        name,
        suffixes,
        compile=(interpreter, "-I", "-S", "{guest}/check_syntax.py", "{source}"),
        run=(interpreter, LAUNCHER, "{folders}", "{source}"),
        install=install,
        imports=r"^[ \t]*(?:from[ \t]+(\w+)[\w. \t]*(?:\bimport\b|\\)|import[ \t]+([\w., \t]+))",
        variables="",  # no PYTHON variable reaches it
        crash=r"^Traceback \(most recent call last\)",
        out_of_memory=r"^\S*MemoryError\b",
        self_test="print(sum(map(int, input().split())))",
    )


# On macOS and Windows it is the linker that sizes the stack: here to 256 MiB.
_STACK_FLAGS = {"darwin": ("-Wl,-stack_size,0x10000000",), "win32": ("-Wl,--stack,0x10000000",)}
# Templates test ONLINE_JUDGE to choose between stdin and a file of their own.
_C_FLAGS = ("-O2", "-DONLINE_JUDGE", *_STACK_FLAGS.get(sys.platform, ()), "{includes}")
_C_CHECKS = ("-g", "-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
_C_INCLUDE = r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)'
_C_VARIABLES = r"CPATH|\w+_INCLUDE_PATH|(LD_)?LIBRARY_PATH|COMPILER_PATH|GCC_EXEC_PREFIX|SDKROOT"
_SANITIZER = r"^==\d+==ERROR: \w+Sanitizer"

BUILT_IN = (
    _python("python", "{python}", (".py",), "that interpreter, or pick another with --python"),
    _python("pypy", "pypy3", (".pypy",), "PyPy (Debian: apt install pypy3)"),
    Language(
        "c",
        (".c",),
        compile=("gcc", "-std=gnu17", *_C_FLAGS, "-o", "{binary}", "{sources}", "-lm"),
        debug=_C_CHECKS,
        install="GCC (Debian: apt install gcc)",
        imports=_C_INCLUDE,
        variables=_C_VARIABLES,
        crash=_SANITIZER,
        self_test='#include <stdio.h>\nint main(){int a,b;scanf("%d%d",&a,&b);printf("%d",a+b);}',
    ),
    Language(
        "cpp",
        (".cpp", ".cc", ".cxx", ".c++"),
        compile=("g++", "-std=gnu++20", *_C_FLAGS, "-o", "{binary}", "{sources}"),
        debug=(*_C_CHECKS, "-D_GLIBCXX_DEBUG"),
        install="G++ (Debian: apt install g++)",
        imports=_C_INCLUDE,
        variables=_C_VARIABLES,
        crash=_SANITIZER,
        out_of_memory=r"std::bad_alloc",
        self_test="#include <iostream>\nint main(){int a,b;std::cin>>a>>b;std::cout<<a+b;}",
    ),
    Language(
        "java",
        (".java",),
        compile=("javac", "-encoding", "UTF-8", "-d", "{build}", "{sources}"),
        run=(
            *("java", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8"),
            *("-DONLINE_JUDGE=true", "-Duser.language=en", "-Duser.country=US"),  # 0.5, not 0,5
            # Garbage may fill the heap, and one array may take no more than its old generation.
            *("-Xss256m", "-Xmx{heap}m", "-XX:NewRatio=9", "-cp", "{build}", "{main}"),
        ),
        install="a JDK (Debian: apt install default-jdk)",
        variables=r"CLASSPATH|\w*JAVA\w*_OPTIONS|JAVA_HOME",
        crash=r"^Exception in thread|^Error: (Could not find|Main method)",
        out_of_memory=r"java\.lang\.OutOfMemoryError",
        self_test="public class Main { public static void main(String[] args) {"
        " java.util.Scanner in = new java.util.Scanner(System.in);"
        " System.out.println(in.nextInt() + in.nextInt()); } }",
    ),
    Language(
        "rust",
        (".rs",),
        compile=("rustc", "--edition=2021", "-O", "--crate-name=main", "-o{binary}", "{source}"),
        debug=("-Cdebug-assertions", "-Coverflow-checks"),
        install="Rust (Debian: apt install rustc)",
        version=("rustc", "--version"),
        imports=r'\bmod\s+(\w+)\s*;|(?:include\w*!\s*\(|#\[path\s*=)\s*"([^"]+)"',
        variables=r"RUSTUP_TOOLCHAIN|RUSTC_\w+",
        out_of_memory=r"^memory allocation of \d+ bytes failed",
        self_test="fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();"
        " let terms = line.split(' ').map(|term| term.parse::<i32>().unwrap());"
        ' println!("{}", terms.sum::<i32>()); }',
    ),
    Language(
        "javascript",
        (".js", ".mjs", ".cjs"),
        compile=("node", "--check", "{source}"),
        run=("node", "--stack-size=65000", "--max-old-space-size={heap}", "{source}"),
        install="Node.js (Debian: apt install nodejs)",
        imports=r"""(?:require\(|from\s+|import[\s(]+)['"](\.[^'"]+)""",
        variables="NODE_PATH|NODE_OPTIONS",
        crash=r"^Node\.js v\d+|^    at .+:\d+:\d+\)?$",
        out_of_memory=r"JavaScript heap out of memory",
        self_test="process.stdin.on('data', text =>"
        " console.log(String(text).split(' ').reduce((sum, term) => sum + +term, 0)));",
    ),
)

# A file with one of these suffixes is run this way unless it is a program with a #! line.
OPTIONAL = (
    Language(
        "go",
        (".go",),
        compile=("go", "build", "-o", "{binary}", "{source}"),
        install="Go (Debian: apt install golang-go)",
        version=("go", "version"),
        variables=r"GO(FLAGS|ARCH|AMD64|ROOT|PATH|TOOLCHAIN|EXPERIMENT)",
        out_of_memory=r"^fatal error: (runtime: )?out of memory",
    ),
    Language("bash", (".sh",), run=("bash", "{source}"), variables="BASH_ENV"),
)

EXECUTABLE = Language("executable", run=("{source}",), crash=BUILT_IN[0].crash)


def is_python(language: Language) -> bool:
    return language.name in ("python", "pypy") or ".py" in language.suffixes


def is_c(language: Language) -> bool:
    return not {".c", ".cpp", ".cc"}.isdisjoint(language.suffixes)


def language_of(path: Path, languages: Sequence[Language]) -> Language | None:
    """The last row that claims the file's suffix, so that the user's rows win."""
    return next((row for row in reversed(languages) if path.suffix.lower() in row.suffixes), None)


def check_placeholders(command: Sequence[str]) -> None:
    for name in _PLACEHOLDER.findall(" ".join(command)):
        if name not in PLACEHOLDERS:
            raise UserError(f"unknown placeholder {{{name}}}; {suggest(name, PLACEHOLDERS)}")


def expand(command: Sequence[str], values: Mapping[str, str | list[str]]) -> list[str]:
    """Fill in the placeholders, word by word. No shell is involved, so any path is safe."""
    words: list[str] = []
    for word in command:
        whole = _PLACEHOLDER.fullmatch(word)
        if whole and isinstance(several := values[whole[1]], list):
            words += several
        else:
            words.append(_PLACEHOLDER.sub(lambda match: str(values[match[1]]), word))
    return words
