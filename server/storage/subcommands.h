#pragma once

int replay_main(int argc, char **argv);
int backup_main(int argc, char **argv);
