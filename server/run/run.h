// atmosd run.
#pragma once

#include <stdbool.h>

int run_main(int argc, char **argv); // returns an ExitStatus

bool has_world_extension(const char *path);
