// atmosd check. Returns an ExitStatus.
#pragma once

int check_main(int argc, char **argv);
