// The subcommands that need no server. Each returns an ExitStatus.
#pragma once

#include <stdbool.h>

int run_main(int argc, char **argv);
int check_main(int argc, char **argv);

bool has_world_extension(const char *path);
