// The files of deploy/ that need an old release, systemd or Docker to be run for real.
#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <sys/stat.h>

static void write_fake_program(const char *name, const char *script) {
    ck_assert_int_eq(chmod(write_temp_file(formatted("bin/%s", name), formatted("#!/bin/sh\n%s\n", script)), 0755), 0);
}

START_TEST(quickstart_says_when_the_release_is_too_old) {
    write_fake_program("dpkg-query", "exit 1");
    write_fake_program("sudo", "exec \"$@\"");
    write_fake_program("apt-get", "case \"$*\" in *update) ;; *) exit 100 ;; esac");
    write_fake_program("apt-cache", "test \"$2\" != libwebsockets-evlib-uv");
    setenv("PATH", formatted("%s:%s", temp_path("bin"), getenv("PATH")), 1);
    const Outcome outcome = run_program((ATMOS_SOURCE_DIR "/deploy/quickstart"), "build");
    assert_status(outcome, 1);
    assert_contains(outcome.err, "apt does not have: libwebsockets-evlib-uv\n");
    assert_contains(outcome.err, "Debian 12 or later");
}
END_TEST

START_TEST(the_unit_separates_instances_and_outlasts_a_late_network) {
    const char *unit = read_whole_file(ATMOS_SOURCE_DIR "/deploy/atmosd@.service", NULL);
    for (const char *const *line =
             ARGUMENTS("User=atmosd-%i", "Wants=network-online.target", "After=network-online.target",
                       "StartLimitIntervalSec=0", "Restart=always");
         *line; line++)
        assert_contains(unit, formatted("\n%s\n", *line));
}
END_TEST

START_TEST(the_image_needs_no_buildkit) {
    ck_assert_ptr_null(strstr(read_whole_file(ATMOS_SOURCE_DIR "/deploy/Dockerfile", NULL), "RUN --"));
    // Only BuildKit reads such a file beside the Dockerfile.
    assert_contains(read_whole_file(ATMOS_SOURCE_DIR "/.dockerignore", NULL), "build*/");
}
END_TEST

TEST_SUITE("recipes", quickstart_says_when_the_release_is_too_old,
           the_unit_separates_instances_and_outlasts_a_late_network, the_image_needs_no_buildkit)
