#pragma once

int replay_main(int argc, char **argv);
