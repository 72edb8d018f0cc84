// atmosd import. Returns an ExitStatus.
#pragma once

int import_main(int argc, char **argv);
