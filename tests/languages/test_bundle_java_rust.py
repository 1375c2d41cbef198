"""Each bundle is built and judged in a folder where its sources cannot be found."""

import pytest

from support import needs


def alone(project, source, *flags):
    made = project.popzero("bundle", source, *flags)
    assert made.status == 0, made.err
    name = f"alone/{source.rpartition('/')[2]}"
    assert project.judge(made.out.encode(), name=name)["verdict"] == "AC"
    return made.out


@needs("javac")
@pytest.mark.parametrize("flags", [[], ["--small"]])
def test_java_takes_its_neighbouring_classes_and_packages(project, flags):
    files = {
        "src/Main.java": """
            import util.Sums;
            public class Main {
                public static void main(String[] words) {
                    System.out.println(Sums.of(Lib.numbers()) + "// import a.B;".length() - 14);
                }
            }
        """,
        "src/Lib.java": """
            import java.util.*;
            // explains
            public final class Lib {
                public static List<Integer> numbers() { return List.of(1, 2); }
            }
        """,
        "src/util/Sums.java": """
            /* Copyright 2020 Somebody */
            package util;
            import java.util.List;
            public class Sums {
                public static int of(List<Integer> all) { return all.get(0) + all.get(1); }
            }
        """,
        "src/Unused.java": "public class Unused {}",
    }
    text = alone(project.write(files), "src/Main.java", *flags)
    assert "Unused" not in text and "Somebody" in text and ("explains" in text) != bool(flags)


@needs("javac")
def test_a_java_neighbour_is_watched_but_hides_no_standard_class(project):
    source = "import java.util.*; class Main { public static void main(String[] a) { %s; } }"
    library = "class Lib { static int n = %d; }"
    project.write({"Stack.java": "class Stack {}", "Lib.java": library % 3})
    uses_stack = source % "System.out.println(new Stack<Integer>().push(3))"
    assert project.judge(uses_stack, name="a.java")["verdict"] == "AC"
    assert project.judge(source % "System.out.println(Lib.n)", name="b.java")["verdict"] == "AC"
    project.write({"Lib.java": library % 4})
    assert project.verdicts("b.java", "--cases", "tests")["b.java"] == {"1": "WA"}


@needs("rustc")
@pytest.mark.parametrize("flags", [[], ["--small"]])
def test_rust_takes_its_modules(project, flags):
    files = {
        "src/a.rs": """
            // mod commented;
            mod util;
            #[path = "../far/away.rs"]
            pub(crate) mod far;
            mod outer { pub mod inner; }
            fn main() {
                let _ = (r#"mod raw; "}"#, '{');
                println!("{}", util::deep::one() + far::ONE + outer::inner::ONE);
            }
        """,
        "src/util.rs": "pub mod deep; // explains",
        "src/util/deep/mod.rs": "/* a /* nested */ one */ pub fn one<'a>() -> i32 { 1 }",
        "src/outer/inner.rs": "pub const ONE: i32 = 1;",
        "far/away.rs": "pub const ONE: i32 = 1;",
    }
    assert ("explains" in alone(project.write(files), "src/a.rs", *flags)) != bool(flags)


@needs("javac")
def test_a_static_import_that_one_file_cannot_hold_is_refused(project):
    files = {
        "A.java": "import static lib.M.three;\n"
        "class A { public static void main(String[] a) { System.out.println(three()); } }",
        "lib/M.java": "package lib; public class M { public static int three() { return 3; } }",
    }
    refused = project.write(files).popzero("bundle", "A.java")
    assert refused.status == 2 and "write M. before" in refused.err


@needs("rustc")
def test_a_rust_module_may_have_attributes_beside_its_path(project):
    files = {
        "src/a.rs": '#[allow(unused)] #[path = "lib/x.rs"] #[macro_use] mod m;\n'
        'fn main() { println!("{}", three!()); }',
        "src/lib/x.rs": "macro_rules! three { () => { 3 } }",
    }
    assert "macro_rules" in alone(project.write(files), "src/a.rs")
