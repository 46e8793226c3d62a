/* Finding functions in C++ text, and what `diff` asks of operator-tuning files. */
#include "harness.h"

#include "io/single_file.h"
#include "tools/optune/functions.h"
#include "tools/optune/tuning.h"

static const char *functions_of(const char *text)
{
    struct buffer out = {0};
    function_list functions = find_functions(text);
    array_each (function, &functions)
        put_format(&out, "%.*s %u-%u;", (int)function->name.size, function->name.at,
                   function->first_line, function->last_line);
    return buffer_text(&out);
}

TEST(functions_are_found_inside_namespaces_and_classes)
{
    assert_string_equal(functions_of("namespace a {\n"
                                     "template <class T> class B : public C<T> {\n"
                                     "  int declared(int);\n"
                                     "  B(int x) : y(x), z{x} { }\n"
                                     "  int operator()(int) const noexcept(true)\n"
                                     "  { return [] { return 1; }(); }\n"
                                     "};\n"
                                     "MACRO(1) __attribute__((x)) void D::run() {\n"
                                     "  if (a) { b(); }\n"
                                     "}}\n"
                                     "int table[] = {f(1), 2};\n"
                                     "REGISTER(E) struct E { ~E() {} };\n"),
                        "B 4-4;operator() 5-6;D::run 8-10;~E 12-12;");
}

TEST(braces_in_comments_literals_and_directives_do_not_count)
{
    assert_string_equal(
        functions_of("#define OPEN f() { \\\r\n {\n"
                     "void g() { /* }\n */ s = \"\\\"}\"; c = '}'; n = 1'000; // }\n"
                     "}\n"),
        "g 3-5;");
}

TEST(text_may_end_anywhere)
{
    const char *text = "int operator<(A) { /* c */ \"s\\\"\" '\\\r\n' }";
    for (int size = 0; size <= (int)strlen(text); size++)
        assert_int_equal(find_functions(format_text("%.*s", size, text)).count, size >= 18);
}

static const char TRACE[] =
    "{\"profilingType\":\"op\",\"traceEvents\":["
    "{\"ph\":\"X\",\"ts\":1,\"dur\":2.5,\"pid\":\"core0\",\"tid\":\"CUBE\"}]}";

TEST(an_input_is_known_by_what_it_holds)
{
    write_scratch("other/trace.json", "{\"traceEvents\":[]}");
    write_scratch("run/deep/any.json", TRACE);
    assert_true(is_tuning_input(scratch_path("run")));
    assert_true(is_tuning_input(scratch_path("run/deep/any.json")));
    assert_false(is_tuning_input(scratch_path("other")));
    assert_false(is_tuning_input(scratch_path("other/trace.json")));
    assert_false(is_tuning_input(scratch_path("absent.bin")));
    assert_false(is_tuning_input(SAMPLE_CAPTURE));
}

TEST(durations_come_from_basic_information_or_else_the_timeline)
{
    static const char BLOCK[] =
        "\x28\0\0\0\0\0\0\0\5\0ZZ{\"name\":\"add\",\"soc\":\"910B\",\"duration\":7}";
    struct buffer bin = {0};
    put_bytes(&bin, BLOCK, sizeof BLOCK - 1);
    write_scratch("OPPROF_1/mul/0/simulator/trace.json", TRACE);
    write_scratch("OPPROF_1/trace.json", TRACE);
    diagnostic_list diagnostics = {0};
    assert_true(write_file(scratch_path("OPPROF_1/visualize_data.bin"), &bin, &diagnostics));
    struct tuning found = read_tuning(scratch_path(""), READ_DURATION);
    array_append(&diagnostics, &found.diagnostics);
    assert_int_equal(diagnostics.count, 0);
    assert_int_equal(found.operators.count, 2);
    assert_string_equal(found.operators.at[0]->name, "mul");
    assert_true(found.operators.at[0]->duration_us == 2.5 && !found.operators.at[0]->soc);
    assert_string_equal(found.operators.at[1]->name, "add");
    assert_string_equal(found.operators.at[1]->soc, "910B");
    assert_true(found.operators.at[1]->duration_us == 7);
}
