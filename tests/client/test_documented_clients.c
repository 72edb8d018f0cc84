// The clients that the docs print, taken from the docs and run against the real server.
#include "tests/support/served.h"
#include "tests/support/suite.h"

#include <stdlib.h>

// Saves the page's first block of code in `language`.
static const char *example_from(const char *page, const char *language, const char *name) {
    const char *fence = formatted("```%s\n", language);
    char *start = strstr(read_whole_file(formatted(ATMOS_SOURCE_DIR "/docs/%s", page), NULL), fence);
    ck_assert_ptr_nonnull(start);
    start += strlen(fence);
    *strstr(start, "```") = '\0';
    return write_temp_file(name, start);
}

// Each line is "tick N: hab is at P kPa".
static void assert_shows_the_hab_draining(Outcome outcome) {
    assert_status(outcome, 0);
    assert_contains(outcome.out, "is at ");
    const char *first = strstr(outcome.out, "is at "), *last = first;
    while (strstr(last + 1, "is at ")) last = strstr(last + 1, "is at ");
    const double first_kpa = strtod(first + strlen("is at "), NULL), last_kpa = strtod(last + strlen("is at "), NULL);
    ck_assert_msg(first_kpa <= 101.325 && last_kpa > 0 && last_kpa < first_kpa, "%s", outcome.out);
}

START_TEST(the_python_client_reads_a_rooms_pressure) {
    const char *script = example_from("protocol.md", "python", "client.py");
    Served served = serve_world("--rate", "20");
    assert_shows_the_hab_draining(run_program("/usr/bin/python3", script, formatted("%u", served.port)));
    served_stop(&served);
}
END_TEST

START_TEST(the_c_client_builds_on_the_installed_library) {
    const char *source = example_from("client-library.md", "c", "client.c"), *program = temp_path("client");
    const char *prefix = temp_path("prefix");
    assert_status(run_program("cmake", formatted("-DCMAKE_INSTALL_PREFIX=%s", prefix), "-P",
                              (ATMOS_BIN_DIR "/../client/cmake_install.cmake")),
                  0);
    assert_status(run_program("sh", "-c",
                              ("export PKG_CONFIG_PATH=$(dirname $(find $0 -name atmos.pc)) && "
                               "lib=$(pkg-config --variable=libdir atmos) && "
                               "! nm -D --defined-only $lib/libatmos.so | grep ' [TDB] [a-z]' | grep -v ' atmos_' && "
                               "$3 -Wall -Wextra -Werror $1 -o $2 $(pkg-config --cflags --libs atmos) -Wl,-rpath,$lib"),
                              prefix, source, program, ATMOS_COMPILER),
                  0);
    Served served = serve_world("--rate", "20");
    const Outcome outcome = run_program(program, served.address);
    assert_shows_the_hab_draining(outcome);
    assert_contains(outcome.out, "refused on a client");
    served_stop(&served);
}
END_TEST

START_TEST(a_value_keeps_its_released_members) {
    const char *source = write_temp_file(
        "old.c", "#include <atmos.h>\n"
                 "AtmosValue values[] = {{ATMOS_BOOL, .truth = true}, {ATMOS_NUMBER, .number = 1},\n"
                 "    {ATMOS_STRING, .string = \"a\"}, {.kind = ATMOS_LIST, .count = 0, .items = 0}};\n");
    assert_status(run_program("sh", "-c", "$0 -fsyntax-only -I$1/client $2", ATMOS_COMPILER, ATMOS_SOURCE_DIR, source),
                  0);
}
END_TEST

TEST_SUITE("documented clients", the_python_client_reads_a_rooms_pressure, the_c_client_builds_on_the_installed_library,
           a_value_keeps_its_released_members)
